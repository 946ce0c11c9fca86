"""A run of the density study: loads the layers, and says what the method had to assume."""

from itertools import pairwise
from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import rasterio
import shapely
from affine import Affine

from ml.density.comparison import Choice, Sample, compare_models
from ml.density.forecast import backtest_growth, forecast_blocks, sum_by_district
from ml.density.fusion import City
from ml.density.grid import Grid
from ml.density.landcover import legends
from ml.density.models import MODELS, measure_density_errors
from ml.density.roads import DRIVABLE, road_hull, road_km_by_cell
from ml.geo.projection import WGS84, local_crs
from ml.geo.roads import select_roads
from ml.messages import InputError, Message, Progress, message, part_of
from planning.datasets.importing import blaming
from planning.datasets.models import Dataset
from planning.datasets.readers.rasters import SUFFIXES, read_window
from planning.runs.interface import Outcome, RunInputs


def run(inputs: RunInputs, progress: Progress) -> Outcome:
    settings = inputs.parameters
    dated = inputs.by_year("roads")
    if not dated:
        raise InputError("density.roads_undated")
    roads_year = max(dated)
    forecast_year = settings["forecast_year"] or roads_year + 10
    if forecast_year < roads_year:
        raise InputError("density.forecast_in_past", year=forecast_year, roads_year=roads_year)

    progress(0, message("density.fusing"))
    outline = inputs.frame("boundary")
    crs = local_crs(dated[roads_year].frame() if outline is None else outline)
    notices = []
    if (latest := inputs.dataset("roads")) and latest.year is None:
        notices.append(message("density.newer_roads_undated", file=latest.name, year=roads_year))
    roads = {}
    for year in sorted({min(dated), roads_year}):
        with blaming(dated[year]):
            lines = dated[year].frame().to_crs(crs)
            counted, selection = select_roads(lines, settings["road_classes"], drivable=DRIVABLE)
        roads[year] = lines[counted]
    notices += selection
    boundary = road_hull(lines) if outline is None else outline.to_crs(crs).make_valid().union_all()
    if outline is None:
        notices.append(message("density.hull"))
    if boundary.area == 0:
        raise InputError("density.roads_elsewhere", year=roads_year)
    grid = Grid.covering(boundary, crs, settings["block_m"])
    city = _fuse(inputs, grid, boundary)

    progress(0.15, message("density.measuring"))

    def measure(lines: gpd.GeoDataFrame) -> np.ndarray:
        return road_km_by_cell(lines, boundary, grid, merge_carriageways=settings["merge_carriageways"])

    road_km = {year: measure(lines) for year, lines in roads.items()}
    for year in (year for year, km in road_km.items() if not km.any()):
        raise InputError("density.roads_elsewhere", year=year)
    densities = {year: km.sum(axis=(1, 2)) / city.area_km2.clip(1e-9) for year, km in road_km.items()}
    planned_km = np.zeros_like(road_km[roads_year])
    if (planned := inputs.frame("planned_roads")) is not None:
        # By difference, so that a plan which redraws an existing road adds nothing.
        planned_km = measure(pd.concat([roads[roads_year], planned.to_crs(crs)])) - road_km[roads_year]

    sample = Sample.of(city, roads_year, settings["seed"])
    choice = compare_models(
        city,
        sample,
        densities[roads_year],
        model=settings["model"],
        most_epochs=settings["max_epochs"],
        seed=settings["seed"],
        progress=part_of(progress, 0.25, 0.95),
    )
    progress(0.95, message("density.forecasting"))
    blocks = forecast_blocks(
        city,
        sample,
        choice,
        road_km[roads_year],
        planned_km,
        roads_year=roads_year,
        forecast_year=forecast_year,
        target_km_per_km2=settings["target"],
    )
    _write_geotiff(blocks, grid, inputs.files / "forecast.tif")
    tables = {"blocks": blocks}
    if (districts := inputs.frame("districts")) is not None:
        tables["districts"] = sum_by_district(blocks, districts)

    figures: dict[str, Any] = {
        "model": choice.name,
        "accuracy": measure_density_errors(densities[roads_year][sample.blocks], choice.validated),
        "coverage": choice.coverage,
        "metrics": choice.metrics,
        "roads_year": roads_year,
        "forecast_year": forecast_year,
        "road_km": road_km[roads_year].sum(),
        "area_km2": blocks["area_km2"].sum(),
        "shortfall_km": blocks["shortfall_km"].sum(),
        "forecast_shortfall_km": blocks["forecast_shortfall_km"].sum(),
        "population": city.population.totals if city.population else {},
    }
    if len(densities) > 1:
        model = choice.name if choice.name in MODELS else "blend"
        figures["growth"] = backtest_growth(city, densities, model=model, seed=settings["seed"])
    return Outcome(
        tables, figures, _doubts(choice, figures) + _assumptions(city, blocks, roads_year) + notices
    )


