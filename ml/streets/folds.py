"""Folds in which no photo is tested beside its own near twin."""

import re

import numpy as np
import pandas as pd

from ml.streets.graph import components
from ml.validation import FOLDS, Split

RUN = 40


def natural_order(name: str) -> list[str]:
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name.casefold())]


def link_photos(photos: pd.DataFrame) -> pd.Series:
    """A group number for each `digest`: photos of one `point` share it, and so do points that share a photo.

    Groups are numbered in the order of their file names.
    """
    photos = photos.sort_values("file", key=lambda files: files.map(natural_order))
    digest, digests = pd.factorize(photos["digest"])
    point = photos["point"].to_numpy()
    placed = point >= 0
    size = len(digests) + point.max() + 1
    linked = components(size, digest[placed], len(digests) + point[placed])
    return pd.Series(pd.factorize(linked[: len(digests)])[0], digests)


def run_folds(groups: np.ndarray) -> list[Split]:
    """Deals runs of neighbouring groups to the folds in turn: files named in a row often show one street."""
    _, group, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    fold = ((sizes.cumsum() - sizes) // np.clip(len(groups) // (2 * FOLDS), 1, RUN))[group]
    fold = np.unique(fold, return_inverse=True)[1] % FOLDS
    return [(np.flatnonzero(fold != at), np.flatnonzero(fold == at)) for at in np.unique(fold)]
