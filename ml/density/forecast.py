"""From a validated model to the forecast, the shortfall and the growth backtest."""

from collections.abc import Callable

import geopandas as gpd
import numpy as np
import pandas as pd

from ml.density.comparison import Choice, Sample
from ml.density.fusion import City
from ml.density.models import make_model
from ml.validation import Band, predict_held_out


def modelled_change(
    city: City, predict: Callable[[int, np.ndarray], np.ndarray], blocks: np.ndarray, start: int, end: int
) -> np.ndarray:
    """The change in density from `start` to `end`: none where nothing changes, and no loss without clearing."""
    before, after = (city.landcover.at(year)[blocks] for year in (start, end))
    same_people = np.isclose(city.persons(start), city.persons(end), equal_nan=True)[blocks]
    unchanged = (before == after).all(axis=(1, 2)) & same_people
    built_before, built_after = (
        city.landcover.is_built(classes).sum(axis=(1, 2)) for classes in (before, after)
    )
    change = np.where(unchanged, 0, predict(end, blocks) - predict(start, blocks))
    return np.where(built_after < built_before, change, np.maximum(0, change))


def forecast_blocks(
    city: City,
    sample: Sample,
    choice: Choice,
    road_km: np.ndarray,
    planned_km: np.ndarray,
    *,
    roads_year: int,
    forecast_year: int,
    target_km_per_km2: float,
) -> gpd.GeoDataFrame:
    """A row for each block inside the boundary. One with too little land cover is measured but not forecast."""
    area = np.where(city.inside, city.area_km2, np.nan)
    observed = road_km.sum(axis=(1, 2)) / area
    known = np.flatnonzero(city.inside & (city.landcover_share >= 0.5))
    change, validated = np.full((2, len(area)), np.nan)
    change[known] = modelled_change(city, choice.predict, known, roads_year, forecast_year)
    validated[sample.blocks] = choice.validated
    forecast = np.maximum(0, observed + change)
    low, high = Band.from_errors(observed[sample.blocks], choice.validated).around(forecast)
    # Roads do not vanish, so what is there today bounds the interval too.
    low = np.maximum(low, np.minimum(observed, forecast))

    def on_built(year: int) -> tuple[np.ndarray, ...]:
        built = city.landcover.is_built(city.landcover.at(year))
        km2 = np.where(
            np.isnan(change), np.nan, np.minimum(area, built.sum(axis=(1, 2)) * city.grid.cell_km2)
        )
        return km2, (road_km * built).sum(axis=(1, 2)), (planned_km * built).sum(axis=(1, 2))

    # Today's built land is the last that was seen, not one carried forward on a trend.
    built_km2, today_km, _ = on_built(sample.years[-1])
    future_km2, existing_km, future_planned_km = on_built(forecast_year)
    # Planned roads are part of the growth that the model expects, so the two are not added.
    added_km = np.maximum(change * area, future_planned_km)
    row, column = city.grid.addresses()
    blocks = gpd.GeoDataFrame(
        {
            "block_id": [f"r{r + 1}c{c + 1}" for r, c in zip(row, column, strict=True)],
            "area_km2": area,
            "population": city.persons(sample.years[-1]),
            "observed": observed,
            "validated": validated,
            "forecast": forecast,
            "low": low,
            "high": high,
            "built_km2": built_km2,
            "shortfall_km": np.maximum(0, target_km_per_km2 * built_km2 - today_km),
            "forecast_shortfall_km": np.maximum(0, target_km_per_km2 * future_km2 - existing_km - added_km),
            "change": forecast - observed,
        },
        geometry=city.shapes,
        crs=city.grid.crs,
    )
    return blocks[city.inside]


def backtest_growth(
    city: City, densities: dict[int, np.ndarray], *, model: str, seed: int
) -> dict[str, float]:
    """Forecast the last roads from the first, on held-out blocks, beside a forecast of no change."""
    start, end = min(densities), max(densities)
    sample = Sample.of(city, start, seed)
    first, last = densities[start][sample.blocks], densities[end][sample.blocks]
    features = city.features(sample.years[-1])[sample.blocks]

    def change(train: np.ndarray, test: np.ndarray) -> np.ndarray:
        fitted = make_model(model, seed).fit(features[train], first[train])
        return modelled_change(
            city,
            lambda year, blocks: fitted.predict(city.features(year)[blocks]),
            sample.blocks[test],
            start,
            end,
        )

    forecast = first + predict_held_out(change, sample.split(sample.rows), len(first))
    return {
        "start": start,
        "end": end,
        "mae": float(np.abs(forecast - last).mean()),
        "no_change_mae": float(np.abs(first - last).mean()),
    }


def sum_by_district(blocks: gpd.GeoDataFrame, districts: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    """Each block is shared among districts by area. A district that no block reaches is unknown."""
    districts = districts.to_crs(blocks.crs).reset_index(drop=True)
    district, block = blocks.sindex.query(districts.geometry, predicate="intersects")
    parts = blocks.iloc[block].reset_index(drop=True)
    km2 = parts.intersection(districts.geometry.iloc[district], align=False).area / 1e6

    def total(values: pd.Series) -> pd.Series:
        return values[km2 > 1e-6].groupby(pd.Series(district)).sum(min_count=1)

    table = districts[["name", "geometry"]].assign(area_km2=total(km2))
    for column in ("population", "built_km2", "shortfall_km", "forecast_shortfall_km"):
        table[column] = total(parts[column] * km2 / parts["area_km2"])
    table["observed"] = total(parts["observed"] * km2) / table["area_km2"]
    # A block with no forecast keeps its density here, so that the two columns cover the same land.
    change = total(parts["change"] * km2) / table["area_km2"]
    return table.assign(forecast=table["observed"] + change)
