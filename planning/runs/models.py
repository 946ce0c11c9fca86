from pathlib import Path
from typing import Any, Self

import shapely
from django.conf import settings
from django.db import models
from django.urls import reverse

from planning.datasets.models import Dataset
from planning.jobs.models import Job, State
from planning.projects.models import Project
from planning.registry import declarations, studies
from planning.runs.declaration import Study, Table


class RunQuerySet(models.QuerySet["Run"]):
    def published(self) -> Self:
        """Newest first."""
        return self.filter(job__state=State.DONE).select_related("job__project", "project")

    def current(self, study: str) -> "Run | None":
        return self.published().filter(study=study).first()


class Run(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="runs")
    study = models.CharField(max_length=40)
    parameters = models.JSONField()
    entries = models.JSONField(default=dict, help_text="What people had entered when it was started.")
    baseline = models.ForeignKey("self", models.CASCADE, null=True, related_name="derived")
    inputs = models.ManyToManyField(Dataset, related_name="runs")
    generated = models.BooleanField(help_text="Some input was made by a program, not measured.")
    job = models.OneToOneField(Job, models.CASCADE, related_name="run")
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    objects = RunQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.study} {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.pk])

    @property
    def declaration(self) -> Study:
        return declarations()[self.study]

    @property
    def main_study(self) -> Study:
        """The one whose pages it stands among."""
        return studies()[self.study.partition(".")[0]]

    @property
    def summary(self) -> dict[str, Any]:
        """Empty until published; then `metrics`, `notices`, `tables`, `files` and the study's own figures."""
        return self.job.result

    @property
    def tables(self) -> list[Table]:
        return [table for table in self.declaration.tables if table.name in self.summary.get("tables", {})]

    @property
    def lacks_skill(self) -> bool:
        """Some model of it did no better than a constant guess."""
        return any(".no_skill" in notice["code"] for notice in self.summary.get("notices", []))

    def bounds(self, table: str) -> list[float] | None:
        """West, south, east and north of a table's places; None if it has none."""
        return self.summary["tables"].get(table, {}).get("bounds")

    def file(self, name: str) -> Path:
        """One of the summary's `files`."""
        return self.job.folder / "files" / name

    def rows(self, table: str) -> models.QuerySet["Row"]:
        """The published rows of a table. Those of any other attempt are never seen."""
        rows = Row.objects.filter(run=self, attempt=self.job.attempt, table=table).order_by("position")
        return rows if self.job.done else rows.none()


class Row(models.Model):
    """One row of a result table. Its columns are declared by the study."""

    run = models.ForeignKey(Run, models.CASCADE, db_index=False, related_name="+")
    attempt = models.PositiveIntegerField()
    table = models.CharField(max_length=40)
    position = models.PositiveIntegerField()
    lookup = models.CharField(max_length=255, blank=True)
    values = models.JSONField(
        help_text="By column key. A blank is left out, since databases order JSON null differently."
    )
    geometry = models.BinaryField(null=True, help_text="WKB in WGS84.")
    west = models.FloatField(null=True)
    south = models.FloatField(null=True)
    east = models.FloatField(null=True)
    north = models.FloatField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["run", "attempt", "table", "position"], name="one_row")
        ]
        indexes = [
            models.Index(fields=["run", "attempt", "table", "lookup", "position"]),
            models.Index(fields=["run", "table", "west", "south", "east", "north"]),
        ]

    def __str__(self) -> str:
        return f"{self.table} {self.position}"

    @property
    def shape(self) -> shapely.Geometry | None:
        return shapely.from_wkb(bytes(self.geometry)) if self.geometry else None
