"""What each study says of each district or block. Where it says nothing the value is NaN, never zero."""

from functools import lru_cache
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from ml.geo.projection import WGS84
from ml.messages import InputError
from planning.datasets.models import Dataset, current_districts, newest
from planning.projects.models import Project
from planning.renewal.run import DOUBTFUL_M2
from planning.runs.columns import shapes_of, values_of
from planning.runs.models import Run
from planning.runs.services import current_runs

PARTS = ("streets", "density", "renewal")
FEWEST_POINTS = 3
LEAST_COVERED = 0.5
EQUAL_AREA = "EPSG:6933"


def gather_parts(project: Project, unit: str) -> tuple[gpd.GeoDataFrame, dict[str, Run]]:
    """The `districts` or `blocks` with their `name` and a column for each part, and the runs behind those."""
    runs = {name: run for name, run in current_runs(project).items() if name in PARTS}
    districts = newest(project.datasets.current(), "districts") if unit == "districts" else None
    if not districts and (unit == "districts" or "density" not in runs):
        raise InputError(f"priorities.no_{unit}")
    folders = (project.folder, *(run.job.folder for run in runs.values()))
    return _gather(folders, project, districts, tuple(runs.values())).copy(), runs


@lru_cache(8)
def _gather(
    folders: tuple[Path, ...], project: Project, districts: Dataset | None, runs: tuple[Run, ...]
) -> gpd.GeoDataFrame:
    by_study = {run.study: run for run in runs}
    if districts:
        places = gpd.GeoDataFrame(current_districts(project)).reset_index(names="row")
    else:
        places = _layer(by_study["density"], "blocks", "block_id").rename(columns={"block_id": "name"})
    measures = {"streets": _street_score, "density": _shortfall_km, "renewal": _reusable_m2}
    for part, measure in measures.items():
        places[part] = measure(by_study[part], places) if part in by_study else np.nan
    return places


def _layer(run: Run, table: str, *keys: str) -> gpd.GeoDataFrame:
    columns = {key: values_of(run, table, key) for key in keys}
    return gpd.GeoDataFrame(columns, geometry=shapes_of(run, table), crs=WGS84).dropna(subset="geometry")


def _by_place(layer: gpd.GeoDataFrame, places: gpd.GeoDataFrame) -> pd.DataFrame:
    """Each row under the places that hold its middle."""
    place, row = shapely.STRtree(layer.representative_point().to_numpy()).query(places.geometry, "intersects")
    return pd.DataFrame(layer.iloc[row]).set_axis(places.index[place])


def _street_score(run: Run, places: gpd.GeoDataFrame) -> pd.Series:
    if not run.bounds("points"):
        return pd.Series(dtype=float)
    scores = _by_place(_layer(run, "points", "score"), places)["score"].groupby(level=0)
    return scores.mean().where(scores.count() >= FEWEST_POINTS)


def _shortfall_km(run: Run, places: gpd.GeoDataFrame) -> pd.Series:
    """A block's shortfall is shared by area."""
    blocks = _layer(run, "blocks", "forecast_shortfall_km").dropna().to_crs(EQUAL_AREA)
    areas = places.geometry.to_crs(EQUAL_AREA).make_valid().to_numpy()
    place, block = blocks.sindex.query(areas, "intersects")
    shapes = blocks.geometry.make_valid().to_numpy()[block]
    shared = shapely.area(shapely.intersection(areas[place], shapes))
    km = blocks["forecast_shortfall_km"].to_numpy()[block] * shared / shapely.area(shapes)
    covered, total = (np.bincount(place, own, len(places)) for own in (shared, km))
    return pd.Series(total.round(6), places.index).where(covered >= LEAST_COVERED * shapely.area(areas))


def _reusable_m2(run: Run, places: gpd.GeoDataFrame) -> pd.Series:
    """A list of works is patchy, so zero takes works that are there and can all be ruled out."""
    rows = _layer(run, "works", "key", "outcome", "area_m2")
    rows["fits"] = ~rows["outcome"].isin(["provisional", "none", "hold"])
    rows["out"] = rows["outcome"].isin(["none", "hold"])
    # A works with no category has a row for each, and its area counts once.
    works = rows.groupby("key").agg({"fits": "any", "out": "all", "area_m2": "first", "geometry": "first"})
    works["m2"] = works["area_m2"].where(works["fits"] & (works["area_m2"] <= DOUBTFUL_M2))
    inside = _by_place(gpd.GeoDataFrame(works), places).groupby(level=0)
    return inside["m2"].sum(min_count=1).mask(inside["out"].all(), 0)
