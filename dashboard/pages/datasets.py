"""A project's files: upload, preview, choices, and what the import found."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from dashboard.access import get_dataset, get_project, require
from dashboard.pages.dataset_forms import ReadingForm, UploadForm
from dashboard.pages.presentation import Grid
from dashboard.pages.projects import project_page
from ml.messages import InputError
from planning.datasets.models import Dataset
from planning.datasets.readers.tables import list_sheets
from planning.datasets.readers.vectors import list_layers
from planning.datasets.reading import open_source
from planning.datasets.roles import Role
from planning.datasets.services import start_import, store_draft
from planning.messages import say
from planning.projects.models import Level
from planning.registry import roles

PREVIEW_ROWS, READ_ROWS = 5, 200


def dataset_list(request: HttpRequest, pk: int) -> HttpResponse:
    project = get_project(request.user, pk)
    form = UploadForm(request.POST or None, request.FILES or None, initial={"role": request.GET.get("role")})
    if request.method == "POST":
        require(project, request.user, Level.ADMIN)
    if form.is_valid():
        fields = dict(form.cleaned_data)
        role, file = roles()[fields.pop("role")], fields.pop("file")
        try:
            dataset = store_draft(project, role, file.file, file.name, created_by=request.user, **fields)
        except InputError as error:
            form.add_error(None, say(error.message))
        else:
            if role.format_of(dataset.original) in ("photos", "archive"):
                start_import(dataset, role, columns={})
            return redirect(dataset)
    datasets = project.datasets.select_related("job")
    return project_page(
        request, project, "datasets", form=form, datasets=datasets, current=project.datasets.current()
    )


def dataset_page(request: HttpRequest, pk: int) -> HttpResponse:
    dataset = get_dataset(request.user, pk, Level.ADMIN if request.method == "POST" else Level.VIEWER)
    role, job = roles()[dataset.role], dataset.job
    context: dict[str, Any] = {"dataset": dataset, "role": role}
    context["columns"] = [
        (f.label, header) for f in role.fields if (header := dataset.report.get("columns", {}).get(f.key))
    ]
    choosing = job is None or job.retryable or "again" in request.GET
    readable = role.format_of(dataset.original) not in ("photos", "archive")
    if choosing and readable and dataset.project.allows(request.user, Level.ADMIN):
        layer = request.GET.get("layer", dataset.layer)
        headers, candidates = _preview(dataset, role, layer, context)
        form = ReadingForm(request.POST or None, dataset, role, headers, candidates)
        if form.is_valid():
            try:
                start_import(dataset, role, layer=layer, **form.choices())
                return redirect(dataset)
            except InputError as error:
                form.add_error(None, say(error.message))
        context |= {"form": form, "layer": layer}
    return project_page(request, dataset.project, "dataset", readable=readable, **context)


def _preview(
    dataset: Dataset, role: Role, layer: str, context: dict[str, Any]
) -> tuple[list[str], dict[str, list[str]]]:
    """The file's headers and those that fit each field. Its first rows, or its fault, go into `context`."""
    kind = role.format_of(dataset.original)
    if kind == "raster":
        return [], {}
    try:
        context["layers"] = (list_sheets if kind == "table" else list_layers)(dataset.original)
        chosen = dataset.columns if layer == dataset.layer else {}
        source, candidates = open_source(dataset.original, role, chosen, layer=layer, most_rows=READ_ROWS)
    except InputError as error:
        context["problem"] = error.message
        return [], {}
    first = source.cells.head(PREVIEW_ROWS).fillna("")
    context["preview"] = Grid("", list(first), [[cell[:60] for cell in row] for row in first.to_numpy()])
    return list(first), candidates


@require_POST
def withdraw(request: HttpRequest, pk: int) -> HttpResponse:
    """Takes a dataset out of use or puts it back. Past runs keep it either way."""
    dataset = get_dataset(request.user, pk, Level.ADMIN)
    Dataset.objects.filter(pk=pk).update(withdrawn="restore" not in request.POST)
    return redirect("datasets", dataset.project_id)
