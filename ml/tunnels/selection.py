"""The paper's choice of factors: out-of-bag permutation importance, then backward elimination."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import xgboost
from sklearn.ensemble import RandomForestRegressor

from ml.validation import Split

TREES = 600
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
class Design:
    """Factors as numbers: labels one-hot, and NaN for a missing number."""

    matrix: np.ndarray
    owners: np.ndarray
    """The factor of each column."""

    @classmethod
    def of(cls, factors: pd.DataFrame) -> "Design":
        parts = [
            values.to_frame() if pd.api.types.is_numeric_dtype(values) else pd.get_dummies(values)
            for _, values in factors.items()
        ]
        matrix = np.hstack([np.empty((len(factors), 0)), *(part.to_numpy(float) for part in parts)])
        return cls(matrix, np.repeat(factors.columns.to_numpy(), [part.shape[1] for part in parts]))

    def columns(self, factors: list[str]) -> np.ndarray:
        return self.matrix[:, np.isin(self.owners, factors)]


@dataclass(frozen=True)
class Selection:
    importance: dict[str, float]
    """The rise in out-of-bag MSE when the factor is shuffled, most important first."""
    selected: list[str]


def permutation_importance(
    matrix: np.ndarray, owners: np.ndarray, advance: np.ndarray, seed: int
) -> dict[str, float]:
    """Breiman's measure. A factor's one-hot columns are shuffled together."""
    matrix, random = matrix.astype("float32"), np.random.default_rng(seed)
    forest = RandomForestRegressor(TREES, max_features=1 / 3, min_samples_leaf=5, random_state=seed)
    forest.fit(matrix, advance)
    columns = {factor: np.flatnonzero(owners == factor) for factor in dict.fromkeys(owners)}
    rise = dict.fromkeys(columns, 0.0)
    for estimator, bag in zip(forest.estimators_, forest.estimators_samples_, strict=True):
        out = np.bincount(bag, minlength=len(advance)) == 0
        if not out.any():
            continue
        tree, rows, actual = estimator.tree_, matrix[out], advance[out]
        base = np.mean((tree.predict(rows).ravel() - actual) ** 2)
        for factor in dict.fromkeys(owners[tree.feature[tree.feature >= 0]]):
            kept = rows[:, columns[factor]]
            rows[:, columns[factor]] = kept[random.permutation(len(rows))]
            rise[factor] += float(np.mean((tree.predict(rows).ravel() - actual) ** 2) - base) / TREES
            rows[:, columns[factor]] = kept
    return dict(sorted(rise.items(), key=lambda pair: -pair[1]))


def select_factors(
    design: Design, advance: np.ndarray, rows: np.ndarray, folds: list[Split], seed: int
) -> Selection:
    """Drops the least important factors, a fifth at a time, and keeps the set that does best on `folds`."""
    if not len(design.owners):
        return Selection({}, [])
    importance = permutation_importance(design.matrix[rows], design.owners, advance[rows], seed)
    errors, count = {}, len(importance)
    while count:
        matrix = design.columns(list(importance)[:count])
        errors[count] = 0.0
        for fit, test in folds:
            data = xgboost.DMatrix(matrix[fit], advance[fit], nthread=1)
            forest = xgboost.train(QUICK_FOREST | {"seed": seed}, data, num_boost_round=1)
            errors[count] += np.sum((forest.inplace_predict(matrix[test]) - advance[test]) ** 2)
        count -= max(1, count // 5)
    return Selection(importance, list(importance)[: min(reversed(errors), key=errors.__getitem__)])
