"""Time to import ten times the rows: `python -m scripts.bench_import [ROWS]`. The POIs are generated."""

import resource
import sys
import tempfile
import time
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd

from scripts.installation import add_file, start_django


def write_pois(path: Path, count: int) -> None:
    random = np.random.default_rng(0)
    lon, lat = (start + random.random(count) / 2 for start in (24.7, 60))
    table = pd.DataFrame(
        {"category": random.choice(["公园", "学校", "商场"], count), "lon": lon, "lat": lat}
    ).round(6)
    if path.suffix == ".csv":
        table.to_csv(path, index=False, encoding="gbk")
    elif path.suffix == ".xlsx":
        table.to_excel(path, index=False)
    else:
        gpd.GeoDataFrame(table[["category"]], geometry=gpd.points_from_xy(lon, lat), crs=4326).to_file(path)


def main() -> None:
    most = int(sys.argv[1]) if sys.argv[1:] else 2_000_000
    with tempfile.TemporaryDirectory() as scratch:
        start_django(Path(scratch))
        from planning.projects.models import Project

        for suffix, rows in ((".xlsx", most // 10), (".gpkg", most // 2), (".csv", most)):
            seconds = []
            for count in (100, rows // 10, rows):  # The first warms up.
                write_pois(path := Path(scratch, f"{count}{suffix}"), count)
                started = time.process_time()
                add_file(Project.objects.create(name=path.name), "pois", path, generated=True)
                seconds.append(time.process_time() - started)
            print(
                f"{suffix}, {rows} rows: {seconds[2]:.1f} s, {seconds[2] / seconds[1]:.1f} times a tenth of them"
            )
    print(f"A peak of {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.1f} GB")


if __name__ == "__main__":
    main()
