"""How a photo stands to the rated ones, as the model sees them."""

import numpy as np
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import StandardScaler

from ml.streets.features import in_chunks
from ml.streets.scoring import Scorer

SIMILAR = 3
UNFAMILIAR_BEYOND = 0.99


def most_similar(features: np.ndarray, rated: np.ndarray) -> np.ndarray:
    """For each row, the three nearest of the rows `rated`, itself left out."""
    scaler = StandardScaler()
    index = NearestNeighbors(n_neighbors=SIMILAR + 1).fit(scaler.fit_transform(features[rated].astype("f4")))
    nearest = rated[in_chunks(lambda own: index.kneighbors(scaler.transform(own))[1], features)]
    itself_last = np.argsort(nearest == np.arange(len(features))[:, None], axis=1, kind="stable")
    return np.take_along_axis(nearest, itself_last, axis=1)[:, :SIMILAR]


def is_unfamiliar(scorer: Scorer, features: np.ndarray) -> np.ndarray:
    """Further from the model's support photos than 99% of those are from each other."""
    if len(scorer.support) < 2 or not len(features):
        return np.zeros(len(features), bool)
    # Likeness falls as distance grows, and takes only one product of matrices.
    among = scorer.likeness(scorer.support * scorer.scale + scorer.mean)
    np.fill_diagonal(among, 0)
    usual = np.quantile(among.max(axis=1), 1 - UNFAMILIAR_BEYOND)
    return in_chunks(lambda own: scorer.likeness(own).max(axis=1), features) < usual
