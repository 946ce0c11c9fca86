"""XGBoost with the paper's search over trees, depth, rate and minimum child weight."""

from itertools import product
from typing import Any

import numpy as np
import xgboost
from joblib import Parallel, delayed

from ml.regressors import Arrays, keep_booster
from ml.validation import Split

TREE_COUNTS = (25, 50, 100, 150)
GRID = [
    {"max_depth": depth, "eta": rate, "min_child_weight": weight}
    for depth, rate, weight in product((2, 4), (0.04, 0.12), (1, 8))
]
FIXED = {"nthread": 1, "max_bin": 64, "subsample": 0.8}


def search(matrix: np.ndarray, target: np.ndarray, folds: list[Split], seed: int) -> list[dict[str, Any]]:
    """Every setting with its `trees` and its `rmse` on `folds`, best first.

    Trees are blind to scale, so the paper's standardising is left out.
    """

    def squared_errors(fit: np.ndarray, trial: np.ndarray) -> list[float]:
        data, errors = xgboost.DMatrix(matrix[fit], target[fit], nthread=1), []
        for settings in GRID:
            # A shorter model is the beginning of the longest, so one fit tries every count.
            booster = xgboost.train(FIXED | settings | {"seed": seed}, data, max(TREE_COUNTS))
            for count in TREE_COUNTS:
                predicted = booster.inplace_predict(matrix[trial], iteration_range=(0, count))
                errors.append(np.sum((predicted - target[trial]) ** 2))
        return errors

    totals = np.sum(Parallel(-1, prefer="threads")(delayed(squared_errors)(*fold) for fold in folds), axis=0)
    rmses = np.sqrt(totals / sum(len(trial) for _, trial in folds)).tolist()
    tried = zip(product(GRID, TREE_COUNTS), rmses, strict=True)
    return sorted(
        ({**own, "trees": count, "rmse": rmse} for (own, count), rmse in tried), key=lambda own: own["rmse"]
    )


def fit_boosting(matrix: np.ndarray, target: np.ndarray, chosen: dict[str, Any], seed: int) -> Arrays:
    settings = FIXED | {key: chosen[key] for key in GRID[0]} | {"seed": seed}
    return keep_booster(xgboost.train(settings, xgboost.DMatrix(matrix, target, nthread=1), chosen["trees"]))
