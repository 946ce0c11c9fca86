"""Storing what planners enter, and the copy of it that a run takes."""

import uuid
from collections.abc import Iterable, Mapping
from typing import Any

import shapely
from django.db import transaction

from planning.projects.models import Project
from planning.renewal.models import Entry
from planning.runs.models import Row, Run


def snapshot(project: Project) -> dict[str, Any]:
    edition = project.editions.first()
    return {
        "works": list(project.works_entries.order_by("pk").values("key", "values", "geometry")),
        "adopted": list(project.adoptions.order_by("pk").values("key", "mode", "reason")),
        "edition": edition
        and {"version": edition.version, "book": edition.book, "at": edition.created_at.timestamp()},
    }


def supplied(project: Project) -> set[str]:
    return {"works"} if project.works_entries.filter(geometry__isnull=False).exists() else set()


def is_outdated(run: Run) -> bool:
    """Entries or the rule book have changed since. An adopted mode changes no result."""
    now = snapshot(run.project)
    return any(now[key] != run.entries[key] for key in ("works", "edition"))


def add_works(project: Project, shape: shapely.Geometry, values: Mapping[str, Any]) -> Entry:
    given = {field: value for field, value in values.items() if value not in (None, "")}
    return project.works_entries.create(
        key=f"added:{uuid.uuid4().hex}", values=given, geometry=shape.__geo_interface__
    )


@transaction.atomic
def enter_values(project: Project, keys: Iterable[str], values: Mapping[str, Any]) -> None:
    """Over what was entered before. None takes an entered value back."""
    kept = {entry.key: entry for entry in project.works_entries.select_for_update()}
    entries = []
    for key in dict.fromkeys(keys):
        merged = (kept[key].values if key in kept else {}) | dict(values)
        entries.append(
            Entry(project=project, key=key, values={f: v for f, v in merged.items() if v is not None})
        )
    Entry.objects.bulk_create(
        entries, 500, update_conflicts=True, update_fields=["values"], unique_fields=["project", "key"]
    )
    project.works_entries.filter(values={}, geometry__isnull=True).delete()


def keys_within(run: Run, area: shapely.Geometry) -> list[str]:
    west, south, east, north = area.bounds
    near = run.rows("works").filter(east__gte=west, north__gte=south, west__lte=east, south__lte=north)
    shapely.prepare(area)
    rows: Iterable[Row] = near.only("lookup", "geometry").iterator()
    return list(dict.fromkeys(row.lookup for row in rows if area.intersects(row.shape)))
