"""Queens over five seeds, and the speed of selection and tuning: `python -m scripts.bench_tunnels DATA`."""

import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestRegressor
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from xgboost import XGBRegressor

from ml.messages import silent
from ml.tunnels.boosting import GRID, TREE_COUNTS
from ml.tunnels.comparison import compare_models
from ml.tunnels.design import Design
from ml.tunnels.models import Models
from ml.tunnels.selection import TREES, permutation_importance
from ml.validation import group_folds, measure_errors
from scripts.installation import add_file, finish, load_ledger, start_django
from scripts.planted_ledger import planted_ledger

MSE = "neg_mean_squared_error"


def plain_recipe(models: Models, train: np.ndarray, test: np.ndarray) -> np.ndarray:
    """The paper's: drop one factor at a time under a 600-tree forest, then GridSearchCV over our grid."""
    columns = models.design.columns(models.design.labels)
    matrix, owners, advance = models.matrix[:, columns], models.design.owners[columns], models.advance[train]
    ranked, folds = (
        list(permutation_importance(matrix[train], owners, advance, 0)),
        KFold(5, shuffle=True, random_state=0),
    )
    forest = RandomForestRegressor(TREES, max_features=1 / 3, min_samples_leaf=5, random_state=0)
    sets = [matrix[:, np.isin(owners, ranked[:count])] for count in range(1, len(ranked) + 1)]
    best = max(
        sets,
        key=lambda own: cross_val_score(forest, own[train], advance, cv=folds, scoring=MSE, n_jobs=-1).mean(),
    )
    grid = {f"xgbregressor__{key}": sorted({own[key] for own in GRID}) for key in GRID[0]}
    pipeline = make_pipeline(StandardScaler(), XGBRegressor(subsample=0.8, n_jobs=1))
    search = GridSearchCV(
        pipeline, grid | {"xgbregressor__n_estimators": TREE_COUNTS}, cv=folds, scoring=MSE, n_jobs=-1
    )
    return search.fit(best[train], advance).predict(best[test])


def compare_recipes(name: str, days: pd.DataFrame, factors: list[str]) -> None:
    """On five of the paper's 70/30 splits."""
    rows, results = np.arange(len(days)), []
    for seed in range(5):
        models = Models(days, Design.of(days, factors), group_folds(rows, seed=0), 0)
        train, test = train_test_split(rows, test_size=0.3, random_state=seed)
        for recipe, predict in (
            ("ours", models.predictor("xgboost")),
            ("plain", partial(plain_recipe, models)),
        ):
            started = time.perf_counter()
            rmse = measure_errors(models.advance[test], predict(train, test))["rmse"]
            results.append({"recipe": recipe, "seconds": time.perf_counter() - started, "rmse": rmse})
    print(name, pd.DataFrame(results).groupby("recipe").agg(["mean", "sem"]).round(4), sep="\n")


def time_a_wide_ledger(path: Path) -> None:
    from planning.projects.models import Project
    from planning.registry import studies
    from planning.runs.services import start_run

    planted_ledger(2000, noise_columns=191).to_csv(path, index=False)
    project, started = Project.objects.create(name="Wide"), time.perf_counter()
    add_file(project, "ledger", path, generated=True)
    finish(start_run(project, studies()["tunnels"], {}, here=True).job)
    print(f"A generated ledger of 2,000 rows and 200 columns: {time.perf_counter() - started:.0f} s")


def main() -> None:
    data = Path(sys.argv[1], "tunnels")
    with tempfile.TemporaryDirectory() as scratch:
        start_django(Path(scratch))
        queens = load_ledger(data / "queens/TBM_Performance.xlsx", advance="Measured ROP (m/h)")
        contests = [
            compare_models(queens.days, queens.factors, seed=seed, progress=silent).contest
            for seed in range(5)
        ]
        scores = [
            measure_errors(queens.days["advance"].to_numpy(), own.predicted)["r2"] or 0 for own in contests
        ]
        print(f"Queens: R² {np.round(scores, 3)}, mean {np.mean(scores):.3f}")
        for name, ledger in (
            ("Queens", queens),
            ("Boshulaling", load_ledger(data / "boshulaling/ledger.csv")),
        ):
            compare_recipes(name, ledger.days, ledger.factors)
        time_a_wide_ledger(Path(scratch, "wide.csv"))


if __name__ == "__main__":
    main()
