"""The demo job: makes the files, imports them as a user's would be, and queues a real run of each study."""

import tempfile
from pathlib import Path
from typing import Any

from django.db import transaction

from ml.messages import Progress, message
from planning.datasets.importing import import_here
from planning.datasets.services import store_path
from planning.demo.files import HELSINKI, PARAMETERS, write_demo_files
from planning.jobs import lifecycle
from planning.jobs.models import Job
from planning.registry import roles, studies
from planning.runs.services import start_run

CREDIT = "© OpenStreetMap contributors (ODbL)"


def load_demo(job: Job, progress: Progress) -> dict[str, Any]:
    project = job.project
    # What an earlier attempt or a user has put there stays in use.
    present = {(dataset.role, dataset.year) for dataset in project.datasets.current()}
    progress(0, message("demo.generating"))
    with tempfile.TemporaryDirectory(dir=job.folder) as scratch:
        files = write_demo_files(Path(scratch))
        for done, ((name, year), path) in enumerate(files.items(), 1):
            if (name, year) in present:
                continue
            progress(done / (len(files) + 1), message("datasets.importing", file=path.name))
            real, role = path.parent == HELSINKI, roles()[name]
            dataset = store_path(
                project, role, path, year=year, generated=not real, credit=CREDIT if real else ""
            )
            import_here(dataset)
    with transaction.atomic():
        for name, parameters in PARAMETERS.items():
            if lifecycle.held(job).exists() and not project.runs.filter(study=name).exists():
                start_run(project, studies()[name], parameters)
    return {}
