"""From indicators to the scores of photos and points, and from scores to grades."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ml.streets.ratings import FACADE_INDICATORS, INDICATORS, STREET_INDICATORS

GRADE_TOPS = (0.3, 0.5, 0.7)
PARTS = {"street": STREET_INDICATORS, "facade": FACADE_INDICATORS}
PART_SCORES = [f"{part}_score" for part in PARTS]


def grade(scores: pd.Series, tops: tuple[float, ...] = GRADE_TOPS) -> pd.Series:
    """1 to 4; a score on a limit takes the lower grade."""
    # Rounded, because the mean of 0.2 and 0.4 is a hair over 0.3 in binary.
    grades = 1 + np.searchsorted(np.round(tops, 9), scores.round(9))
    return pd.Series(grades, scores.index).where(scores.notna())


def quartile_tops(scores: pd.Series) -> tuple[float, ...]:
    return tuple(scores.quantile([0.25, 0.5, 0.75]))


def weighted_mean(values: pd.DataFrame, weights: list[float]) -> pd.Series:
    """Of the values that each row has."""
    return (values * weights).sum(axis=1) / (values.notna() * weights).sum(axis=1).replace(0, np.nan)


def score_photos(indicators: pd.DataFrame, weights: Mapping[str, float]) -> pd.DataFrame:
    def mean(keys: list[str]) -> pd.Series:
        return weighted_mean(indicators[keys], [weights.get(key, 1) for key in keys])

    return indicators.assign(
        score=mean(INDICATORS), **{f"{part}_score": mean(keys) for part, keys in PARTS.items()}
    )


def score_points(photos: pd.DataFrame, weights: Mapping[str, float]) -> pd.DataFrame:
    """By `point`: the mean of its street photos' and its facade photos' means. A repeated photo counts once."""
    by_point = photos.drop_duplicates(["point", "digest"]).groupby("point")
    points = by_point[INDICATORS + PART_SCORES].mean()
    score = weighted_mean(points[PART_SCORES], [weights.get(part, 1) for part in PARTS])
    return points.assign(score=score, photos=by_point["score"].count())
