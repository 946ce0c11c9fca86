"""Adding datasets: the page, the API, the batch command and the demo all come through here."""

import hashlib
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any
from zipfile import ZipFile

from django.db import transaction

from ml.messages import InputError
from planning.datasets.models import Dataset, newest
from planning.datasets.readers import limits
from planning.datasets.readers.places import parse_crs
from planning.datasets.readers.vectors import SHAPEFILE_PARTS
from planning.datasets.roles import Role
from planning.jobs import lifecycle
from planning.jobs.models import ACTIVE, Job
from planning.projects.models import Project

YEARS = range(1900, 2201)


def store_draft(
    project: Project, role: Role, file: IO[bytes], name: str, *, year: int | None = None, **fields: Any
) -> Dataset:
    """Keep the file, to be imported once the user has said how to read it."""
    if Path(name).suffix.lower() not in role.suffixes:
        raise InputError("datasets.wrong_format", file=name, role=role.name, suffixes=role.suffixes)
    if year is None and role.year == "required":
        raise InputError("datasets.year_missing", file=name, role=role.name)
    if year is not None and role.year == "none":
        raise InputError("datasets.year_unwanted", role=role.name)
    if year is not None and year not in YEARS:
        raise InputError("datasets.year_invalid", year=year)
    limits.check_bytes(file.seek(0, 2), limits.UPLOAD_BYTES)
    file.seek(0)
    digest = hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
    dataset = Dataset(project=project, role=role.name, year=year, name=name[-255:], digest=digest, **fields)
    dataset.original.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=dataset.original.parent) as scratch:
        file.seek(0)
        with Path(scratch, "copy").open("wb") as copy:
            shutil.copyfileobj(file, copy)
        Path(scratch, "copy").replace(dataset.original)
    dataset.save()
    return dataset


def store_path(project: Project, role: Role, path: Path, **fields: Any) -> Dataset:
    """As `store_draft`, for a local file. A folder, or a shapefile with its parts, is zipped first."""
    if not path.exists():
        raise InputError("datasets.path_missing", path=str(path))
    if path.is_dir():
        members = {file.relative_to(path): file for file in sorted(path.rglob("*")) if file.is_file()}
    elif path.suffix.lower() == ".shp":
        parts = [file for file in path.parent.iterdir() if file.suffix.lower() in SHAPEFILE_PARTS]
        members = {Path(file.name): file for file in parts if file.stem == path.stem}
    else:
        with path.open("rb") as file:
            return store_draft(project, role, file, path.name, **fields)
    project.folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=project.folder) as packed:
        name = path.resolve().stem
        with ZipFile(packed, "w", strict_timestamps=False) as archive:
            for member, source in members.items():
                archive.write(source, name / member)
        return store_draft(project, role, packed, f"{name}.zip", **fields)


def check_choices(role: Role, columns: Mapping[str, str], crs: str) -> str:
    """Refuse fields that the role lacks, and return the coordinate system in its stored spelling."""
    keys = [field.key for field in role.fields]
    if unknown := [key for key in columns if key not in keys]:
        raise InputError("datasets.field_unknown", field=unknown[0], role=role.name, fields=keys or ["—"])
    if crs and not role.dimensions and "raster" not in role.formats:
        raise InputError("datasets.crs_unwanted", role=role.name)
    return parse_crs(crs) if crs else ""


def _last_version(dataset: Dataset, role: Role) -> Dataset:
    versions = dataset.project.datasets.filter(role=role.name)
    if pending := versions.filter(job__state__in=ACTIVE).first():
        raise InputError("datasets.append_pending", file=pending.name)
    # An appended file that is read again takes its own place, or its first reading would stay in.
    last = (
        dataset.extends
        if dataset.job and dataset.job.done and dataset.extends
        else newest(versions.current(), role.name)
    )
    if not role.append or not last:
        raise InputError("datasets.append_impossible", role=role.name)
    return last


@transaction.atomic
def start_import(
    dataset: Dataset,
    role: Role,
    *,
    columns: Mapping[str, str],
    crs: str = "",
    layer: str = "",
    append: bool = False,
    here: bool = False,
) -> Job:
    """Import with these choices. A file that has been imported before becomes a new version."""
    dataset.crs = check_choices(role, columns, crs)
    dataset.columns, dataset.layer, dataset.withdrawn = dict(columns), layer, False
    dataset.extends = _last_version(dataset, role) if append else None
    dataset.generated |= bool(dataset.extends and dataset.extends.generated)
    if Dataset.objects.select_for_update().get(pk=dataset.pk).job_id is not None:
        dataset.pk, dataset._state.adding = None, True
    dataset.job = lifecycle.create(dataset.project, "import", here=here)
    dataset.save()
    return dataset.job
