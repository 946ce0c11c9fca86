"""Sorts photos into street, building and unusable."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from ml.streets.features import in_chunks
from ml.streets.folds import run_folds

STREET, BUILDING, UNUSABLE = KINDS = ("street", "building", "unusable")
FEWEST_EXAMPLES = 5
# In grey levels of 0 to 255, on the encoder's square.
DARKEST, FLATTEST, SOFTEST = 25, 8, 4


def is_spoilt(quality: np.ndarray) -> np.ndarray:
    """Dark, blank or blurred."""
    return np.any(quality < [DARKEST, FLATTEST, SOFTEST], axis=1)


def learnable_kinds(labels: pd.Series, default: str) -> list[str]:
    counts = labels.value_counts()
    kinds = [kind for kind in KINDS if counts.get(kind, 0) >= FEWEST_EXAMPLES]
    return kinds if default in kinds else [default]


@dataclass(frozen=True)
class Sorter:
    """A linear head on the features. With a single kind, it gives that kind to every photo."""

    kinds: list[str]
    weights: np.ndarray
    offsets: np.ndarray
    encoder: str = "dinov2"
    """Whose features it reads."""

    @classmethod
    def fit(
        cls, features: np.ndarray, labels: pd.Series, *, default: str, encoder: str = "dinov2"
    ) -> "Sorter":
        if len(kinds := learnable_kinds(labels, default)) < 2:
            return cls([default], np.zeros((1, features.shape[1])), np.zeros(1), encoder)
        known = labels.isin(kinds).to_numpy()
        scaler = StandardScaler()
        head = LogisticRegression(C=0.1, class_weight="balanced", max_iter=1000)
        head.fit(scaler.fit_transform(features[known].astype("float32")), labels[known])
        weights = head.coef_ / scaler.scale_
        offsets = head.intercept_ - weights @ scaler.mean_
        if len(kinds) == 2:  # scikit-learn then keeps only the second class's row.
            weights, offsets = np.vstack([0 * weights, weights]), np.append(0, offsets)
        return cls(list(head.classes_), weights, offsets, encoder)

    def guess(self, features: np.ndarray) -> np.ndarray:
        best = in_chunks(lambda own: np.argmax(own @ self.weights.T + self.offsets, axis=1), features)
        return np.array(self.kinds, object)[best]

    def sort(self, features: np.ndarray, quality: np.ndarray) -> np.ndarray:
        return np.where(is_spoilt(quality), UNUSABLE, self.guess(features))


def validate_sorter(
    features: np.ndarray, labels: pd.Series, groups: np.ndarray, *, default: str
) -> dict[str, float] | None:
    """The share of held-out labels that the head gets right, beside always guessing the commonest kind."""
    known = labels.notna().to_numpy()
    features, labels, right = features[known], labels[known], 0
    if len(folds := run_folds(groups[known])) < 2:
        return None
    for train, test in folds:
        sorter = Sorter.fit(features[train], labels.iloc[train], default=default)
        right += (sorter.guess(features[test]) == labels.iloc[test]).sum()
    commonest = labels.value_counts(normalize=True).max()
    return {"n": len(labels), "accuracy": float(right / len(labels)), "commonest": float(commonest)}
