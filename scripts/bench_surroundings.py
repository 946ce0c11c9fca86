"""Location cases beside geopandas' buffer and sjoin: `python -m scripts.bench_surroundings`.

The works and POIs are generated, in clusters, so that each case holds at some works and not at others.
"""

import time

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from ml.renewal.book import PAPER_BOOK
from ml.renewal.rules import FACTORS
from ml.renewal.surroundings import ROAD, location_strengths

WORKS, POIS, SIDE_M, TURNS = 10_000, 200_000, 60_000, 3


def by_buffers(places: gpd.GeoSeries, pois: gpd.GeoDataFrame) -> pd.DataFrame:
    cases, rings = pd.DataFrame(index=places.index), {}
    for case in FACTORS["location"]:
        if (radius_m := PAPER_BOOK.radius_m(case)) not in rings:
            rings[radius_m] = places.buffer(radius_m).to_frame("geometry")
        cases[case] = places.index.isin(rings[radius_m].sjoin(pois[pois["location"] == case]).index)
    return cases.mul(cases[ROAD], axis=0)


def main() -> None:
    random = np.random.default_rng(0)
    kind, centres = random.integers(7, size=POIS), random.uniform(0, SIDE_M, (7, 150, 2))
    xy = centres[kind, random.integers(150, size=POIS)] + random.normal(0, 600, (POIS, 2))
    pois = gpd.GeoDataFrame({"location": np.array(FACTORS["location"])[kind]}, geometry=shapely.points(xy))
    places = gpd.GeoSeries(shapely.points(random.uniform(0, SIDE_M, (WORKS, 2))))
    for _ in range(TURNS):
        started = time.perf_counter()
        own = location_strengths(places, pois, None) > 0
        between = time.perf_counter()
        plain = by_buffers(places, pois)
        own_s, plain_s = between - started, time.perf_counter() - between
        print(f"{own_s:.2f} s, buffers {plain_s:.2f} s: {plain_s / own_s:.1f} times")
    # A buffer is a polygon just inside its circle, so it misses what lies in the last 0.12% of the radius.
    differing = (own != plain).any(axis=1)
    fine = {case: PAPER_BOOK.radius_m(case) for case in FACTORS["location"]}
    exact = pd.DataFrame(
        {
            case: [
                pois.geometry[pois["location"] == case].distance(own).min() <= radius_m
                for own in places[differing]
            ]
            for case, radius_m in fine.items()
        },
        places.index[differing],
    )
    agreed = (exact.mul(exact[ROAD], axis=0) == own[differing]).all(axis=1).sum()
    print(f"{own.to_numpy().mean():.0%} of the cases hold")
    print(f"{differing.sum()} works differ, and exact distances side with ours in {agreed}")


if __name__ == "__main__":
    main()
