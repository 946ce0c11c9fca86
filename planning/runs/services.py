from collections.abc import Mapping
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.module_loading import import_string

from ml.messages import InputError
from planning.datasets.models import Dataset
from planning.jobs import lifecycle
from planning.jobs.models import ACTIVE
from planning.projects.models import Project
from planning.runs.declaration import Study
from planning.runs.models import Run


def missing_roles(project: Project, study: Study, current: list[Dataset]) -> list[tuple[str, ...]]:
    present = {dataset.role for dataset in current}
    present |= import_string(study.supplied)(project) if study.supplied else set()
    return [group for group in study.needs if present.isdisjoint(group)]


@transaction.atomic
def start_run(
    project: Project, study: Study, given: Mapping[str, Any], *, user: User | None = None, here: bool = False
) -> Run:
    """Run `study` on the project's current datasets, as they are now."""
    parameters = study.parameters.settle(given)
    datasets = project.datasets.filter(role__in=[role.name for role in study.roles])
    if importing := datasets.filter(job__state__in=ACTIVE).first():
        raise InputError("runs.import_pending", file=importing.name)
    inputs = datasets.current()
    if missing := missing_roles(project, study, inputs):
        raise InputError("runs.input_missing", roles=[" / ".join(group) for group in missing])
    run = project.runs.create(
        study=study.name,
        parameters=parameters,
        entries=import_string(study.entries)(project) if study.entries else {},
        generated=any(dataset.rests_on_generated for dataset in inputs),
        job=lifecycle.create(project, "run", queue=study.queue, here=here),
        created_by=user,
    )
    run.inputs.set(inputs)
    return run


@transaction.atomic
def start_derived_run(
    baseline: Run, study: Study, entries: dict[str, Any], *, user: User | None = None, here: bool = False
) -> Run:
    """On the inputs and parameters of `baseline`, whatever has been uploaded since."""
    run = baseline.project.runs.create(
        study=study.name,
        baseline=baseline,
        parameters=baseline.parameters,
        entries=entries,
        generated=baseline.generated,
        job=lifecycle.create(baseline.project, "run", queue=study.queue, here=here),
        created_by=user,
    )
    run.inputs.set(baseline.inputs.all())
    return run
