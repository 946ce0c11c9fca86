"""Streets out of road lines: which street each point is on, and where to take photos."""

from dataclasses import dataclass

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from scipy.spatial import KDTree

from ml.geo.roads import line_segments, road_kinds
from ml.messages import InputError
from ml.streets.graph import components

STREET_KINDS = ("major", "local", "service", "pedestrian")
NEVER_JOINED = ("footway", "not_a_road")
JOIN_M = 50
SAME_STREET_M = 40
"""Pieces of one name this near are connected: across a junction, or the two sides of a dual carriageway."""
MOST_SAMPLES = 2_000_000


@dataclass(frozen=True)
class Network:
    """Straight segments in a metric CRS, each with its `street` number, `name`, and whether it is `counted`."""

    segments: gpd.GeoDataFrame

    @classmethod
    def of(cls, roads: gpd.GeoDataFrame, counted: np.ndarray) -> "Network":
        """A ramp that is not `counted` still takes the points on it, so that they do not join its neighbour."""
        keep = counted | ~road_kinds(roads["road_class"]).isin(NEVER_JOINED).to_numpy()
        roads = roads.assign(counted=counted)[keep].explode(ignore_index=True)
        start, end, line = line_segments(roads.geometry.to_numpy())
        _, node = np.unique(np.round(np.vstack([start, end]), 1), axis=0, return_inverse=True)
        low, high = np.sort(node.reshape(2, -1), axis=0)
        segments = gpd.GeoDataFrame(
            roads[["name", "counted"]]
            .iloc[line]
            .reset_index(drop=True)
            .assign(line=line, low=low, high=high),
            geometry=shapely.linestrings(np.stack([start, end], axis=1)),
            crs=roads.crs,
        )
        # Of lines on top of each other, a counted and named one stands for all.
        segments = segments[low != high].sort_values(
            ["counted", "name"], ascending=[False, True], kind="stable"
        )
        segments = segments.drop_duplicates(["low", "high"]).sort_index().reset_index(drop=True)
        named = segments["name"].notna().to_numpy()
        street = np.where(named, _join_named(roads)[segments["line"]], len(roads) + _join_unnamed(segments))
        return cls(segments.assign(street=1 + pd.factorize(street)[0]))

    def snap(self, points: gpd.GeoSeries) -> pd.Series:
        """The number of the nearest street; missing where there is none within JOIN_M."""
        metric = points.to_crs(self.segments.crs)
        point, segment = self.segments.sindex.nearest(metric, return_all=False, max_distance=JOIN_M)
        return pd.Series(self.segments["street"].to_numpy()[segment], points.index[point]).reindex(
            points.index
        )

    def distance_along(self, points: gpd.GeoSeries, numbers: pd.Series) -> pd.Series:
        """Each point's place on its street, in metres from the first along the points' main direction."""
        xy = points.to_crs(self.segments.crs).get_coordinates()
        along_m = pd.Series(np.nan, points.index)
        for _, own in xy.groupby(numbers):
            centred = (own - own.mean()).to_numpy()
            distance = centred @ np.linalg.svd(centred, full_matrices=False)[2][0]
            along_m[own.index] = distance - distance.min()
        return along_m

    def streets(self, numbers: np.ndarray) -> gpd.GeoDataFrame:
        """The `name`, `counted` and line of these streets, by number."""
        own = self.segments[self.segments["street"].isin(numbers)].sort_values("street")
        streets = own.groupby("street")[["name", "counted"]].first()
        lines = shapely.multilinestrings(own.geometry.to_numpy(), indices=pd.factorize(own["street"])[0])
        return gpd.GeoDataFrame(streets, geometry=shapely.line_merge(lines) if len(own) else [], crs=own.crs)

    def sample(self, spacing_m: float) -> gpd.GeoDataFrame:
        """A point about every `spacing_m` of each counted street, none within half of that from another."""
        counted = self.segments.loc[self.segments["counted"], "street"].unique()
        lines = self.streets(counted).explode()
        lines = lines.iloc[np.argsort(-lines.length.to_numpy(), kind="stable")]
        counts = np.round(lines.length.to_numpy() / spacing_m).astype(int)
        if counts.sum() > MOST_SAMPLES:
            raise InputError("streets.too_many_samples", count=counts.sum(), most=MOST_SAMPLES)
        line = np.repeat(np.arange(len(lines)), counts)
        step = np.arange(len(line)) - np.repeat(counts.cumsum() - counts, counts)
        along_m = (step + 0.5) / counts[line] * lines.length.to_numpy()[line]
        xy, ahead = (
            shapely.get_coordinates(
                shapely.line_interpolate_point(lines.geometry.to_numpy()[line], along_m + m)
            )
            for m in (0, 1)
        )
        keep = np.ones(len(xy), bool)
        for earlier, later in sorted(KDTree(xy).query_pairs(spacing_m / 2)):
            keep[later] &= not keep[earlier]
        heading = np.round(np.degrees(np.arctan2(*(ahead - xy).T))) % 360
        samples = {"name": lines["name"].to_numpy()[line], "street": lines.index[line], "heading": heading}
        return gpd.GeoDataFrame(samples, geometry=shapely.points(xy), crs=lines.crs)[keep]


def _join_named(roads: gpd.GeoDataFrame) -> np.ndarray:
    folded = roads["name"].str.normalize("NFKC").str.casefold().str.replace(r"\s", "", regex=True)
    name = pd.factorize(folded)[0] * 2 + roads["counted"].to_numpy()
    named = np.flatnonzero(name >= 0)
    lines = roads.geometry.to_numpy()[named]
    first, second = named[shapely.STRtree(lines).query(lines, "dwithin", SAME_STREET_M)]
    same = name[first] == name[second]
    return components(len(roads), first[same], second[same])


def _join_unnamed(segments: gpd.GeoDataFrame) -> np.ndarray:
    """Two unnamed segments are one street where they alone meet, so each street runs junction to junction."""
    ends = np.concatenate([segments["low"], segments["high"]])
    order = np.argsort(ends, kind="stable")
    first, second = (order[np.bincount(ends)[ends[order]] == 2] % len(segments)).reshape(-1, 2).T
    unnamed, counted = segments["name"].isna().to_numpy(), segments["counted"].to_numpy()
    same = unnamed[first] & unnamed[second] & (counted[first] == counted[second])
    return components(len(segments), first[same], second[same])
