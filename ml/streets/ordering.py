"""The order in which to offer photos for rating, and how accuracy grows along it."""

import numpy as np
from sklearn.preprocessing import StandardScaler

from ml.streets.scoring import Scorer
from ml.validation import measure_errors

DRAWN_EVERY, CHOSEN = 4, 450
NOISE = 0.3
"""A rating's own variance, beside a variance of 1 between photos."""
FEWEST_TESTED, FIRST_SIZE = 8, 10


def most_teaching(features: np.ndarray, count: int) -> list[int]:
    """Each next photo is the one whose rating would most reduce the uncertainty about all the others.

    That is greedy A-optimal design for a linear model of the features. It needs no ratings, so all
    raters share one order.
    """
    if len(features) < 2:
        return list(range(len(features)))
    standard = StandardScaler().fit_transform(features.astype("float32"))
    covariance = standard @ standard.T / standard.shape[1]
    order: list[int] = []
    for _ in range(min(count, len(features))):
        gain = np.einsum("ij,ij->i", covariance, covariance) / (covariance.diagonal() + NOISE)
        gain[order] = -1
        order.append(best := int(gain.argmax()))
        covariance -= np.outer(covariance[best], covariance[best] / (covariance[best, best] + NOISE))
    return order


def order_photos(features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows in the order to rate them, and whether each place holds a photo drawn at random.

    The rows must come in random order. Chosen photos are no fair sample, so only drawn ones test fairly.
    """
    drawn = min(len(features) // DRAWN_EVERY, CHOSEN // (DRAWN_EVERY - 1))
    chosen = drawn + np.array(most_teaching(features[drawn:], CHOSEN))
    is_drawn = np.isin(np.arange(len(features)), DRAWN_EVERY * np.arange(1, drawn + 1) - 1)
    order = np.empty(len(features), int)
    order[is_drawn] = np.arange(drawn)
    order[~is_drawn] = np.append(chosen, np.setdiff1d(np.arange(drawn, len(features)), chosen))
    return order, is_drawn


def learning_curve(features: np.ndarray, ratings: np.ndarray, is_drawn: np.ndarray) -> dict[int, float]:
    """Spearman on the drawn photos, by how many of the chosen ones taught the model. NaN is unrated."""
    rated = ~np.isnan(ratings)
    taught, tested = np.flatnonzero(rated & ~is_drawn), np.flatnonzero(rated & is_drawn)
    curve = {}
    if len(tested) >= FEWEST_TESTED and len(taught) >= FIRST_SIZE:
        for size in np.unique(np.geomspace(FIRST_SIZE, len(taught), 6).round().astype(int)):
            predicted = Scorer.fit(features[taught[:size]], ratings[taught[:size]]).predict(features[tested])
            curve[int(size)] = measure_errors(ratings[tested], predicted)["spearman"] or 0.0
    return curve
