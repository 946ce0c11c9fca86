"""The POIs that counted in a run, kept so that a works' page can show those around it."""

from pathlib import Path

import geopandas as gpd
import pandas as pd

from ml.geo.projection import WGS84

FILE = "facilities.parquet"


def save_facilities(pois: gpd.GeoDataFrame, folder: Path) -> None:
    counted = pois.dropna(subset="location")
    centres = counted.representative_point().to_crs(WGS84)
    table = pd.DataFrame({"location": counted["location"], "lon": centres.x, "lat": centres.y})
    # In order of latitude, so that a reader skips most of the file.
    table.sort_values("lat").to_parquet(folder / FILE, index=False, row_group_size=10_000)


def facilities_within(folder: Path, bounds: tuple[float, ...]) -> gpd.GeoDataFrame:
    west, south, east, north = bounds
    box = [("lat", ">=", south), ("lat", "<=", north), ("lon", ">=", west), ("lon", "<=", east)]
    exists = (folder / FILE).exists()
    table = (
        pd.read_parquet(folder / FILE, filters=box)
        if exists
        else pd.DataFrame(columns=["location", "lon", "lat"])
    )
    return gpd.GeoDataFrame(table, geometry=gpd.points_from_xy(table["lon"], table["lat"]), crs=WGS84)
