"""Centreline length: lines that show the same road share its length between them."""

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from ml.density.grid import Grid
from ml.geo.roads import line_segments, road_kinds

DRIVABLE = ("major", "local", "ramp")
PIECE_M = 15
OVERLAP_M, OVERLAP_DEGREES = 1.0, 5
PARALLEL_DEGREES = 20
LIKELY_TWIN_M = 40
"""How far apart the carriageways of one road may be, when a shared name or one-way tags vouch for them."""
UNVOUCHED_TWIN_M = 25
ONE_WAY = {"yes", "true", "1", "-1", "t", "f", "是"}  # Geofabrik writes T or F for one way, B for both.
BAY_M = 2000
CHUNK = 100_000


def centreline_pieces(roads: gpd.GeoDataFrame, *, merge_carriageways: bool) -> tuple[np.ndarray, np.ndarray]:
    """The middle of each short piece of road, and the km of centreline that it stands for.

    A probe across each piece finds the lines that run with it. With n lines on top of each other, and m
    carriageways side by side, the piece counts 1 / (n * m) of its length. `roads` is in a metric CRS.
    """
    lines, road = shapely.get_parts(roads.geometry.to_numpy(), return_index=True)
    start, end, line = line_segments(lines)
    length = np.hypot(*(end - start).T)
    along = (end - start) / length[:, None]
    index = shapely.STRtree(shapely.linestrings(np.stack([start, end], axis=1)))

    pieces = np.ceil(length / PIECE_M).astype(int)
    segment = np.repeat(np.arange(len(length)), pieces)
    step = np.arange(len(segment)) - np.repeat(pieces.cumsum() - pieces, pieces)
    piece_m = (length / pieces)[segment]
    middle = start[segment] + along[segment] * ((step + 0.5) * piece_m)[:, None]
    traits = _traits(roads).iloc[road].assign(line=np.arange(len(lines))).iloc[line].to_records(index=False)

    reach = LIKELY_TWIN_M if merge_carriageways else OVERLAP_M
    sharing = np.ones(len(segment))
    for first in range(0, len(segment), CHUNK):
        own, centre = segment[first : first + CHUNK], middle[first : first + CHUNK]
        across = along[own][:, ::-1] * [1, -1]
        probes = shapely.linestrings(np.stack([centre - reach * across, centre + reach * across], axis=1))
        piece, other = index.query(probes)
        cosine = (along[own][piece] * along[other]).sum(axis=1)
        parallel = np.abs(cosine) > np.cos(np.radians(PARALLEL_DEGREES))
        piece, other, cosine = piece[parallel], other[parallel], cosine[parallel]
        # Where the probe meets the other segment. Half-open, so that two segments' joint is met once.
        run_m = ((centre[piece] - start[other]) * along[own][piece]).sum(axis=1) / cosine
        offset = ((start[other] + along[other] * run_m[:, None] - centre[piece]) * across[piece]).sum(axis=1)
        met = (run_m >= -1e-6) & (run_m < length[other] - 1e-6) & (np.abs(offset) <= reach)
        piece, other, cosine, offset = piece[met], other[met], cosine[met], offset[met]

        on_top = (np.abs(offset) <= OVERLAP_M) & (np.abs(cosine) > np.cos(np.radians(OVERLAP_DEGREES)))
        count = np.maximum(1, np.bincount(piece[on_top], minlength=len(own)))
        # A line may have several records under different names; a twin of any of them is a twin of all.
        hits = pd.DataFrame({"piece": piece, "other": other, "offset": offset})
        pairs = hits[~on_top].merge(hits.loc[on_top, ["piece", "other"]], on="piece", suffixes=("", "_own"))
        twins = pairs[_are_twins(traits[pairs["other_own"]], traits[pairs["other"]], pairs["offset"].abs())]
        twins = twins[twins["offset"].abs() > OVERLAP_M].sort_values(["piece", "offset"])
        distinct = twins[~(twins.groupby("piece")["offset"].diff() <= OVERLAP_M)]
        sharing[first : first + CHUNK] = count * (1 + np.bincount(distinct["piece"], minlength=len(own)))
    return middle, piece_m / sharing / 1000


def _traits(roads: gpd.GeoDataFrame) -> pd.DataFrame:
    one_way = roads["oneway"].str.casefold().isin(ONE_WAY)
    kinds = road_kinds(roads["road_class"])
    return pd.DataFrame(
        {
            "name": pd.factorize(roads["name"])[0],
            "road_class": pd.factorize(roads["road_class"].str.casefold())[0],
            "one_way": one_way,
            # Where the layer marks one-way roads, an unmarked one has both directions on one line.
            "may_be_half": one_way | (not one_way.any()),
            "may_be_divided": (kinds == "major") | roads["road_class"].isna().all(),
        }
    )


def _are_twins(a: np.ndarray, b: np.ndarray, gap_m: pd.Series) -> pd.Series:
    both_named = (a["name"] >= 0) & (b["name"] >= 0)
    same_name = both_named & (a["name"] == b["name"])
    alike = (a["road_class"] == b["road_class"]) & (same_name | ~both_named)
    # A line beside itself is a hairpin or a loop.
    possible = alike & a["may_be_half"] & b["may_be_half"] & (a["line"] != b["line"])
    vouched = same_name | (a["one_way"] & b["one_way"])
    return possible & (vouched | (a["may_be_divided"] & (gap_m <= UNVOUCHED_TWIN_M)))


def road_km_by_cell(
    roads: gpd.GeoDataFrame, boundary: shapely.Geometry, grid: Grid, *, merge_carriageways: bool
) -> np.ndarray:
    """Centreline km inside `boundary`, as (block, side, side). A road on a shared edge counts half for each."""
    total = np.zeros(grid.shape)
    near = roads.iloc[np.sort(roads.sindex.query(shapely.box(*grid.bounds).buffer(LIKELY_TWIN_M)))]
    if len(near):
        middle, km = centreline_pieces(near, merge_carriageways=merge_carriageways)
        shapely.prepare(boundary)
        for nudge in ((0.05, 0.03), (-0.03, 0.05), (-0.05, -0.03), (0.03, -0.05)):
            xy = middle + nudge
            inside = shapely.contains_xy(boundary, *xy.T)
            total += grid.add_up(xy[inside], km[inside] / 4)
    return grid.cut(total)


def road_hull(roads: gpd.GeoDataFrame) -> shapely.Geometry:
    """The area in which a road layer can be taken to be complete: its hull, less bays wider than BAY_M."""
    # One point in each 100 m square is enough for a hull, and far quicker than every vertex.
    xy = shapely.get_coordinates(roads.geometry.segmentize(100).to_numpy())
    _, first = np.unique(np.floor(xy / 100), axis=0, return_index=True)
    corners = shapely.get_coordinates(shapely.convex_hull(shapely.linestrings(xy)))
    points = shapely.multipoints(np.vstack([xy[first], corners]))
    triangles = shapely.get_parts(shapely.delaunay_triangles(points))
    sides_m = np.linalg.norm(np.diff(shapely.get_coordinates(triangles).reshape(-1, 4, 2), axis=1), axis=2)
    pieces = shapely.get_parts(shapely.union_all(triangles[sides_m.max(axis=1) <= BAY_M]))
    # Roadless land that roads surround is known to be roadless.
    return shapely.union_all(shapely.polygons(shapely.get_exterior_ring(pieces)))
