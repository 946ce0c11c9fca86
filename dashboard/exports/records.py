"""A selection as the values and shapes that every format writes."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import geopandas as gpd
import numpy as np
import shapely

from dashboard.row_filters import Selection
from ml.geo.china import SHIFTED, shift
from ml.geo.projection import WGS84
from ml.messages import InputError
from planning.datasets.models import newest
from planning.datasets.readers.places import LOCAL, parse_crs
from planning.messages import say
from planning.runs.declaration import Column
from planning.runs.models import Row, Run

CHUNK = 5000
UPLOAD = "upload"
Record = tuple[dict[str, Any], shapely.Geometry | None]


def export_system(run: Run, asked: str) -> str:
    """For `upload`, the system in which the file that places this study was read."""
    if asked and asked != UPLOAD and (crs := parse_crs(asked)) != LOCAL:
        return crs
    for role in run.declaration.placed_by if asked else ():
        if (dataset := newest(list(run.inputs.select_related("job")), role)) and dataset.report.get("system"):
            return dataset.report["system"]
    if asked:
        raise InputError("runs.no_upload_crs")
    return ""


@dataclass(frozen=True)
class Records:
    selection: Selection
    system: str = ""
    """Other than WGS84. The rows then also carry the `x` and `y` of their middle in it."""

    @property
    def columns(self) -> tuple[Column, ...]:
        """A result that rests on generated data says so in every row."""
        mark = (Column("generated", "", "boolean"),) if self.selection.run.generated else ()
        return self.selection.table.columns + mark + (Column("x", ""), Column("y", "")) * bool(self.system)

    @property
    def crs(self) -> str | None:
        """GCJ-02 and BD-09 have no definition that a file could carry."""
        return None if self.system in SHIFTED else self.system or WGS84

    def values(self, row: Row) -> dict[str, Any]:
        values = {column.key: row.values.get(column.key) for column in self.selection.table.columns}
        for column in self.selection.table.columns:
            if column.kind == "messages":
                values[column.key] = " ".join(map(say, values[column.key] or []))
        return values | {"generated": True} if self.selection.run.generated else values

    def chunks(self) -> Iterator[list[Record]]:
        rows = iter(self.selection)
        while chunk := list(islice(rows, CHUNK)):
            records = [(self.values(row), row.shape) for row in chunk]
            yield self._move(records) if self.system else records

    def __iter__(self) -> Iterator[Record]:
        return (record for chunk in self.chunks() for record in chunk)

    def _move(self, records: list[Record]) -> list[Record]:
        shapes = gpd.GeoSeries([shape for _, shape in records], crs=WGS84)
        if self.system in SHIFTED:
            shapes = shapes.transform(
                lambda xy: np.reshape([shift(x, y, self.system) for x, y in xy], (-1, 2))
            )
        else:
            shapes = shapes.to_crs(self.system)
        return [
            (values | {"x": middle and middle.x, "y": middle and middle.y}, shape)
            for (values, _), shape, middle in zip(
                records, shapes, shapely.centroid(shapes.to_numpy()), strict=True
            )
        ]
