"""GeoTIFFs, read by window so that a national raster costs no more than the city in it."""

import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import rasterio
import shapely
from pyproj import CRS, Transformer
from rasterio.errors import RasterioError
from rasterio.windows import Window

from ml.geo.china import SHIFTED
from ml.geo.projection import WGS84
from ml.geo.raster import Raster, blank_overlaps
from ml.messages import InputError
from planning.datasets.readers import limits
from planning.datasets.readers.archives import list_members, open_zip, unpack
from planning.datasets.readers.source import Source

TIFFS = (".tif", ".tiff")
SUFFIXES = (*TIFFS, ".zip")
Bounds = tuple[float, float, float, float]


@contextmanager
def _open(path: Path) -> Iterator[rasterio.DatasetReader]:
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
            yield raster
    except RasterioError as error:
        raise InputError("datasets.raster_damaged") from error


def _crs(raster: rasterio.DatasetReader, declared: str) -> CRS:
    if declared in SHIFTED:
        raise InputError("datasets.raster_shifted")
    crs = CRS(declared or raster.crs) if declared or raster.crs else None
    if crs is None or not (crs.is_geographic or crs.is_projected):
        raise InputError("datasets.crs_missing")
    return crs


def list_tiles(path: Path) -> list[str]:
    """The GeoTIFFs in a zip."""
    with open_zip(path) as archive:
        return [name for name in list_members(archive) if name.lower().endswith(TIFFS)]


def _tiles(path: Path) -> Iterator[Path]:
    """The file itself, or each GeoTIFF of a zip in turn."""
    if path.suffix != ".zip":
        yield path
        return
    if not (names := list_tiles(path)):
        raise InputError("datasets.raster_damaged")
    with open_zip(path) as archive, tempfile.TemporaryDirectory() as scratch:
        members, tile = list_members(archive), Path(scratch, "tile.tif")
        for name in names:
            unpack(archive, members[name], tile)
            yield tile


def check_raster(path: Path, declared: str) -> str:
    """Refuse what is no placed, one-band GeoTIFF, and give its coordinate system."""
    for tile in _tiles(path):
        with _open(tile) as raster:
            crs = _crs(raster, declared)
    return declared or crs.to_wkt()


def outline_tiles(path: Path) -> Source:
    """A row and a footprint for each tile, in the coordinates of the first."""
    rows, outlines = [], []
    for tile in _tiles(path):
        with _open(tile) as raster:
            rows.append([raster.width, raster.height, f"{raster.res[0]:g}", raster.dtypes[0], raster.nodata])
            outlines.append(gpd.GeoSeries([shapely.box(*raster.bounds)], crs=raster.crs))
    crs = outlines[0].crs
    shapes = [(own.to_crs(crs) if own.crs and crs else own)[0] for own in outlines]
    cells = pd.DataFrame(rows, columns=["width", "height", "pixel", "type", "nodata"]).astype("str")
    return Source(cells, geometry=gpd.GeoSeries(shapes, crs=crs))


def read_window(path: Path, declared: str, bounds: Bounds) -> list[Raster]:
    """Of each tile, the cells over `bounds`, in WGS84, and a margin."""
    tiles: list[Raster] = []
    for tile in _tiles(path):
        room = limits.WINDOW_PIXELS - sum(own.values.size for own in tiles)
        tiles += filter(None, [_read_tile(tile, declared, bounds, room)])
    if not tiles:
        raise InputError("datasets.raster_elsewhere")
    return blank_overlaps(tiles)


def _read_tile(path: Path, declared: str, bounds: Bounds, most_pixels: int) -> Raster | None:
    """Classes and people are never negative: that is nodata."""
    with _open(path) as raster:
        crs = _crs(raster, declared)
        west, south, east, north = Transformer.from_crs(WGS84, crs, always_xy=True).transform_bounds(*bounds)
        corners = np.array([[west, west, east, east], [south, north, south, north], [1, 1, 1, 1]])
        if not np.isfinite(corners).all():
            return None
        column, row, _ = np.reshape(~raster.transform, (3, 3)) @ corners
        left, top = max(0, int(column.min()) - 2), max(0, int(row.min()) - 2)
        right, bottom = min(raster.width, int(column.max()) + 3), min(raster.height, int(row.max()) + 3)
        if right <= left or bottom <= top:
            return None
        if (right - left) * (bottom - top) > most_pixels:
            raise InputError("datasets.too_many_pixels", most=limits.WINDOW_PIXELS)
        window = Window(left, top, right - left, bottom - top)
        band = raster.read(1, window=window, masked=True)
        values = band.astype("float32").filled(np.nan)
        if raster.nodata is None and band.dtype.kind in "ui":
            values[band.data == np.iinfo(band.dtype).max] = np.nan  # The usual untagged fill.
        values[(values < 0) | (values > 1e30)] = np.nan
        return Raster(values, raster.window_transform(window), crs)
