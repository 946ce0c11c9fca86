"""The paper's choice of factors: out-of-bag permutation importance, then backward elimination."""

from dataclasses import dataclass

import numpy as np
import xgboost
from joblib import Parallel, delayed
from sklearn.ensemble import RandomForestRegressor

from ml.validation import Split

TREES = 600
MANY = 20
# Elimination fits dozens of forests. XGBoost's forest mode grows them without scikit-learn's cost for each tree.
QUICK_FOREST = {
    "num_parallel_tree": 60,
    "eta": 1,
    "lambda": 0,
    "subsample": 0.632,
    "colsample_bynode": 1 / 3,
    "max_depth": 10,
    "min_child_weight": 5,
    "max_bin": 64,
    "nthread": 1,
}


@dataclass(frozen=True)
class Selection:
    importance: dict[str, float]
    """The rise in out-of-bag MSE when the factor is shuffled, most important first."""
    selected: list[str]
    curve: dict[int, float]
    """The RMSE of a forest, by the number of factors kept."""


def permutation_importance(
    matrix: np.ndarray, owners: np.ndarray, advance: np.ndarray, seed: int
) -> dict[str, float]:
    """Breiman's measure. A factor's one-hot columns are shuffled together."""
    matrix, random = matrix.astype("float32"), np.random.default_rng(seed)
    forest = RandomForestRegressor(
        TREES, max_features=1 / 3, min_samples_leaf=5, n_jobs=-1, random_state=seed
    )
    forest.fit(matrix, advance)
    columns = {factor: np.flatnonzero(owners == factor) for factor in dict.fromkeys(owners)}
    rise = dict.fromkeys(columns, 0.0)
    for estimator, bag in zip(forest.estimators_, forest.estimators_samples_, strict=True):
        out = np.bincount(bag, minlength=len(advance)) == 0
        if not out.any():
            continue
        tree, rows, actual = estimator.tree_, matrix[out], advance[out]
        values, used = tree.value.ravel(), owners[tree.feature[tree.feature >= 0]]
        base = np.mean((values[tree.apply(rows)] - actual) ** 2)
        order = random.permutation(len(rows))
        for factor in dict.fromkeys(used):
            kept = rows[:, columns[factor]]
            rows[:, columns[factor]] = kept[order]
            errors = values[tree.apply(rows)] - actual
            rise[factor] += float(errors @ errors / len(rows) - base) / TREES
            rows[:, columns[factor]] = kept
    return dict(sorted(rise.items(), key=lambda pair: -pair[1]))


def select_factors(
    matrix: np.ndarray,
    owners: np.ndarray,
    advance: np.ndarray,
    rows: np.ndarray,
    folds: list[Split],
    seed: int,
) -> Selection:
    """Drops the least important factors, and keeps the set that does best on `folds`.

    It drops a fifth at a time, or half while they are many.
    """
    if not len(owners):
        return Selection({}, [], {})
    owners = owners.astype(object)
    importance = permutation_importance(matrix[rows], owners, advance[rows], seed)
    counts = [len(importance)]
    while counts[-1] > 1:
        counts.append(counts[-1] - max(1, counts[-1] // (2 if counts[-1] > MANY else 5)))

    def rmse(count: int) -> float:
        kept, squared = matrix[:, np.isin(owners, list(importance)[:count])], []
        for fit, test in folds:
            data = xgboost.DMatrix(kept[fit], advance[fit], nthread=1)
            forest = xgboost.train(QUICK_FOREST | {"seed": seed}, data, num_boost_round=1)
            squared.append((forest.inplace_predict(kept[test]) - advance[test]) ** 2)
        return float(np.sqrt(np.concatenate(squared).mean()))

    curve = dict(zip(counts, Parallel(-1, prefer="threads")(map(delayed(rmse), counts)), strict=True))
    return Selection(importance, list(importance)[: min(reversed(curve), key=curve.__getitem__)], curve)