def _fuse(inputs: RunInputs, grid: Grid, boundary: shapely.Geometry) -> City:
    extent = gpd.GeoSeries([shapely.box(*grid.bounds)], crs=grid.crs).segmentize(1000).to_crs(WGS84)

    def load(dataset: Dataset) -> Any:
        if dataset.original.suffix not in SUFFIXES:
            return dataset.frame()
        with blaming(dataset):
            return read_window(dataset.original, dataset.crs, tuple(extent.total_bounds))

    settings = inputs.parameters
    legend = legends().get(settings["legend"], {})
    return City.fuse(
        grid,
        boundary,
        {year: load(dataset) for year, dataset in inputs.by_year("landcover").items()},
        {year: load(dataset) for year, dataset in inputs.by_year("population").items()},
        built_classes=settings["built_classes"] or legend["built"],
        protected_classes=settings["protected_classes"] or legend.get("protected", []),
        legend_classes=legend.get("classes"),
        population_per_km2=settings["population_unit"] == "density",
    )


def _doubts(choice: Choice, figures: dict[str, Any]) -> list[Message]:
    notices = [
        message("density.unfinished", model=name)
        for name, errors in choice.metrics.items()
        if errors.get("finished") is False
    ]
    if choice.name == "constant" or figures["accuracy"]["mse"] >= choice.metrics["constant"]["mse"]:
        notices.append(message("runs.no_skill"))
    if growth := figures.get("growth"):
        return [*notices, message("density.growth_tested", **{key: round(v, 2) for key, v in growth.items()})]
    return [*notices, message("density.growth_untested")]


def _assumptions(city: City, blocks: gpd.GeoDataFrame, roads_year: int) -> list[Message]:
    cover = city.landcover
    if plans := [year for year in cover.maps if year > roads_year and len(cover.maps) > 1]:
        notices = [message("density.landcover_planned", years=plans)]
    else:
        notices = [message("density.landcover_trend" if len(cover.maps) > 1 else "density.landcover_held")]
    built_km2 = {
        year: cover.is_built(classes).sum() * city.grid.cell_km2 for year, classes in cover.maps.items()
    }
    notices += [
        message("density.built_shrinks", first=first, second=second)
        for first, second in pairwise(built_km2)
        if built_km2[second] < 0.95 * built_km2[first]
    ]
    if count := blocks["forecast"].isna().sum():
        notices.append(message("density.not_forecast", count=count))
    if city.population is None:
        return [*notices, message("density.population_absent")]
    years = list(city.population.people)
    if len(years) == 1:
        notices.append(message("density.population_held", year=years[0]))
    elif years[-1] > roads_year:
        notices.append(message("density.population_planned", year=years[-1]))
    else:
        notices.append(message("density.population_trend"))
    if count := blocks["population"].isna().sum():
        notices.append(message("density.population_unknown", count=count))
    return notices


def _write_geotiff(blocks: gpd.GeoDataFrame, grid: Grid, path: Path) -> None:
    forecast = blocks["forecast"].reindex(range(grid.rows * grid.columns)).to_numpy("float32")
    with rasterio.open(
        path,
        "w",
        driver="GTiff",
        height=grid.rows,
        width=grid.columns,
        count=1,
        dtype="float32",
        nodata=np.nan,
        crs=grid.crs,
        transform=Affine(grid.block_m, 0, grid.west, 0, -grid.block_m, grid.north),
    ) as raster:
        raster.write(forecast.reshape(grid.rows, grid.columns), 1)
        raster.units = ["km/km2"]
