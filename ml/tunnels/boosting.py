"""XGBoost with the paper's search over trees, depth, rate and minimum child weight."""

from itertools import product

import numpy as np
import xgboost

from ml.validation import Split

TREE_COUNTS = (25, 50, 100, 150)
GRID = [
    {"max_depth": depth, "eta": rate, "min_child_weight": weight}
    for depth, rate, weight in product((2, 4), (0.04, 0.12), (1, 8))
]


def tune_and_predict(
    matrix: np.ndarray,
    advance: np.ndarray,
    train: np.ndarray,
    test: np.ndarray,
    folds: list[Split],
    seed: int,
) -> np.ndarray:
    """`folds` lie inside `train`. Trees are blind to scale, so the paper's standardising is left out."""
    fixed = {"nthread": 1, "seed": seed, "max_bin": 64, "subsample": 0.8}

    def data(rows: np.ndarray) -> xgboost.DMatrix:
        return xgboost.DMatrix(matrix[rows], advance[rows], nthread=1)

    errors = np.zeros((len(GRID), len(TREE_COUNTS)))
    for fit, trial in folds:
        fitting, trying = data(fit), data(trial)
        for at, settings in enumerate(GRID):
            # A shorter model is the beginning of the longest, so one fit tries every count.
            booster = xgboost.train(fixed | settings, fitting, max(TREE_COUNTS))
            errors[at] += [
                np.sum((booster.predict(trying, iteration_range=(0, count)) - advance[trial]) ** 2)
                for count in TREE_COUNTS
            ]
    settings_at, count_at = np.unravel_index(errors.argmin(), errors.shape)
    return xgboost.train(fixed | GRID[settings_at], data(train), TREE_COUNTS[count_at]).predict(data(test))
