"""A generated town of 600 m blocks, in which a block has one east-west road for each built strip."""

import geopandas as gpd
import numpy as np
import pytest
import rasterio
import shapely
from affine import Affine

from tests.studies import add, notices, refused, run_study, table

WEST, NORTH, SIDE, BLOCK_M = 500_000, 3_400_000, 9, 600
STRIPS = np.random.default_rng(0).integers(0, 6, (SIDE, SIDE))


@pytest.fixture
def town(project, tmp_path):
    def add_layer(role, shapes, year=None):
        gpd.GeoDataFrame(geometry=shapes, crs=32650).to_file(tmp_path / f"{role}.gpkg")
        add(project, role, tmp_path / f"{role}.gpkg", year=year)

    def add_year(year, strips, *, roads=True, west=WEST):
        built = np.arange(5)[None, :, None] < strips[:, None, :]
        cells = 1 + built.reshape(SIDE * 5, SIDE).repeat(4, axis=0).repeat(20, axis=1).astype("uint8")
        grid = {"crs": 32650, "transform": Affine(30, 0, west, 0, -30, NORTH), "height": 180, "width": 180}
        with rasterio.open(
            tmp_path / "cover.tif", "w", driver="GTiff", count=1, dtype="uint8", **grid
        ) as raster:
            raster.write(cells, 1)
        add(project, "landcover", tmp_path / "cover.tif", year=year)
        starts = [(WEST + BLOCK_M * c, NORTH - BLOCK_M * r - 120 * s - 50) for r, s, c in np.argwhere(built)]
        if roads:
            add_layer("roads", [shapely.LineString([(x, y), (x + BLOCK_M, y)]) for x, y in starts], year)

    add_layer("boundary", [shapely.box(WEST, NORTH - SIDE * BLOCK_M, WEST + SIDE * BLOCK_M, NORTH)])
    return add_year


def run(project, **parameters):
    return run_study(project, "density", **{"built_classes": 2, "block_m": BLOCK_M, **parameters})


def test_density_shortfall_and_a_forecast_that_moves_only_where_the_plan_builds(project, town):
    plan = STRIPS.copy()
    plan[0] = 5
    town(2020, STRIPS)
    town(2030, plan, roads=False)
    result = run(project, target=10)
    blocks, strips = table(result, "blocks"), STRIPS.ravel()
    assert blocks["observed"].tolist() == pytest.approx(strips * 0.6 / 0.36, abs=0.01)
    assert blocks["shortfall_km"].tolist() == pytest.approx(strips * (10 * 0.072 - 0.6), abs=0.01)
    assert blocks["forecast"][:SIDE].tolist() == pytest.approx([5 * 0.6 / 0.36] * SIDE, abs=0.3)
    assert blocks["forecast"][SIDE:].tolist() == blocks["observed"][SIDE:].tolist()
    assert "not its growth" in notices(result)


def test_roads_of_two_dates_backtest_growth(project, town):
    town(2010, np.maximum(0, STRIPS - 1))
    town(2020, STRIPS)
    growth = run(project).summary["growth"]
    assert growth["no_change_mae"] == pytest.approx((STRIPS > 0).mean() * 0.6 / 0.36, abs=0.01)
    assert growth["mae"] < growth["no_change_mae"] / 3


def test_a_network_that_is_cut_short_is_labelled_and_not_used(project, town):
    town(2020, STRIPS)
    result = run(project, model="convlstm", max_epochs=1)
    assert result.summary["metrics"]["convlstm"]["finished"] is False
    assert result.summary["model"] != "convlstm"
    assert "unfinished" in notices(result)


@pytest.mark.parametrize(
    ("parameters", "west", "phrase"),
    [
        ({"built_classes": ""}, WEST, "codes of built-up land"),
        ({"built_classes": 7}, WEST, "no class 7"),
        ({"block_m": 2700}, WEST, "Only 4 blocks"),
        ({"forecast_year": 2000}, WEST, "before the roads"),
        ({}, WEST + 90_000, "does not overlap"),
    ],
)
def test_what_cannot_be_right_is_refused(project, town, parameters, west, phrase):
    town(2020, STRIPS, west=west)
    with refused(phrase):
        run(project, **parameters)
