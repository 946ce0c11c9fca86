"""The change between two surveys of the same streets."""

import geopandas as gpd
import pandas as pd

from ml.geo.projection import local_crs

SAME_PLACE_M = 25


def compare_surveys(earlier: gpd.GeoDataFrame, later: gpd.GeoDataFrame) -> pd.DataFrame:
    """By the later survey's `street_id` (0 for none), over places that both scored, most improved first."""
    crs = local_crs(later)
    earlier, later = (points.dropna(subset="score").to_crs(crs) for points in (earlier, later))
    (own, other), metres = earlier.sindex.nearest(
        later.geometry, return_all=False, max_distance=SAME_PLACE_M, return_distance=True
    )
    pairs = later.iloc[own].assign(before=earlier["score"].to_numpy()[other], other=other, metres=metres)
    pairs = pairs.sort_values("metres", kind="stable").drop_duplicates("other")
    pairs = pairs.assign(change=pairs["score"] - pairs["before"], street_id=pairs["street_id"].fillna(0))
    streets = pairs.groupby("street_id", as_index=False).agg(
        street=("street", "first"),
        points=("change", "count"),
        before=("before", "mean"),
        after=("score", "mean"),
        change=("change", "mean"),
        standard_error=("change", "sem"),
    )
    return streets.sort_values("change", ascending=False)
