"""All of the demo's files. They are seeded, so every installation gets the same."""

import json
from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np

from ml.geo.projection import WGS84, local_crs
from planning.demo.land import write_land
from planning.demo.ledger import write_tunnel
from planning.demo.shelters import write_works
from planning.demo.survey import write_survey

HELSINKI = Path(__file__).parent / "helsinki"
PARAMETERS: dict[str, dict[str, Any]] = {
    "density": {"built_classes": [2], "protected_classes": [3], "block_m": 120, "target": 20},
    "streets": {},
    "renewal": {},
    "tunnels": {"contract_date": "2026-04-30"},
}


def write_demo_files(folder: Path, *, streets: int = 20) -> dict[tuple[str, int | None], Path]:
    """By role and year. `streets` is how many are photographed."""
    random = np.random.default_rng(0)
    roads = gpd.GeoDataFrame.from_features(json.loads((HELSINKI / "roads.geojson").read_bytes()), WGS84)
    roads = roads.to_crs(local_crs(roads))
    undated = {
        "land_use": HELSINKI / "land_use.geojson",
        "pois": HELSINKI / "pois.csv",
        **write_survey(folder, roads, streets, random),
        "works": write_works(folder, roads, random),
        **write_tunnel(folder, roads, random),
    }
    dated = {("roads", 2020): HELSINKI / "roads.geojson", **write_land(folder, roads, random)}
    return dated | {(role, None): path for role, path in undated.items()}
