"""Writers of one result table. Text goes out as it is read; the other formats need a file first."""

import json
import tempfile
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import date
from itertools import chain
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import geopandas as gpd
import pandas as pd
import shapely
from xlsxwriter import Workbook

from dashboard.exports.records import Record, Records
from dashboard.exports.text import stream_csv
from ml.messages import InputError
from planning.datasets.readers.gdal import pyogrio
from planning.runs.columns import shapes_of

SHEET_ROWS = 1_048_575
DTYPES = {"number": "float64", "integer": "Int64", "boolean": "boolean"}
SHAPEFILES = ("points", "lines", "areas")
FIELD_LETTERS = 10


def stream_table(records: Records) -> Iterator[bytes]:
    return stream_csv(
        chain([[column.key for column in records.columns]], (own.values() for own, _ in records))
    )


def stream_geojson(records: Records) -> Iterator[bytes]:
    yield b'{"type": "FeatureCollection", "features": ['
    for at, chunk in enumerate(records.chunks()):
        features = [
            {
                "type": "Feature",
                "properties": values,
                "geometry": shape and shapely.orient_polygons(shape).__geo_interface__,
            }
            for values, shape in chunk
        ]
        yield (
            (",\n" if at else "\n") + ",\n".join(json.dumps(own, ensure_ascii=False) for own in features)
        ).encode()
    yield b"\n]}\n"


def write_xlsx(records: Records, path: Path) -> None:
    if len(records.selection) > SHEET_ROWS:
        raise InputError("runs.too_long_for_xlsx", most=SHEET_ROWS)
    with Workbook(path, {"constant_memory": True, "default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet(records.selection.table.name)
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(records.columns), 14)
        sheet.write_row(0, 0, [column.key for column in records.columns], book.add_format({"bold": True}))
        for line, (values, _) in enumerate(records, 1):
            for at, column in enumerate(records.columns):
                value = values[column.key]
                if column.kind == "date" and value:
                    sheet.write_datetime(line, at, date.fromisoformat(value))
                elif isinstance(value, str):
                    sheet.write_string(line, at, value)  # `write` would make formulas and links of text.
                else:
                    sheet.write(line, at, value)


def _layer(records: Records, chunk: list[Record]) -> gpd.GeoDataFrame:
    dtypes = {column.key: DTYPES.get(column.kind, "str") for column in records.columns}
    cells = pd.DataFrame([values for values, _ in chunk], columns=list(dtypes)).astype(dtypes)
    return gpd.GeoDataFrame(cells, geometry=[shape for _, shape in chunk], crs=records.crs)


def _append(rows: gpd.GeoDataFrame, path: Path, *, first: bool, **options: object) -> None:
    with warnings.catch_warnings(action="ignore"):
        pyogrio.write_dataframe(rows, path, append=not first, **options)


def write_gpkg(records: Records, path: Path) -> None:
    """Adds a layer named after the table to the GeoPackage at `path`."""
    selection = records.selection
    kinds = gpd.GeoSeries(shapes_of(selection.run, selection.table.name)).geom_type.dropna().unique()
    kind = kinds[0] if len(kinds) == 1 else "Unknown"
    for at, chunk in enumerate(records.chunks() if len(selection) else [[]]):
        _append(_layer(records, chunk), path, first=not at, layer=selection.table.name, geometry_type=kind)


def write_shapefiles(records: Records, path: Path) -> None:
    """A zip with a shapefile for each kind of geometry, and `fields.csv` for the names that had to be cut."""
    names: dict[str, str] = {}
    for at, column in enumerate(records.columns):
        short = column.key[:FIELD_LETTERS]
        names[column.key] = short if short not in names.values() else f"{short[:-3]}_{at}"
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch, ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for chunk in records.chunks():
            by_kind = defaultdict(list)
            for record in chunk:  # A row with no place goes with the points.
                by_kind[SHAPEFILES[max(0, shapely.get_dimensions(record[1]))]].append(record)
            for kind, own in by_kind.items():
                file = Path(scratch, f"{records.selection.table.name}_{kind}.shp")
                layer = _layer(records, own).rename(columns=names)
                typed = {"geometry_type": "Point"} if kind == "points" and layer.geometry.isna().all() else {}
                _append(layer, file, first=not file.exists(), **typed)
        for file in sorted(Path(scratch).iterdir()):
            archive.write(file, file.name)
        archive.writestr("fields.csv", b"".join(stream_csv([("column", "field"), *names.items()])))


STREAMS: dict[str, Callable[[Records], Iterator[bytes]]] = {"csv": stream_table, "geojson": stream_geojson}
WRITERS: dict[str, Callable[[Records, Path], None]] = {
    "xlsx": write_xlsx,
    "gpkg": write_gpkg,
    "zip": write_shapefiles,
}
FORMATS = {"csv": "CSV", "xlsx": "XLSX", "geojson": "GeoJSON", "gpkg": "GeoPackage", "zip": "Shapefile"}
SPATIAL = ("geojson", "gpkg", "zip")
