"""Reads a table or layer for a role: finds the columns, types them and places the rows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import reduce
from pathlib import Path

import geopandas as gpd
import pandas as pd

from ml.geo.china import SHIFTED
from ml.messages import InputError, Message, message, some
from planning.datasets.faults import settle_faults
from planning.datasets.readers.cells import Cells
from planning.datasets.readers.headers import Matcher, header_datum
from planning.datasets.readers.numbers import number_or_label
from planning.datasets.readers.places import settle_crs, tidy, to_wgs84
from planning.datasets.readers.source import Source
from planning.datasets.readers.tables import read_table
from planning.datasets.readers.vectors import read_vector
from planning.datasets.roles import OTHER, Role

LoadRoads = Callable[[], gpd.GeoDataFrame | None]


@dataclass(frozen=True)
class Reading:
    frame: pd.DataFrame
    columns: dict[str, str]
    unused: list[str]
    crs: str
    notices: list[Message]
    faults: pd.DataFrame


def open_source(
    path: Path, role: Role, chosen: Mapping[str, str], *, layer: str = "", most_rows: int | None = None
) -> tuple[Source, dict[str, list[str]]]:
    """The file's cells, and the headers that could be each field."""
    fields = [field.key for field in role.fields]
    if role.format_of(path) == "table":
        matcher = Matcher(role.name, fields, chosen)
        source = read_table(path, matcher, sheet=layer, most_rows=most_rows)
    else:
        matcher = Matcher(role.name, [key for key in fields if key not in ("lon", "lat")], chosen)
        source = read_vector(path, dimension=role.dimensions[0], layer=layer, most_rows=most_rows)
    return source, matcher.candidates(list(source.cells))


def read_rows(
    path: Path,
    role: Role,
    *,
    chosen: Mapping[str, str],
    crs: str = "",
    layer: str = "",
    load_roads: LoadRoads = lambda: None,
) -> Reading:
    source, candidates = open_source(path, role, chosen, layer=layer)
    columns = _settle_columns(role, candidates, chosen, list(source.cells))
    unused = [header for header in source.cells if header not in columns.values()]
    frame = pd.DataFrame(index=source.cells.index)
    blank = pd.Series(index=frame.index, dtype="str")
    found: list[pd.DataFrame] = []
    for field in role.fields:
        header = columns.get(field.key, "")
        values = source.spanning(header) if header and field.spans else source.cells.get(header, blank)
        cells = Cells(values, header, source.decimal_mark)
        frame[field.key] = field.parse(cells)
        if field.required and not field.may_be_blank:
            empty = frame.index[frame[field.key].isna()]
            cells.reject(
                reduce(pd.Index.difference, (own.index for own in cells.faults), empty),
                message("datasets.blank"),
            )
        found += cells.faults
    if role.keeps_other_columns:
        others = {
            OTHER + h: number_or_label(Cells(source.spanning(h), h, source.decimal_mark, found))
            for h in unused
        }
        frame, unused = frame.assign(**others), []
    faults, skipped = settle_faults(found, len(frame), may_skip=role.skips_bad_rows)
    frame = frame.drop(faults.index)

    notices = [*skipped, *source.notices]
    geometry = None if source.geometry is None else source.geometry.drop(faults.index)
    if geometry is None and role.dimensions:
        geometry, crs = _make_points(frame, role, columns, crs, load_roads)
    frame = frame.drop(columns=["lon", "lat"], errors="ignore")
    if geometry is not None:
        crs_name = crs or (geometry.crs.name if geometry.crs else "")
        frame, placing = _place(frame, role, to_wgs84(geometry, crs))
        notices, crs = notices + placing, crs_name
    return Reading(role.finish(frame) if role.finish else frame, columns, unused, crs, notices, faults)


def _settle_columns(
    role: Role, candidates: dict[str, list[str]], chosen: Mapping[str, str], headers: list[str]
) -> dict[str, str]:
    for field in role.fields:
        found = candidates.get(field.key, [])
        if len(found) > 1:
            raise InputError("datasets.column_ambiguous", field=field.key, headers=found)
        if not found and chosen.get(field.key):
            raise InputError("datasets.column_absent", header=chosen[field.key], headers=some(headers, 40))
        if not found and field.required:
            raise InputError("datasets.column_missing", field=field.key, headers=some(headers, 40))
    if not candidates and not role.dimensions:
        raise InputError("datasets.column_missing", field=role.fields[0].key, headers=some(headers, 40))
    return {field: found[0] for field, found in candidates.items()}


def _make_points(
    frame: pd.DataFrame, role: Role, columns: dict[str, str], crs: str, load_roads: LoadRoads
) -> tuple[gpd.GeoSeries | None, str]:
    absent = [key for key in ("lon", "lat") if key not in columns]
    if role.place_optional and columns and len(absent) == 2:
        return None, ""
    if absent:
        raise InputError("datasets.coordinates_missing", field=absent[0])
    points = gpd.GeoSeries.from_xy(frame["lon"], frame["lat"], index=frame.index)
    points[frame[["lon", "lat"]].isna().any(axis=1) | (frame[["lon", "lat"]] == 0).all(axis=1)] = None
    if points.isna().all() and role.place_optional:
        return None, ""
    if points.isna().all():
        raise InputError("datasets.nothing_placed")
    named = {header_datum(columns[key]) for key in ("lon", "lat")} - {None}
    # CGCS2000 is also the name of many projections, so among plain datums the user's choice stands.
    systems = {system if system in SHIFTED else "plain" for system in named | {crs} if system}
    if len(systems) > 1:
        raise InputError("datasets.crs_conflict", headers=[columns["lon"], columns["lat"]], crs=crs or "—")
    return points, crs or next(iter(named), None) or settle_crs(points, load_roads)


def _place(
    frame: pd.DataFrame, role: Role, geometry: gpd.GeoSeries
) -> tuple[gpd.GeoDataFrame, list[Message]]:
    geometry, notices = tidy(geometry, role.dimensions)
    placeless = geometry.isna()
    if placeless.all():
        raise InputError("datasets.nothing_placed")
    if placeless.any():
        notices.append(
            message("datasets.unplaced", count=placeless.sum(), rows=some(frame.index[placeless], 50))
        )
    placed = gpd.GeoDataFrame(frame, geometry=geometry)
    return placed if role.place_optional else placed[~placeless], notices
