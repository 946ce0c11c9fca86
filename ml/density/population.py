"""Population on the grid, with its total conserved, and through time."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce
from operator import add
from typing import NamedTuple, TypeAlias

import geopandas as gpd
import numpy as np
import shapely
from pyproj import Transformer

from ml.density.grid import Grid, clip
from ml.geo.coverage import covered_share, paint_polygons
from ml.geo.raster import Raster
from ml.messages import InputError

Census: TypeAlias = list[Raster] | gpd.GeoDataFrame


class Spread(NamedTuple):
    people: np.ndarray
    covered: np.ndarray
    """The share of each cell that the source speaks for."""
    source: float
    inside: float
    """Persons inside the boundary, measured on the source itself and so a check on the grid."""


def _spread_polygons(
    census: gpd.GeoDataFrame, grid: Grid, boundary: shapely.Geometry, per_km2: bool
) -> Spread:
    census = census.dropna(subset="population")
    # Measured on the ellipsoid, because a national layer reaches far beyond the grid's zone.
    persons = census["population"] * (census.to_crs("EPSG:6933").area / 1e6 if per_km2 else 1)
    extent = gpd.GeoSeries([shapely.box(*grid.bounds).buffer(grid.block_m)], crs=grid.crs).to_crs(census.crs)
    near = census.geometry[census.intersects(extent.iloc[0])].to_crs(grid.crs)
    per_cell = (persons[near.index] / near.area * grid.cell_m**2).to_numpy()
    shapes = near.make_valid().to_numpy()
    people, covered = paint_polygons(shapes, [per_cell, np.ones(len(near))], grid.shape, grid.transform)
    inside = per_cell @ shapely.area(clip(shapes, boundary)) / grid.cell_m**2
    return Spread(people, covered, persons.sum(), inside)


def _spread_raster(raster: Raster, grid: Grid, boundary: shapely.Geometry, per_km2: bool) -> Spread:
    """Cuts each pixel into parts smaller than a cell, and gives each part to the cell that it lies in."""
    to_grid = Transformer.from_crs(raster.crs, grid.crs, always_xy=True)
    matrix = np.array(raster.transform).reshape(3, 3)[:2]

    def locate(column: np.ndarray, row: np.ndarray) -> np.ndarray:
        return np.column_stack(to_grid.transform(*(matrix @ [column, row, np.ones(len(row))])))

    rows, columns = np.nonzero(~np.isnan(raster.values))
    people, covered = np.zeros((2, *grid.shape))
    if not len(rows):
        return Spread(people, covered, 0, 0)
    probe = locate(columns[0] + np.array([0, 1, 0]), rows[0] + np.array([0, 0, 1]))
    parts = int(np.ceil(2 * np.hypot(*(probe[1:] - probe[0]).T).max() / grid.cell_m))
    across, down = ((steps.ravel() + 0.5) / parts for steps in np.mgrid[:parts, :parts])
    outline = gpd.GeoSeries([boundary], crs=grid.crs).segmentize(500).to_crs(raster.crs)
    inside_share = covered_share(outline.iloc[0], raster.values.shape, raster.transform)
    total, inside, chunk = 0.0, 0.0, max(1, 4_000_000 // parts**2)
    for first in range(0, len(rows), chunk):
        row, column = rows[first : first + chunk], columns[first : first + chunk]
        corner = locate(column, row)
        right, below = locate(column + 1, row) - corner, locate(column, row + 1) - corner
        area_km2 = np.abs(right[:, 0] * below[:, 1] - right[:, 1] * below[:, 0]) / 1e6
        persons = raster.values[row, column] * (area_km2 if per_km2 else np.ones(len(row)))
        xy = (corner[:, None] + right[:, None] * across[:, None] + below[:, None] * down[:, None]).reshape(
            -1, 2
        )
        people += grid.add_up(xy, np.repeat(persons / parts**2, parts**2))
        covered += grid.add_up(xy, np.repeat(area_km2 / grid.cell_km2 / parts**2, parts**2))
        total, inside = total + persons.sum(), inside + persons @ inside_share[row, column]
    return Spread(people, covered, total, inside)


@dataclass(frozen=True)
class Population:
    people: dict[int, np.ndarray]
    """By year, persons in the part of each cell that is inside the boundary, as (block, side, side)."""
    known_km2: np.ndarray
    """Of each block, the area that every year's source covers."""
    totals: dict[int, dict[str, float]]

    @classmethod
    def fuse(
        cls,
        sources: Mapping[int, Census],
        grid: Grid,
        boundary: shapely.Geometry,
        inside_share: np.ndarray,
        *,
        per_km2: bool,
    ) -> "Population":
        people, totals, known = {}, {}, []
        for year, source in sorted(sources.items()):
            if isinstance(source, list):
                tiles = (_spread_raster(tile, grid, boundary, per_km2) for tile in source)
                counts, covered, total, inside = reduce(lambda a, b: Spread(*map(add, a, b)), tiles)
            else:
                counts, covered, total, inside = _spread_polygons(source, grid, boundary, per_km2)
            # On a cell that the boundary cuts, a source that ends at the boundary has all its people inside.
            counts = counts * np.where(
                inside_share > 0.999, 1, np.minimum(1, inside_share / covered.clip(1e-9, 1))
            )
            if not counts.any():
                raise InputError("density.population_elsewhere", year=year)
            people[year] = grid.cut(counts.astype("float32"))
            totals[year] = {
                "source": total,
                "outside": max(0, total - inside),
                "before": inside,
                "inside": counts.sum(dtype=float),
            }
            known.append(grid.cut(covered * (inside_share > 0)).sum(axis=(1, 2)) * grid.cell_km2)
        return cls(people, np.min(known, axis=0), totals)

    def at(self, year: int) -> np.ndarray:
        """Interpolated between counts, held before the first, and after the last on each block's trend."""
        before = max((known for known in self.people if known <= year), default=min(self.people))
        after = min((known for known in self.people if known >= year), default=before)
        if after > before:
            share = (year - before) / (after - before)
            return self.people[before] + share * (self.people[after] - self.people[before])
        if year <= before or len(self.people) < 2:
            return self.people[before]
        sums = np.array([cells.sum(axis=(1, 2), dtype=float) for cells in self.people.values()])
        slope = np.polyfit(np.array(list(self.people)) - before, sums - sums[-1], 1)[0]
        growth = np.maximum(0, 1 + slope * (year - before) / np.maximum(sums[-1], 1))
        return self.people[before] * growth[:, None, None].astype("float32")
