"""The one place that chooses a metric projection."""

from collections.abc import Sequence

import geopandas as gpd
from pyproj import CRS

from ml.messages import InputError

WGS84 = "EPSG:4326"
# At this width UTM's scale error nears 1% at the edges.
WIDEST_DEGREES = 10


def local_crs(places: gpd.GeoSeries | gpd.GeoDataFrame) -> CRS:
    """The UTM zone at the middle of `places`."""
    places = places.to_crs(WGS84)
    west, _, east, _ = places.total_bounds
    if east - west > WIDEST_DEGREES:
        raise InputError("runs.too_wide", west=round(west, 2), east=round(east, 2), most=WIDEST_DEGREES)
    return places.estimate_utm_crs()


def enclose(boxes: Sequence[Sequence[float]]) -> tuple[float, ...]:
    """The box around boxes of west, south, east and north; empty if there are none."""
    return tuple(
        pick(side) for pick, side in zip((min, min, max, max), zip(*boxes, strict=True), strict=False)
    )
