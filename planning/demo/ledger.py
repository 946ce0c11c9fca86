"""An invented drill-and-blast drive, in which grade, water and hours matter and the crew does not."""

from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from ml.geo.projection import WGS84

START_M, SECTION_M2, DAYS = 12_000, 68, 200
M_PER_DAY = {"III": 5.5, "IV": 3.5, "V": 1.6}
STRETCHES = [
    ("IV", 120),
    ("III", 180),
    ("V", 60),
    ("IV", 150),
    ("III", 260),
    ("V", 110),
    ("IV", 280),
    ("III", 240),
]


def chainage(metres: float) -> str:
    return f"DK{metres // 1000:.0f}+{metres % 1000:05.1f}"


def write_tunnel(folder: Path, roads: gpd.GeoDataFrame, random: np.random.Generator) -> dict[str, Path]:
    limits = START_M + np.cumsum([0, *(length for _, length in STRETCHES)])
    rows, front, form = [], float(START_M), 0.0
    for date in pd.date_range("2025-01-06", periods=DAYS):
        grade = STRETCHES[np.searchsorted(limits, front, side="right") - 1][0]
        wet, hours, form = (
            random.random() < 0.25,
            random.choice([16, 20, 24]),
            0.7 * form + random.normal(0, 0.1),
        )
        pace = M_PER_DAY[grade] * (0.7 if wet else 1) * hours / 22 * np.exp(form)
        advance = round(pace, 1) if random.random() > 0.04 else 0
        rows.append(
            {
                "date": date,
                "start_chainage": chainage(front),
                "end_chainage": chainage(front := round(front + advance, 1)),
                "advance (m)": advance,
                "rock_grade": grade,
                "hours": hours,
                "water": "wet" if wet else "dry",
                "crew": random.choice(["A", "B", "C"]),
                "excavated volume (m3)": round(SECTION_M2 * advance),
            }
        )
    files = {
        "ledger": folder / "ledger.csv",
        "geology": folder / "geology.csv",
        "alignment": folder / "alignment.geojson",
    }
    pd.DataFrame(rows).to_csv(files["ledger"], index=False)
    geology = {"start_chainage": map(chainage, limits[:-1]), "end_chainage": map(chainage, limits[1:])}
    pd.DataFrame({**geology, "rock_grade": [grade for grade, _ in STRETCHES]}).to_csv(
        files["geology"], index=False
    )
    files["planned_rates"] = folder / "planned_rates.csv"
    files["planned_rates"].write_text("rock_grade,m_per_month\nIII,150\nIV,100\nV,45\n")
    west, south, east, north = roads.total_bounds
    line = shapely.LineString([(west + 150, south + 150), (east - 150, north - 150)])
    alignment = gpd.GeoDataFrame({"start_chainage": [chainage(START_M)]}, geometry=[line], crs=roads.crs)
    files["alignment"].write_text(alignment.to_crs(WGS84).to_json())
    return files
