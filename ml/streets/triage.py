"""Sorts photos into street, building and unusable."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.ndimage import laplace
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

STREET, BUILDING, UNUSABLE = KINDS = ("street", "building", "unusable")
FEWEST_EXAMPLES = 5
# In grey levels of 0 to 255, on the encoder's square.
DARKEST, FLATTEST, SOFTEST = 25, 8, 4


def measure_quality(pixels: np.ndarray) -> np.ndarray:
    """Brightness, contrast and sharpness of each of (photo, side, side, 3)."""
    greys = pixels @ np.array([0.299, 0.587, 0.114], "float32")
    return np.array([(grey.mean(), grey.std(), laplace(grey).std()) for grey in greys])


def is_spoilt(quality: np.ndarray) -> np.ndarray:
    """Dark, blank or blurred."""
    return np.any(quality < [DARKEST, FLATTEST, SOFTEST], axis=1)


@dataclass(frozen=True)
class Sorter:
    """A linear head on the features. With a single kind, it gives that kind to every photo."""

    kinds: list[str]
    weights: np.ndarray
    offsets: np.ndarray

    @classmethod
    def fit(cls, features: np.ndarray, labels: pd.Series, *, default: str) -> "Sorter":
        counts = labels.value_counts()
        kinds = [kind for kind in KINDS if counts.get(kind, 0) >= FEWEST_EXAMPLES]
        if len(kinds) < 2 or default not in kinds:
            return cls([default], np.zeros((1, features.shape[1])), np.zeros(1))
        known = labels.isin(kinds).to_numpy()
        scaler = StandardScaler().fit(features[known])
        head = LogisticRegression(C=0.1, class_weight="balanced", max_iter=1000)
        head.fit(scaler.transform(features[known]), labels[known])
        weights = head.coef_ / scaler.scale_
        offsets = head.intercept_ - weights @ scaler.mean_
        if len(kinds) == 2:  # scikit-learn then keeps only the second class's row.
            weights, offsets = np.vstack([0 * weights, weights]), np.append(0, offsets)
        return cls(list(head.classes_), weights, offsets)

    def sort(self, features: np.ndarray, quality: np.ndarray) -> np.ndarray:
        kinds = np.array(self.kinds, object)[np.argmax(features @ self.weights.T + self.offsets, axis=1)]
        return np.where(is_spoilt(quality), UNUSABLE, kinds)
