"""The run job: calls the study, then stores its tables under an attempt that nobody sees yet."""

import math
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from django.utils.module_loading import import_string

from ml.geo.projection import WGS84
from ml.messages import Progress, message, part_of
from planning import __version__
from planning.datasets.tiles import write_tiles
from planning.jobs.models import Job
from planning.runs.declaration import Table
from planning.runs.interface import Outcome, RunInputs
from planning.runs.models import Row, Run

BATCH = 1000  # One long write would hold SQLite's lock past a heartbeat.


def execute_run(job: Job, progress: Progress) -> dict[str, Any]:
    run = job.run
    progress(0, message("runs.starting"))
    Row.objects.filter(run=run, attempt__lt=job.attempt).delete()
    datasets = list(run.inputs.select_related("job__project", "project").order_by("pk"))
    inputs = RunInputs(datasets, run.parameters, job, run.entries)
    inputs.files.mkdir()
    outcome: Outcome = import_string(run.declaration.run)(inputs, part_of(progress, 0, 0.9))

    tables = {}
    for done, (name, frame) in enumerate(outcome.tables.items()):
        step = part_of(progress, *(0.9 + 0.1 * n / len(outcome.tables) for n in (done, done + 1)))
        tables[name] = store_table(
            run, job, run.declaration.table(name), frame, outcome.painted.get(name), step
        )
    from_imports = [
        dataset.about(notice) for dataset in datasets for notice in dataset.report.get("notices", [])
    ]
    return plain(
        {
            **outcome.figures,
            "notices": outcome.notices + from_imports,
            "tables": tables,
            "files": sorted(file.name for file in inputs.files.iterdir()),
            "version": __version__,
        }
    )


def plain(value: Any) -> Any:
    """`value` as strict JSON: no NumPy types, and null for NaN."""
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [plain(item) for item in value]
    if isinstance(value, np.generic):
        value = value.item()
    if value is pd.NaT or value is pd.NA or (isinstance(value, float) and not math.isfinite(value)):
        return None
    return value.date().isoformat() if isinstance(value, pd.Timestamp) else value


def store_table(
    run: Run, job: Job, table: Table, frame: pd.DataFrame, painted: pd.DataFrame | None, progress: Progress
) -> dict[str, Any]:
    painted = pd.DataFrame(painted, frame.index).round(3).reset_index(drop=True)
    frame = frame.reset_index(drop=True)
    cells = pd.DataFrame(frame).reindex(columns=[column.key for column in table.columns])
    cells = cells.astype({column.key: "Int64" for column in table.columns if column.kind == "integer"})
    placed = isinstance(frame, gpd.GeoDataFrame) and frame.geometry.notna().any()
    shapes = frame.geometry.to_crs(WGS84).to_numpy() if placed else np.full(len(frame), None)
    for start in range(0, len(frame), BATCH):
        progress(0.5 * start / len(frame), message("runs.storing"))
        batch = shapes[start : start + BATCH]
        records = plain(cells[start : start + BATCH].to_dict("records"))
        Row.objects.bulk_create(
            Row(
                run=run,
                attempt=job.attempt,
                table=table.name,
                position=start + offset,
                lookup=str(values.get(table.lookup) or "")[:255],
                values={key: value for key, value in values.items() if value is not None},
                geometry=wkb,
                **dict(zip(("west", "south", "east", "north"), box, strict=True)),
            )
            for offset, (values, wkb, box) in enumerate(
                zip(records, shapely.to_wkb(batch), plain(shapely.bounds(batch)), strict=True)
            )
        )
    if not placed:
        return {"rows": len(frame)}
    progress(0.5, message("runs.drawing"))
    shown = cells[[column.key for column in table.columns if column.on_map]].assign(position=cells.index)
    shown = shown.astype(dict.fromkeys(shown.select_dtypes(bool), int)).round(3)
    if table.title:
        shown["title"] = cells[list(table.title)].astype("str").bfill(axis=1).iloc[:, 0]
    layer = gpd.GeoDataFrame(shown.join(painted), geometry=shapes, crs=WGS84).dropna(subset="geometry")
    whole_from = write_tiles(layer, job.folder, table.name)
    return {"rows": len(frame), "bounds": layer.total_bounds, "whole_from_zoom": whole_from}
