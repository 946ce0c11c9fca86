"""One support vector regression for each indicator, on standardised features."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

from ml.streets.folds import run_folds
from ml.validation import measure_errors, predict_held_out

FEWEST_RATED = 20
CHUNK = 2000


@dataclass(frozen=True)
class Scorer:
    """A fitted SVR as plain arrays, so that it can be stored without a pickle."""

    mean: np.ndarray
    scale: np.ndarray
    support: np.ndarray
    weights: np.ndarray
    offset: np.ndarray

    @classmethod
    def fit(cls, features: np.ndarray, ratings: np.ndarray) -> "Scorer":
        scaler = StandardScaler().fit(features)
        standard = scaler.transform(features)
        # SVR's default margin and cost suit a target of unit spread, not one from 0 to 1.
        centre, spread = ratings.mean(), ratings.std() or 1.0
        svr = SVR(kernel="precomputed").fit(rbf_kernel(standard), (ratings - centre) / spread)
        weights, offset = spread * svr.dual_coef_[0], centre + spread * svr.intercept_
        return cls(scaler.mean_, scaler.scale_, standard[svr.support_], weights, offset)

    def predict(self, features: np.ndarray) -> np.ndarray:
        scores = np.full(len(features), self.offset[0])
        for first in range(0, len(features) if len(self.support) else 0, CHUNK):
            standard = (features[first : first + CHUNK] - self.mean) / self.scale
            scores[first : first + CHUNK] += rbf_kernel(standard, self.support) @ self.weights
        return scores.clip(0, 1)


def can_learn(ratings: pd.Series, groups: pd.Series) -> bool:
    """Enough photos, with differing ratings, from enough places to hold some out."""
    rated = ratings.notna()
    enough = rated.sum() >= FEWEST_RATED and ratings.nunique() > 1
    return bool(enough and len(run_folds(groups[rated].to_numpy())) > 1)


def validate(
    features: np.ndarray, ratings: np.ndarray, groups: np.ndarray, tested: np.ndarray
) -> tuple[np.ndarray, dict[str, Any]]:
    """Each photo's score while held out, and the errors of the SVR and a constant guess on the `tested` ones."""
    folds = run_folds(groups)
    held_out = predict_held_out(
        lambda train, test: Scorer.fit(features[train], ratings[train]).predict(features[test]),
        folds,
        len(groups),
    )
    constant = predict_held_out(
        lambda train, test: np.full(len(test), ratings[train].mean()), folds, len(groups)
    )
    return held_out, {
        "dinov2_svr": measure_errors(ratings[tested], held_out[tested]),
        "constant": measure_errors(ratings[tested], constant[tested]) | {"spearman": None},
    }
