"""Land cover, population and roads, fused into blocks."""

from collections.abc import Mapping
from dataclasses import dataclass

import geopandas as gpd
import numpy as np
import shapely

from ml.density.grid import Grid
from ml.density.landcover import UNKNOWN, LandCover
from ml.density.population import Census, Population, cell_coverage
from ml.geo.raster import Raster

SLIVER = 1e-3


@dataclass(frozen=True)
class City:
    """Arrays run over all of the grid's blocks, inside the boundary or not."""

    grid: Grid
    shapes: np.ndarray
    """Each block's part inside the boundary."""
    landcover: LandCover
    population: Population | None

    @classmethod
    def fuse(
        cls,
        grid: Grid,
        boundary: shapely.Geometry,
        landcover: Mapping[int, Raster],
        population: Mapping[int, Census],
        *,
        built_classes: list[int],
        protected_classes: list[int],
        legend_classes: list[int] | None,
        population_per_km2: bool,
    ) -> "City":
        inside_share = np.zeros(grid.shape)
        [(cells, share)] = cell_coverage(gpd.GeoSeries([boundary], crs=grid.crs), grid)
        inside_share.flat[cells] = share
        cover = LandCover.fuse(
            landcover,
            grid,
            inside_share >= 0.5,
            built_classes=built_classes,
            protected_classes=protected_classes,
            legend_classes=legend_classes,
        )
        people = (
            Population.fuse(population, grid, inside_share, per_km2=population_per_km2)
            if population
            else None
        )
        shapes = grid.squares()
        shapely.prepare(boundary)
        edge = ~shapely.contains(boundary, shapes)
        shapes[edge] = shapely.intersection(shapes[edge], boundary)
        return cls(grid, shapes, cover, people)

    @property
    def area_km2(self) -> np.ndarray:
        return shapely.area(self.shapes) / 1e6

    @property
    def covered(self) -> np.ndarray:
        """The share of each block that is inside the boundary."""
        return self.area_km2 / (self.grid.block_m**2 / 1e6)

    @property
    def inside(self) -> np.ndarray:
        return self.covered > SLIVER

    @property
    def landcover_share(self) -> np.ndarray:
        """Of each block's area inside the boundary, the share whose land cover is known."""
        known_km2 = (self.landcover.last != UNKNOWN).sum(axis=(1, 2)) * self.grid.cell_km2
        return known_km2 / np.maximum(self.area_km2, 1e-9)

    def persons(self, year: int) -> np.ndarray:
        """By block; NaN where no source covers it."""
        if self.population is None:
            return np.full(len(self.shapes), np.nan)
        return np.where(self.population.known_km2 > 0, self.population.at(year).sum(axis=(1, 2)), np.nan)

    def features(self, year: int) -> np.ndarray:
        """By block: the share of each land-cover class, then the root of persons per km²."""
        classes = self.landcover.at(year)
        counts = np.column_stack(
            [(classes == at).sum(axis=(1, 2)) for at in range(len(self.landcover.codes))]
        )
        shares = counts / np.maximum(1, counts.sum(axis=1, keepdims=True))
        if self.population is None:
            return shares
        known_km2 = np.minimum(self.population.known_km2, self.area_km2).clip(1e-9)
        return np.column_stack([shares, np.sqrt(self.persons(year) / known_km2)])

    def images(self, years: list[int], blocks: np.ndarray) -> np.ndarray:
        """(block, year, side, side, channel): one-hot classes, then the root of persons per km² over 100."""
        frames = []
        for year in years:
            channels = [self.landcover.at(year)[blocks][..., None] == np.arange(len(self.landcover.codes))]
            if self.population is not None:
                channels.append(
                    np.sqrt(self.population.at(year)[blocks] / self.grid.cell_km2)[..., None] / 100
                )
            frames.append(np.concatenate(channels, axis=-1, dtype="float16"))
        return np.stack(frames, axis=1)
