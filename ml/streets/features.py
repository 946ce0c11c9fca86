"""Each photo is looked at once. What was seen is kept in shards, by the photo's digest."""

import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from ml.messages import Progress, message
from ml.streets.triage import measure_quality

ENCODER = "vit_small_patch14_dinov2.lvd142m"
SIDE, WIDTH = 224, 768
BATCH, SHARD = 16, 256
Encode = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Seen:
    features: np.ndarray
    quality: np.ndarray


def load_pixels(path: Path) -> np.ndarray:
    """Squeezed to a square rather than cropped, since raters judge the whole view."""
    with Image.open(path) as image:
        return np.asarray(image.resize((SIDE, SIDE), Image.Resampling.BICUBIC))


def see_photos(
    paths: Mapping[str, Path], cache_folder: Path, load_encoder: Callable[[], Encode], progress: Progress
) -> Seen:
    """A row for each digest of `paths`, in order. The encoder is loaded only if some photo is new."""
    folder = cache_folder / f"{ENCODER}-{SIDE}"
    folder.mkdir(parents=True, exist_ok=True)
    row_of = {digest: row for row, digest in enumerate(paths)}
    seen = Seen(np.full((len(paths), WIDTH), np.nan, "float32"), np.zeros((len(paths), 3), "float32"))
    for file in folder.glob("*.npz"):
        with np.load(file) as shard:
            rows = np.array([row_of.get(digest, -1) for digest in shard["digests"]])
            if (wanted := rows >= 0).any():
                seen.features[rows[wanted]] = shard["features"][wanted]
                seen.quality[rows[wanted]] = shard["quality"][wanted]

    digests, new = np.array(list(paths)), np.flatnonzero(np.isnan(seen.features[:, 0]))
    encoder = cache(load_encoder)
    for first in range(0, len(new), SHARD):
        rows = new[first : first + SHARD]
        for offset in range(0, len(rows), BATCH):
            done, batch = first + offset, rows[offset : offset + BATCH]
            progress(done / len(new), message("streets.encoding", done=done, count=len(new)))
            pixels = np.stack([load_pixels(paths[digest]) for digest in digests[batch]])
            seen.features[batch], seen.quality[batch] = encoder()(pixels), measure_quality(pixels)
        draft = folder / f"{uuid.uuid4().hex}.draft"
        with draft.open("wb") as out:
            np.savez(out, digests=digests[rows], features=seen.features[rows], quality=seen.quality[rows])
        draft.replace(draft.with_suffix(".npz"))
    return seen
