"""Land cover, population and roads, fused into blocks."""

from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, lru_cache

import geopandas as gpd
import numpy as np
import shapely

from ml.density.grid import Grid, clip
from ml.density.landcover import UNKNOWN, LandCover
from ml.density.population import Census, Population
from ml.density.roads import road_km_by_cell
from ml.geo.coverage import covered_share
from ml.geo.raster import Raster
from ml.messages import InputError

SLIVER = 1e-3


@dataclass(frozen=True)
class State:
    """The city's cells in one year, as (block, side, side)."""

    classes: np.ndarray
    people: np.ndarray | None


@dataclass(frozen=True)
class City:
    """Arrays run over all of the grid's blocks, inside the boundary or not."""

    grid: Grid
    shapes: np.ndarray
    """Each block's part inside the boundary."""
    inside_share: np.ndarray
    """Of each cell."""
    landcover: LandCover
    population: Population | None
    road_km: dict[int, np.ndarray]
    """By year, in each cell."""
    plan: tuple[int, State] | None = None
    """A scenario, which stands in for its year."""

    @classmethod
    def fuse(
        cls,
        grid: Grid,
        boundary: shapely.Geometry,
        landcover: Mapping[int, list[Raster]],
        population: Mapping[int, Census],
        roads: Mapping[int, gpd.GeoDataFrame],
        *,
        merge_carriageways: bool,
        built_classes: list[int],
        protected_classes: list[int],
        legend_classes: list[int] | None,
        population_per_km2: bool,
    ) -> "City":
        with ThreadPoolExecutor(1) as pool:
            measuring = {
                year: pool.submit(
                    road_km_by_cell, lines, boundary, grid, merge_carriageways=merge_carriageways
                )
                for year, lines in roads.items()
            }
            inside_share = covered_share(boundary, grid.shape, grid.transform)
            cover = LandCover.fuse(
                landcover,
                grid,
                inside_share >= 0.5,
                built_classes=built_classes,
                protected_classes=protected_classes,
                legend_classes=legend_classes,
            )
            people = (
                Population.fuse(population, grid, boundary, inside_share, per_km2=population_per_km2)
                if population
                else None
            )
            shapes = clip(grid.squares(), boundary)
        road_km = {year: task.result() for year, task in measuring.items()}
        for year in (year for year, km in road_km.items() if not km.any()):
            raise InputError("density.roads_elsewhere", year=year)
        return cls(grid, shapes, grid.cut(inside_share), cover, people, road_km)

    @cached_property
    def area_km2(self) -> np.ndarray:
        return shapely.area(self.shapes) / 1e6

    @property
    def covered(self) -> np.ndarray:
        """The share of each block that is inside the boundary."""
        return self.area_km2 / (self.grid.block_m**2 / 1e6)

    @property
    def inside(self) -> np.ndarray:
        return self.covered > SLIVER

    @cached_property
    def landcover_share(self) -> np.ndarray:
        """Of each block's area inside the boundary, the share whose land cover is known."""
        known_km2 = (self.landcover.last != UNKNOWN).sum(axis=(1, 2)) * self.grid.cell_km2
        return known_km2 / np.maximum(self.area_km2, 1e-9)

    def density(self, year: int) -> np.ndarray:
        """In km/km² by block, for a year of the roads."""
        return self.road_km[year].sum(axis=(1, 2)) / np.where(self.inside, self.area_km2, np.nan)

    @cached_property
    def state(self) -> Callable[[int], State]:
        """By year. A forecast asks again and again for the two years that it compares."""

        @lru_cache(2)
        def state(year: int) -> State:
            if self.plan and self.plan[0] == year:
                return self.plan[1]
            return State(self.landcover.at(year), self.population.at(year) if self.population else None)

        return state

    def built(self, year: int) -> np.ndarray:
        return self.landcover.is_built(self.state(year).classes)

    def persons(self, year: int) -> np.ndarray:
        """By block; NaN where no source covers it."""
        if self.population is None or (people := self.state(year).people) is None:
            return np.full(len(self.shapes), np.nan)
        return np.where(self.population.known_km2 > 0, people.sum(axis=(1, 2), dtype=float), np.nan)

    def images(self, years: list[int], blocks: np.ndarray) -> np.ndarray:
        """(block, year, side, side, channel): one-hot classes, then the root of persons per km² over 100."""
        frames = []
        for state in map(self.state, years):
            channels = [state.classes[blocks][..., None] == np.arange(len(self.landcover.codes))]
            if state.people is not None:
                channels.append(np.sqrt(state.people[blocks] / self.grid.cell_km2)[..., None] / 100)
            frames.append(np.concatenate(channels, axis=-1, dtype="float16"))
        return np.stack(frames, axis=1)

    def blocks(self) -> gpd.GeoDataFrame:
        """Those inside the boundary, indexed by their number in the grid."""
        names = [f"r{row + 1}c{column + 1}" for row, column in zip(*self.grid.addresses(), strict=True)]
        columns = {"block_id": names, "area_km2": self.area_km2}
        return gpd.GeoDataFrame(columns, geometry=self.shapes, crs=self.grid.crs)[self.inside]
