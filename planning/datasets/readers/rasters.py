"""GeoTIFFs, read by window so that a national raster costs no more than the city in it."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import rasterio
from pyproj import CRS, Transformer
from rasterio.errors import RasterioError
from rasterio.windows import Window

from ml.geo.china import SHIFTED
from ml.geo.projection import WGS84
from ml.geo.raster import Raster
from ml.messages import InputError
from planning.datasets.readers import limits

SUFFIXES = (".tif", ".tiff")
Bounds = tuple[float, float, float, float]


@contextmanager
def _open(path: Path, declared: str) -> Iterator[tuple[rasterio.DatasetReader, CRS]]:
    if declared in SHIFTED:
        raise InputError("datasets.raster_shifted")
    try:
        # One driver keeps out VRTs; no overviews keeps out a TIFF that names another file as its overview.
        with (
            warnings.catch_warnings(action="ignore"),
            rasterio.open(path, driver="GTiff", OVERVIEW_LEVEL="NONE") as raster,
        ):
            if raster.count != 1:
                raise InputError("datasets.raster_bands", bands=raster.count)
            if raster.transform.is_identity:
                raise InputError("datasets.raster_unplaced")
            crs = CRS(declared or raster.crs) if declared or raster.crs else None
            if crs is None or not (crs.is_geographic or crs.is_projected):
                raise InputError("datasets.crs_missing")
            yield raster, crs
    except RasterioError as error:
        raise InputError("datasets.raster_damaged") from error


def check_raster(path: Path, declared: str) -> str:
    """Refuse what is no placed, one-band GeoTIFF, and name its coordinate system."""
    with _open(path, declared) as (_, crs):
        return declared or crs.name


def read_window(path: Path, declared: str, bounds: Bounds) -> Raster:
    """The cells over `bounds`, in WGS84, and a margin. Classes and people are never negative: that is nodata."""
    with _open(path, declared) as (raster, crs):
        west, south, east, north = Transformer.from_crs(WGS84, crs, always_xy=True).transform_bounds(*bounds)
        corners = np.array([[west, west, east, east], [south, north, south, north], [1, 1, 1, 1]])
        if not np.isfinite(corners).all():
            raise InputError("datasets.raster_elsewhere")
        column, row, _ = np.reshape(~raster.transform, (3, 3)) @ corners
        left, top = max(0, int(column.min()) - 2), max(0, int(row.min()) - 2)
        right, bottom = min(raster.width, int(column.max()) + 3), min(raster.height, int(row.max()) + 3)
        if right <= left or bottom <= top:
            raise InputError("datasets.raster_elsewhere")
        if (right - left) * (bottom - top) > limits.WINDOW_PIXELS:
            raise InputError("datasets.too_many_pixels", most=limits.WINDOW_PIXELS)
        window = Window(left, top, right - left, bottom - top)
        band = raster.read(1, window=window, masked=True)
        values = band.astype("float32").filled(np.nan)
        if raster.nodata is None and band.dtype.kind in "ui":
            values[band.data == np.iinfo(band.dtype).max] = np.nan  # The usual untagged fill.
        values[(values < 0) | (values > 1e30)] = np.nan
        return Raster(values, raster.window_transform(window), crs)
