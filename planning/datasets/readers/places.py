"""Puts geometry where it belongs, in WGS84, and refuses to guess a coordinate system."""

import re

import geopandas as gpd
import numpy as np
import shapely
from pyproj import CRS
from pyproj.exceptions import CRSError

from ml.geo.china import SHIFTED, unshift
from ml.geo.projection import WGS84
from ml.messages import InputError, Message, message, some

ZONE_MARGIN_DEGREES = 4
LOCAL = "local"


def parse_crs(text: str) -> str:
    """`EPSG:n`, `gcj02`, `bd09` or `local`. Nothing else reaches PROJ, which would also take paths and URLs."""
    plain = re.sub(r"[\s:_-]", "", text.lower())
    if plain in (*SHIFTED, LOCAL):
        return plain
    code = re.fullmatch(r"(?:epsg)?(\d{4,6})", {"wgs84": "4326", "cgcs2000": "4490"}.get(plain, plain))
    try:
        if code and ((crs := CRS.from_epsg(code[1])).is_geographic or crs.is_projected):
            return f"EPSG:{code[1]}"
    except CRSError:
        pass
    raise InputError("datasets.crs_unknown", crs=text[:80])


def name_crs(system: str) -> str:
    """An EPSG code, `gcj02` or `bd09` as it is, and WKT by its name."""
    return CRS(system).name if "[" in system else system


def _fits(xy: np.ndarray, crs: CRS) -> np.ndarray:
    """Which coordinates are possible in `crs`."""
    places = gpd.GeoSeries.from_xy(xy[:, 0], xy[:, 1], crs=crs).to_crs(WGS84)
    lon, lat = places.x.to_numpy(), places.y.to_numpy()
    fits = (np.abs(lon) <= 180) & (np.abs(lat) <= 90)
    if crs.is_projected:
        fits &= (np.abs(xy) > 180).any()  # Degrees, declared as metres.
        if (area := crs.area_of_use) and area.west < area.east:
            margin = ZONE_MARGIN_DEGREES
            fits &= (area.west - margin <= lon) & (lon <= area.east + margin)
            fits &= (area.south - margin <= lat) & (lat <= area.north + margin)
    return fits


def to_wgs84(geometry: gpd.GeoSeries, declared: str) -> gpd.GeoSeries:
    """`declared` overrules the file's own coordinate system."""
    if not declared and (
        geometry.crs is None or not (geometry.crs.is_geographic or geometry.crs.is_projected)
    ):
        raise InputError("datasets.crs_missing")
    crs = CRS(WGS84 if declared in SHIFTED else declared or geometry.crs)
    geometry = geometry.set_crs(crs, allow_override=True)
    corners = geometry.bounds.dropna()
    xy = corners[["minx", "miny"]].to_numpy()
    if not (fits := _fits(xy, crs)).all():
        if _fits(xy[:, ::-1], crs).all():
            raise InputError("datasets.axes_swapped")
        at = np.argmin(fits)
        raise InputError(
            "datasets.outside_crs", row=corners.index[at], x=xy[at, 0], y=xy[at, 1], crs=crs.name
        )
    if declared in SHIFTED:
        moved = shapely.transform(geometry.values, lambda lon_lat: unshift(lon_lat, declared))
        return gpd.GeoSeries(moved, index=geometry.index, crs=WGS84)
    return geometry.to_crs(WGS84)


def swap_axes(geometry: gpd.GeoSeries) -> gpd.GeoSeries:
    return geometry.transform(lambda xy: xy[:, ::-1])


def tidy(geometry: gpd.GeoSeries, dimensions: tuple[int, ...]) -> tuple[gpd.GeoSeries, list[Message]]:
    """Flat, valid geometry of the wanted dimensions; None for a row that has none."""
    shapes = shapely.force_2d(geometry.to_numpy())
    if dimensions == (2,):  # CAD draws an area as a closed line.
        closed = shapely.is_closed(shapes) & (shapely.get_type_id(shapes) == shapely.GeometryType.LINESTRING)
        closed &= shapely.get_num_points(shapes) > 3
        shapes[closed] = [shapely.Polygon(line) for line in shapes[closed]]
    broken = ~shapely.is_valid(shapes) & ~shapely.is_missing(shapes)
    shapes[broken] = shapely.make_valid(shapes[broken], method="structure", keep_collapsed=False)
    for at in np.flatnonzero(shapely.get_type_id(shapes) == shapely.GeometryType.GEOMETRYCOLLECTION):
        parts = shapely.get_parts(shapes[at])
        shapes[at] = shapely.union_all(parts[np.isin(shapely.get_dimensions(parts), dimensions)])
    shapes[shapely.is_empty(shapes) | ~np.isin(shapely.get_dimensions(shapes), dimensions)] = None
    notices = []
    if broken.any():
        notices.append(message("datasets.repaired", count=broken.sum(), rows=some(geometry.index[broken])))
    return gpd.GeoSeries(shapes, index=geometry.index, crs=geometry.crs), notices
