"""Finds the photos that a table's rows name."""

import unicodedata
from collections import defaultdict
from pathlib import PurePosixPath

import pandas as pd

from ml.messages import InputError, Message, message, some
from planning.datasets.readers.photos import PICTURES


def _spellings(name: str) -> list[str]:
    """From the most exact to the least: the path, its shorter tails, then those without the suffix."""
    path = PurePosixPath(unicodedata.normalize("NFKC", name).casefold().replace("\\", "/"))
    tails = ["/".join(path.parts[at:]) for at in range(len(path.parts))]
    bare = [tail.removesuffix(path.suffix) for tail in tails] if path.suffix in PICTURES else []
    return tails + bare


def match_files(table: pd.DataFrame, photos: pd.DataFrame) -> tuple[pd.DataFrame, list[Message]]:
    """The rows that name a photo, with that photo's own `file` and `digest`."""
    digests = dict(zip(photos["file"], photos["digest"], strict=True))
    known = defaultdict(list)
    for file in digests:
        for spelling in _spellings(file):
            known[spelling].append(file)

    def find(name: str) -> str | None:
        if name in digests:
            return name
        own = _spellings(name)
        files = next((known[spelling] for spelling in own if spelling in known), [])
        # `b/1.jpg` is not the photo `a/1.jpg`: one path must be the tail of the other.
        files = [file for file in files if _is_tail(own, _spellings(file))]
        if len(files) > 1:
            raise InputError("streets.file_ambiguous", name=name, files=some(files))
        return files[0] if files else None

    files = table["file"].map({name: find(name) for name in table["file"].unique()})
    lost = table.loc[files.isna(), "file"]
    if len(lost) == len(table):
        raise InputError("streets.no_file_matches", names=some(lost, 3), files=some(digests, 3))
    notices = [message("streets.files_unmatched", count=len(lost), names=some(lost))] if len(lost) else []
    return table.assign(file=files, digest=files.map(digests))[files.notna()], notices


def _is_tail(a: list[str], b: list[str]) -> bool:
    folders = [spellings[0].split("/")[-2::-1] if "/" in spellings[0] else [] for spellings in (a, b)]
    return all(ours == theirs for ours, theirs in zip(*folders, strict=False))
