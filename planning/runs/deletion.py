"""Deleting a project, a dataset or a run, with all that rests on it."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from filelock import FileLock, Timeout

from ml.messages import InputError
from planning.datasets.models import Dataset
from planning.datasets.readers.photos import photo_path
from planning.jobs.models import ACTIVE, Job
from planning.projects.models import Project
from planning.projects.services import record
from planning.runs.models import Run


def files_lock() -> FileLock:
    """Held by a backup, whose rows would otherwise name files that have gone."""
    return FileLock(settings.HOME / "files.lock")


@dataclass(frozen=True)
class Loss:
    subject: Project | Dataset | Run
    project: Project
    datasets: list[Dataset]
    runs: list[Run]
    reports: list[Job]

    @classmethod
    def of(cls, subject: Project | Dataset | Run) -> Self:
        project = subject if isinstance(subject, Project) else subject.project
        datasets, runs = (
            list(project.datasets.select_related("job").order_by("pk")),
            project.runs.defer("entries"),
        )
        if isinstance(subject, Run):
            datasets, runs = [], runs.filter(Q(pk=subject.pk) | Q(baseline=subject))
        elif isinstance(subject, Dataset):
            gone = {subject.pk}
            gone.update(
                own.pk for own in datasets if own.extends_id in gone
            )  # In order, so it follows a chain.
            datasets, runs = (
                [own for own in datasets if own.pk in gone],
                runs.filter(inputs__in=gone).distinct(),
            )
        lost = {run.pk for run in runs}
        reports = [
            own for own in project.jobs.filter(kind="report") if lost.intersection(own.result.get("runs", ()))
        ]
        return cls(subject, project, datasets, list(runs), reports)

    def others(self) -> list[list[Any]]:
        """The datasets, runs and reports that go with the subject."""
        return [
            [own for own in kind if own != self.subject] for kind in (self.datasets, self.runs, self.reports)
        ]

    def delete(self, user: Any) -> None:
        """A worker that is at one of the jobs finds its row gone, and stops."""
        try:
            with files_lock().acquire(timeout=5):
                with transaction.atomic():
                    kind = self.subject._meta.model_name
                    record(self.project, user, "deleted", f"{kind}: {self.subject}")
                    paths = [] if kind == "project" else self._delete_rows()
                    if kind == "project":
                        self.project.delete()
                for path in paths:
                    shutil.rmtree(path, ignore_errors=True) if path.is_dir() else path.unlink(missing_ok=True)
        except Timeout as error:
            raise InputError("projects.backing_up") from error

    def _delete_rows(self) -> list[Path]:
        """Returns the files that nothing needs any longer."""
        project, photos = self.project, _photos(self.datasets)
        kept = list(project.datasets.exclude(pk__in=[own.pk for own in self.datasets]).select_related("job"))
        originals = {own.original for own in self.datasets} - {own.original for own in kept}
        previews = project.jobs.filter(
            kind="preview", arguments__digest__in=[path.stem for path in originals]
        )
        jobs = [own.job_id for own in self.datasets if own.job_id] + [own.job_id for own in self.runs]
        jobs += [own.pk for own in (*self.reports, *previews)]
        if photos and any(own.role == "photos" and own.job and own.job.state in ACTIVE for own in kept):
            raise InputError("projects.photos_importing")
        paths = [
            *originals,
            *(own.faults for own in self.datasets),
            *(project.folder / "jobs" / str(pk) for pk in jobs),
        ]
        paths += [photo_path(project.folder, digest) for digest in photos - _photos(kept if photos else [])]
        project.datasets.filter(pk__in=[own.pk for own in self.datasets]).delete()
        project.jobs.filter(pk__in=jobs).delete()
        return paths


def _photos(datasets: list[Dataset]) -> set[str]:
    return {
        digest for own in datasets if own.role == "photos" and own.report for digest in own.frame()["digest"]
    }
