"""Population on the grid, with its total conserved, and through time."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

import geopandas as gpd
import numpy as np
import shapely
from exactextract import exact_extract
from exactextract.raster import NumPyRasterSource
from pyproj import Transformer

from ml.density.grid import Grid
from ml.geo.raster import Raster
from ml.messages import InputError

Census: TypeAlias = Raster | gpd.GeoDataFrame


def cell_coverage(polygons: gpd.GeoSeries, grid: Grid) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each polygon, the flat numbers of the cells that it touches and the share of each that it covers."""
    cells = NumPyRasterSource(np.zeros(grid.shape, "uint8"), *grid.bounds, srs_wkt=grid.crs.to_wkt())
    found = exact_extract(
        cells, gpd.GeoDataFrame(geometry=polygons), ["cell_id", "coverage"], output="pandas"
    )
    return [
        (ids.astype(np.int64), share) for ids, share in zip(found["cell_id"], found["coverage"], strict=True)
    ]


def _spread_polygons(
    census: gpd.GeoDataFrame, grid: Grid, per_km2: bool
) -> tuple[np.ndarray, np.ndarray, float]:
    census = census.dropna(subset="population")
    # Measured on the ellipsoid, because a national layer reaches far beyond the grid's zone.
    persons = census["population"] * (census.to_crs("EPSG:6933").area / 1e6 if per_km2 else 1)
    extent = gpd.GeoSeries([shapely.box(*grid.bounds).buffer(grid.block_m)], crs=grid.crs).to_crs(census.crs)
    near = census.geometry[census.intersects(extent.iloc[0])].to_crs(grid.crs)
    people, covered = np.zeros((2, grid.shape[0] * grid.shape[1]))
    if len(near):
        per_cell = persons[near.index] / near.area * grid.cell_m**2
        for (cells, share), amount in zip(cell_coverage(near, grid), per_cell, strict=True):
            people[cells] += share * amount
            covered[cells] += share
    return people.reshape(grid.shape), covered.reshape(grid.shape), float(persons.sum())


def _spread_raster(raster: Raster, grid: Grid, per_km2: bool) -> tuple[np.ndarray, np.ndarray, float]:
    """Cuts each pixel into parts smaller than a cell, and gives each part to the cell that it lies in."""
    to_grid = Transformer.from_crs(raster.crs, grid.crs, always_xy=True)
    matrix = np.array(raster.transform).reshape(3, 3)[:2]

    def locate(column: np.ndarray, row: np.ndarray) -> np.ndarray:
        return np.column_stack(to_grid.transform(*(matrix @ [column, row, np.ones(len(row))])))

    rows, columns = np.nonzero(~np.isnan(raster.values))
    people, covered = np.zeros((2, *grid.shape))
    if not len(rows):
        return people, covered, 0
    probe = locate(columns[0] + np.array([0, 1, 0]), rows[0] + np.array([0, 0, 1]))
    parts = int(np.ceil(2 * np.hypot(*(probe[1:] - probe[0]).T).max() / grid.cell_m))
    across, down = ((steps.ravel() + 0.5) / parts for steps in np.mgrid[:parts, :parts])
    total, chunk = 0.0, max(1, 4_000_000 // parts**2)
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
        total += persons.sum()
    return people, covered, total


@dataclass(frozen=True)
class Population:
    people: dict[int, np.ndarray]
    """By year, persons in the part of each cell that is inside the boundary, as (block, side, side)."""
    known_km2: np.ndarray
    """Of each block, the area that every year's source covers."""
    totals: dict[int, dict[str, float]]

    @classmethod
    def fuse(
        cls, sources: Mapping[int, Census], grid: Grid, inside_share: np.ndarray, *, per_km2: bool
    ) -> "Population":
        people, totals, known = {}, {}, []
        for year, source in sorted(sources.items()):
            spread = _spread_raster if isinstance(source, Raster) else _spread_polygons
            counts, covered, total = spread(source, grid, per_km2)
            # On a cell that the boundary cuts, a source that ends at the boundary has all its people inside.
            counts = counts * np.where(
                inside_share > 0.999, 1, np.minimum(1, inside_share / covered.clip(1e-9, 1))
            )
            if not counts.any():
                raise InputError("density.population_elsewhere", year=year)
            people[year] = grid.cut(counts.astype("float32"))
            totals[year] = {"source": total, "inside": counts.sum(), "outside": max(0, total - counts.sum())}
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
