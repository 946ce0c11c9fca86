import geopandas as gpd
import numpy as np
import pytest
import shapely
from affine import Affine
from pyproj import CRS

from ml.density.grid import Grid
from ml.density.population import Population
from ml.geo.raster import Raster, blank_overlaps

UTM = CRS(32650)
GRID = Grid(UTM, 500_000, 3_404_000, 2000, 2, 2)
BOUNDARY, INSIDE = shapely.box(*GRID.bounds), np.ones(GRID.shape)


def by_block(sources, year=2020, per_km2=False):
    return (
        Population.fuse(sources, GRID, BOUNDARY, INSIDE, per_km2=per_km2).at(year).sum(axis=(1, 2)).tolist()
    )


def census(persons, west=500_000):
    square = shapely.box(west, 3_400_000, west + 4000, 3_404_000)
    return gpd.GeoDataFrame({"population": [persons]}, geometry=[square], crs=UTM).to_crs(4326)


def test_a_polygon_half_outside_leaves_half_its_people_there():
    population = Population.fuse({2020: census(1000, west=502_000)}, GRID, BOUNDARY, INSIDE, per_km2=False)
    assert population.at(2020).sum(axis=(1, 2)).tolist() == pytest.approx([0, 250, 0, 250], abs=0.1)
    assert population.totals[2020] == pytest.approx(
        {"source": 1000, "before": 500, "inside": 500, "outside": 500}, abs=0.1
    )


@pytest.mark.parametrize("pixel_degrees", [0.0001, 0.001, 0.008])
def test_a_raster_in_degrees_keeps_its_total_at_any_resolution(pixel_degrees):
    side = round(0.024 / pixel_degrees)
    counts = np.random.default_rng(0).random((side, side), "float32")
    raster = Raster(counts, Affine(pixel_degrees, 0, 117.005, 0, -pixel_degrees, 30.765), CRS(4326))
    assert sum(by_block({2020: [raster]})) == pytest.approx(counts.sum(), rel=1e-4)


def test_density_is_multiplied_by_area():
    assert by_block({2020: census(100)}, per_km2=True) == pytest.approx([400] * 4, rel=0.002)


@pytest.mark.parametrize(("year", "persons"), [(2000, 100), (2015, 150), (2030, 300)])
def test_years_are_held_interpolated_and_extended(year, persons):
    assert by_block({2010: census(400), 2020: census(800)}, year) == pytest.approx([persons] * 4, rel=1e-3)


def test_tiles_that_overlap_count_nobody_twice_and_the_total_before_is_the_files_own():
    def tile(west):
        return Raster(np.ones((40, 30), "float32"), Affine(100, 0, west, 0, -100, 3_404_000), UTM)

    tiles = blank_overlaps([tile(499_450), tile(501_450)])
    totals = Population.fuse({2020: tiles}, GRID, BOUNDARY, INSIDE, per_km2=False).totals[2020]
    assert totals == pytest.approx(
        {"source": 2000, "before": 1600, "inside": 1600, "outside": 400}, rel=0.005
    )
