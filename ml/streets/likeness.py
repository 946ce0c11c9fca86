"""How a photo stands to the rated ones, as the model sees them."""

import numpy as np
from sklearn.neighbors import NearestNeighbors

from ml.streets.scoring import Scorer

SIMILAR = 3
UNFAMILIAR_BEYOND = 0.99


def most_similar(features: np.ndarray, rated: np.ndarray) -> np.ndarray:
    """For each row, the three nearest of the rows `rated`, itself left out."""
    standard = features / features.std(axis=0).clip(1e-6)
    nearest = rated[NearestNeighbors().fit(standard[rated]).kneighbors(standard, SIMILAR + 1, False)]
    itself_last = np.argsort(nearest == np.arange(len(features))[:, None], axis=1, kind="stable")
    return np.take_along_axis(nearest, itself_last, axis=1)[:, :SIMILAR]


def is_unfamiliar(scorer: Scorer, features: np.ndarray) -> np.ndarray:
    """Further from the model's support photos than 99% of those are from each other."""
    if len(scorer.support) < 2 or not len(features):
        return np.zeros(len(features), bool)
    index = NearestNeighbors(n_neighbors=1).fit(scorer.support)
    usual = np.quantile(index.kneighbors()[0], UNFAMILIAR_BEYOND)
    return index.kneighbors((features - scorer.mean) / scorer.scale)[0][:, 0] > usual
