"""CSV for Excel, a piece at a time."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from planning.datasets.faults import read_faults
from planning.datasets.models import Dataset
from planning.messages import say

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
PIECE_ROWS = 1000


def _cell(value: Any) -> Any:
    if isinstance(value, bool):
        return str(value).lower()
    return f"'{value}" if isinstance(value, str) and value.startswith(FORMULA_STARTS) else value


def stream_csv(lines: Iterable[Iterable[Any]]) -> Iterator[bytes]:
    yield "\ufeff".encode()
    lines = iter(lines)
    while piece := list(islice(lines, PIECE_ROWS)):
        csv.writer(text := io.StringIO()).writerows(map(_cell, line) for line in piece)
        yield text.getvalue().encode()


def stream_faults(dataset: Dataset) -> Iterator[bytes]:
    lines = read_faults(dataset.faults)
    return stream_csv(chain([next(lines)], ([*own[:3], say(own[3]), *own[4:]] for own in lines)))
