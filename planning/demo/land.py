"""Land cover and population that grow outward from the real roads."""

from pathlib import Path

import geopandas as gpd
import numpy as np
import rasterio
from affine import Affine
from rasterio.features import rasterize
from scipy.ndimage import gaussian_filter

CELL_M, MARGIN_M = 10, 200
OPEN, BUILT, WATER = 1, 2, 3
BUILT_FROM = {2010: 0.085, 2015: 0.07, 2020: 0.055}


def write_land(
    folder: Path, roads: gpd.GeoDataFrame, random: np.random.Generator
) -> dict[tuple[str, int | None], Path]:
    west, south, east, north = roads.total_bounds + MARGIN_M * np.array([-1, -1, 1, 1])
    shape = int((north - south) / CELL_M), int((east - west) / CELL_M)
    transform = Affine(CELL_M, 0, west, 0, -CELL_M, north)
    streets = rasterize(
        roads.geometry[~roads["highway"].isin(["service", "pedestrian"])], shape, transform=transform
    )
    pull = gaussian_filter(streets.astype(float), 3) + gaussian_filter(random.normal(0, 0.15, shape), 3)
    pond = gaussian_filter(random.normal(0, 1, shape), 8) > 0.05

    def write(name: str, values: np.ndarray) -> Path:
        grid = {"height": shape[0], "width": shape[1], "crs": roads.crs, "transform": transform}
        with rasterio.open(folder / name, "w", driver="GTiff", count=1, dtype=values.dtype, **grid) as raster:
            raster.write(values, 1)
        return folder / name

    files: dict[tuple[str, int | None], Path] = {}
    for year, least in BUILT_FROM.items():
        cover = np.where(pull > least, BUILT, np.where(pond & (pull < 0.02), WATER, OPEN)).astype("uint8")
        files["landcover", year] = write(f"landcover_{year}.tif", cover)
        people = np.where(cover == BUILT, 8 * pull * (1 + (year - 2010) / 100), 0).astype("float32")
        files["population", year] = write(f"population_{year}.tif", people)
    return files
