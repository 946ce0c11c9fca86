"""One support vector regression for each indicator, on standardised features."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

from ml.streets.features import in_chunks
from ml.streets.folds import run_folds
from ml.validation import measure_errors, predict_held_out

FEWEST_RATED = 20
COST, GAMMA = 2.0, 0.2
"""For a target of unit spread, and over the number of features."""


def _kernel(standard: np.ndarray, support: np.ndarray) -> np.ndarray:
    return rbf_kernel(standard, support, gamma=GAMMA / support.shape[1])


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
        scaler = StandardScaler()
        standard = scaler.fit_transform(features.astype("float32"))
        centre, spread = ratings.mean(), ratings.std() or 1.0
        svr = SVR(kernel="precomputed", C=COST).fit(_kernel(standard, standard), (ratings - centre) / spread)
        weights, offset = spread * svr.dual_coef_[0], centre + spread * svr.intercept_
        return cls(scaler.mean_, scaler.scale_, standard[svr.support_], weights, offset)

    def likeness(self, features: np.ndarray) -> np.ndarray:
        """From 0 to 1, of each photo to each support photo."""
        standard = (features - self.mean.astype("float32")) / self.scale.astype("float32")
        return _kernel(standard.astype("float32", copy=False), self.support.astype("float32", copy=False))

    def predict(self, features: np.ndarray) -> np.ndarray:
        if not len(self.support) or not len(features):
            return np.full(len(features), self.offset[0]).clip(0, 1)
        return (self.offset[0] + in_chunks(lambda own: self.likeness(own) @ self.weights, features)).clip(
            0, 1
        )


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
