"""Whole columns of a result table, by position. A published run never changes, so a process may keep them."""

from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd
import shapely
from django.db.models import FloatField, TextField
from django.db.models.fields.json import KT
from django.db.models.functions import Cast

from planning.runs.declaration import Column
from planning.runs.models import Run

NUMERIC = ("number", "integer")


def cell(column: Column) -> Cast:
    """A row's value in SQL. A boolean is the text `true` or `false`."""
    return Cast(KT(f"values__{column.key}"), FloatField() if column.kind in NUMERIC else TextField())


def values_of(run: Run, table: str, key: str) -> pd.Series:
    return _values(run.job.folder, run, table, key).copy(deep=False)


def shapes_of(run: Run, table: str) -> np.ndarray:
    return _shapes(run.job.folder, run, table)


def lie_within(shapes: np.ndarray, area: shapely.Geometry) -> np.ndarray:
    """An area counts where its middle lies, so that it does not count for each neighbour that it touches."""
    is_area = shapely.get_dimensions(shapes) == 2
    probes = shapes.copy()
    probes[is_area] = shapely.point_on_surface(shapes[is_area])
    shapely.prepare(area)
    return shapely.intersects(area, probes)


# The folder is part of each key, since a database may hand out a deleted run's id again.
@lru_cache(128)
def _values(folder: Path, run: Run, table: str, key: str) -> pd.Series:
    column = run.declaration.table(table).column(key)
    found = run.rows(table).values_list(cell(column), flat=True)
    return pd.Series(list(found), dtype=float if column.kind in NUMERIC else "str")


@lru_cache(16)
def _shapes(folder: Path, run: Run, table: str) -> np.ndarray:
    stored = run.rows(table).values_list("geometry", flat=True)
    return shapely.from_wkb(np.array([wkb and bytes(wkb) for wkb in stored], object))
