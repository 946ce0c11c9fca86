"""The import job."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import geopandas as gpd

from ml.messages import InputError, Progress, message
from planning.datasets.models import Dataset, newest
from planning.datasets.readers.photos import read_photos
from planning.datasets.readers.rasters import check_raster
from planning.datasets.reading import read_rows
from planning.datasets.services import start_import
from planning.datasets.tiles import write_tiles
from planning.jobs.models import Job
from planning.jobs.work import perform_here
from planning.registry import roles


@contextmanager
def blaming(dataset: Dataset) -> Iterator[None]:
    """Name the file in any input error from the block."""
    try:
        yield
    except InputError as error:
        raise InputError("datasets.in_file", file=dataset.name, problem=error.message) from error


def import_dataset(job: Job, progress: Progress) -> dict[str, Any]:
    dataset = job.dataset
    role = roles()[dataset.role]
    progress(0, message("datasets.reading"))
    with blaming(dataset):
        match role.format_of(dataset.original):
            case "raster":
                return {"crs": check_raster(dataset.original, dataset.crs)}
            case "archive":
                assert role.check_archive is not None
                return role.check_archive(dataset.original)
            case "photos":
                frame, notices = read_photos(dataset.original, dataset.name, job.project.folder, progress)
                report: dict[str, Any] = {"notices": notices}
            case _:
                reading = read_rows(
                    dataset.original,
                    role,
                    chosen=dataset.columns,
                    crs=dataset.crs,
                    layer=dataset.layer,
                    load_roads=lambda: _current_roads(job),
                )
                frame = reading.frame
                report = {key: getattr(reading, key) for key in ("columns", "unused", "crs", "notices")}
                if (earlier := dataset.extends) and role.append:
                    frame, joining = role.append(
                        earlier.frame(), frame, earlier.report["columns"], reading.columns
                    )
                    report |= {"columns": earlier.report["columns"] | reading.columns}
                    report["notices"] += joining
                if role.look_over:
                    report["notices"] += role.look_over(frame, report["columns"])
    frame.to_parquet(job.folder / "rows.parquet")
    if isinstance(frame, gpd.GeoDataFrame):
        report["bounds"] = frame.total_bounds.tolist()
    if role.backdrop:
        progress(0.5, message("runs.drawing"))
        write_tiles(frame[["geometry"]], job.folder, role.name)
    return {**report, "rows": len(frame)}


def import_here(dataset: Dataset, *, crs: str = "") -> None:
    """For a job that has made a file: imports it in this process, and fails as the import does."""
    job = start_import(dataset, roles()[dataset.role], columns={}, crs=crs, here=True)
    perform_here(job)
    if not job.done:
        error = job.error or message("datasets.cancelled", file=dataset.name)
        raise InputError(error["code"], **error["values"])


def _current_roads(job: Job) -> gpd.GeoDataFrame | None:
    roads = newest(job.project.datasets.current(), "roads")
    return roads.frame() if roads else None
