"""Writers of one result table. Each takes the rows, already filtered, and a path."""

import csv
import json
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from itertools import islice
from pathlib import Path
from typing import Any

import geopandas as gpd
import pandas as pd
import shapely
from django.db.models import QuerySet
from xlsxwriter import Workbook

from ml.geo.projection import WGS84
from ml.messages import InputError
from planning.datasets.readers.gdal import pyogrio
from planning.messages import say
from planning.runs.declaration import Column, Table
from planning.runs.models import Row, Run

CHUNK = 20_000
SHEET_ROWS = 1_048_575
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
DTYPES = {"number": "float64", "integer": "Int64", "boolean": "boolean"}


@dataclass(frozen=True)
class Selection:
    run: Run
    table: Table
    rows: QuerySet[Row]

    @property
    def columns(self) -> tuple[Column, ...]:
        """A result that rests on generated data says so in every row."""
        mark = (Column("generated", "", "boolean"),) if self.run.generated else ()
        return self.table.columns + mark

    def values(self, row: Row) -> dict[str, Any]:
        values = {column.key: row.values.get(column.key) for column in self.table.columns}
        for column in self.table.columns:
            if column.kind == "messages":
                values[column.key] = " ".join(map(say, values[column.key] or []))
        return values | {"generated": True} if self.run.generated else values

    def __iter__(self) -> Iterator[tuple[dict[str, Any], shapely.Geometry | None]]:
        for row in self.rows.iterator(2000):
            yield self.values(row), row.shape


def write_csv(selection: Selection, path: Path) -> None:
    def cell(value: Any) -> Any:
        if isinstance(value, bool):
            return str(value).lower()
        return f"'{value}" if isinstance(value, str) and value.startswith(FORMULA_STARTS) else value

    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(column.key for column in selection.columns)
        writer.writerows(map(cell, values.values()) for values, _ in selection)


def write_xlsx(selection: Selection, path: Path) -> None:
    if selection.rows.count() > SHEET_ROWS:
        raise InputError("runs.too_long_for_xlsx", most=SHEET_ROWS)
    with Workbook(path, {"constant_memory": True, "default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet(selection.table.name)
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(selection.columns), 14)
        sheet.write_row(0, 0, [column.key for column in selection.columns], book.add_format({"bold": True}))
        for line, (values, _) in enumerate(selection, 1):
            for at, column in enumerate(selection.columns):
                value = values[column.key]
                if column.kind == "date" and value:
                    sheet.write_datetime(line, at, date.fromisoformat(value))
                elif isinstance(value, str):
                    sheet.write_string(line, at, value)  # `write` would make formulas and links of text.
                else:
                    sheet.write(line, at, value)


def write_geojson(selection: Selection, path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write('{"type": "FeatureCollection", "features": [')
        for at, (values, shape) in enumerate(selection):
            geometry = shapely.orient_polygons(shape).__geo_interface__ if shape else None
            feature = {"type": "Feature", "properties": values, "geometry": geometry}
            file.write((",\n" if at else "\n") + json.dumps(feature, ensure_ascii=False))
        file.write("\n]}\n")


def write_gpkg(selection: Selection, path: Path) -> None:
    """Adds a layer named after the table to the GeoPackage at `path`."""
    dtypes = {column.key: DTYPES.get(column.kind, "str") for column in selection.columns}
    rows, first = iter(selection), True
    while (chunk := list(islice(rows, CHUNK))) or first:
        cells = pd.DataFrame([values for values, _ in chunk], columns=list(dtypes)).astype(dtypes)
        layer = gpd.GeoDataFrame(cells, geometry=[shape for _, shape in chunk], crs=WGS84)
        # Later chunks may hold other kinds of geometry than the first.
        kind = {"geometry_type": "Unknown"} if len(chunk) == CHUNK or not first else {}
        with warnings.catch_warnings(action="ignore"):
            pyogrio.write_dataframe(layer, path, selection.table.name, "GPKG", append=not first, **kind)
        first = False


WRITERS: dict[str, Callable[[Selection, Path], None]] = {
    "csv": write_csv,
    "xlsx": write_xlsx,
    "geojson": write_geojson,
    "gpkg": write_gpkg,
}
SPATIAL = ("geojson", "gpkg")
