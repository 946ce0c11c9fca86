"""Each photo is looked at once. What was seen is kept in shards, by the photo's digest."""

import hashlib
import uuid
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Protocol

import numpy as np
from filelock import FileLock, Timeout
from joblib import cpu_count
from PIL import Image

from ml.messages import Progress, message
from ml.streets.backbones import Backbone

SHARD, CHUNK = 512, 2000


class Encode(Protocol):
    batch: int
    device: str

    def __call__(self, pixels: np.ndarray) -> np.ndarray: ...


@dataclass(frozen=True)
class Seen:
    features: np.ndarray
    """In half precision, since a city has 100,000 rows; `in_chunks` widens a few at a time."""
    quality: np.ndarray


def in_chunks(function: Callable[[np.ndarray], np.ndarray], features: np.ndarray) -> np.ndarray:
    chunks = (features[first : first + CHUNK] for first in range(0, max(1, len(features)), CHUNK))
    return np.concatenate([function(chunk.astype("float32")) for chunk in chunks])


def load_pixels(path: Path, side: int) -> np.ndarray:
    """Squeezed to a square rather than cropped, since raters judge the whole view. Black if unreadable."""
    try:
        with Image.open(path) as image:
            return np.asarray(image.resize((side, side), Image.Resampling.BICUBIC))
    except OSError:
        return np.zeros((side, side, 3), "uint8")


def measure_quality(pixels: np.ndarray) -> np.ndarray:
    """Brightness, contrast and sharpness of each of (photo, side, side, 3)."""
    grey = np.einsum("pyxc,c->pyx", pixels, np.array([0.299, 0.587, 0.114], "float32"))
    edges = np.diff(grey, 2, axis=1)[:, :, 1:-1] + np.diff(grey, 2, axis=2)[:, 1:-1]
    return np.column_stack([grey.mean(axis=(1, 2)), grey.std(axis=(1, 2)), edges.std(axis=(1, 2))])


class FeatureCache:
    """Several processes may fill one folder at once. The encoder is loaded only if some photo is new."""

    def __init__(self, folder: Path, backbone: Backbone, load_encoder: Callable[[], Encode]) -> None:
        self.folder = folder / f"{backbone.name}-{backbone.side}-{backbone.width}"
        self.folder.mkdir(parents=True, exist_ok=True)
        self.backbone, self.load_encoder = backbone, load_encoder
        self.shards: dict[Path, list[str]] = {}
        self.known: set[str] = set()
        self.device = ""
        """Where this process has encoded, if it has."""

    @cached_property
    def encoder(self) -> Encode:
        encoder = self.load_encoder()
        self.device = encoder.device
        return encoder

    def missing(self, digests: Iterable[str]) -> list[str]:
        for file in set(self.folder.glob("*.npz")) - set(self.shards):
            with np.load(file) as shard:
                self.shards[file] = shard["digests"].tolist()
            self.known.update(self.shards[file])
        return [digest for digest in digests if digest not in self.known]

    def fill(self, paths: Mapping[str, Path], progress: Progress) -> list[str]:
        """Encodes the shards that nobody else is working on, and returns the digests of the others."""
        digests, passed = sorted(paths), []
        for first in range(0, len(digests), SHARD):
            shard = digests[first : first + SHARD]
            claim = hashlib.sha256("".join(shard).encode()).hexdigest()
            passed += shard
            with suppress(Timeout), FileLock(self.folder / f"{claim}.lock", blocking=False):
                self._encode(shard, paths, progress)
                del passed[-len(shard) :]
        return passed

    def see(self, paths: Mapping[str, Path], progress: Progress) -> Seen:
        """A row for each digest of `paths`, in order. It does a slow helper's shard again rather than wait."""
        passed = self.fill(paths, progress)
        for first in range(0, len(passed), SHARD):
            self._encode(passed[first : first + SHARD], paths, progress)
        self.missing([])
        row_of, count = {digest: row for row, digest in enumerate(paths)}, len(paths)
        seen = Seen(np.zeros((count, self.backbone.width), "float16"), np.zeros((count, 3), "float32"))
        for file, digests in sorted(self.shards.items()):
            rows = np.array([row_of.get(digest, -1) for digest in digests])
            if (wanted := rows >= 0).any():
                with np.load(file) as shard:
                    seen.features[rows[wanted]] = shard["features"][wanted]
                    seen.quality[rows[wanted]] = shard["quality"][wanted]
        return seen

    def _encode(self, shard: list[str], paths: Mapping[str, Path], progress: Progress) -> None:
        if not (digests := self.missing(shard)):
            return
        encode, done, looks = self.encoder, len(paths) - len(self.missing(paths)), []

        def look(first: int) -> tuple[np.ndarray, np.ndarray]:
            batch = digests[first : first + encode.batch]
            pixels = np.stack([load_pixels(paths[digest], self.backbone.side) for digest in batch])
            return encode(pixels).astype("float16"), measure_quality(pixels)

        pool = ThreadPoolExecutor(cpu_count())
        try:
            for features, quality in pool.map(look, range(0, len(digests), encode.batch)):
                looks.append((features, quality))
                done += len(features)
                progress(done / len(paths), message("streets.encoding", done=done, count=len(paths)))
        finally:
            pool.shutdown(cancel_futures=True)
        features, quality = map(np.concatenate, zip(*looks, strict=True))
        # A black photo may be a file that could not be read, and a later run should try it again.
        if (kept := quality.any(axis=1)).any():
            draft = self.folder / f"{uuid.uuid4().hex}.draft"
            with draft.open("wb") as out:
                np.savez(out, digests=np.array(digests)[kept], features=features[kept], quality=quality[kept])
            draft.replace(draft.with_suffix(".npz"))
