"""Vector tiles: one MBTiles file a layer, written once by the job that made the layer."""

import sqlite3
import warnings
from contextlib import closing
from pathlib import Path

import geopandas as gpd

from planning.datasets.readers.gdal import pyogrio

MIN_ZOOM, MAX_ZOOM = 4, 14


def write_tiles(layer: gpd.GeoDataFrame, folder: Path, name: str) -> None:
    # GDAL's default limits would drop features from a full tile without a word.
    options = {"MINZOOM": MIN_ZOOM, "MAXZOOM": MAX_ZOOM, "MAX_SIZE": 50_000_000, "MAX_FEATURES": 5_000_000}
    with warnings.catch_warnings(action="ignore"):
        pyogrio.write_dataframe(
            layer.to_crs(3857),
            folder / f"{name}.mbtiles",
            layer=name,
            driver="MBTiles",
            dataset_options=options,
        )


def read_tile(folder: Path, name: str, zoom: int, x: int, y: int) -> bytes | None:
    """The gzipped tile, or None where it is empty."""
    path = folder / f"{name}.mbtiles"
    if not path.exists() or zoom > MAX_ZOOM or max(x, y) >= 2**zoom:
        return None
    with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as tiles:
        query = "SELECT tile_data FROM tiles WHERE zoom_level = ? AND tile_column = ? AND tile_row = ?"
        found = tiles.execute(
            query, (zoom, x, 2**zoom - 1 - y)
        ).fetchone()  # MBTiles counts rows from the south.
    return found[0] if found else None
