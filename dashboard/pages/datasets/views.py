from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from dashboard.access import get_dataset, get_project, require
from dashboard.pages.datasets.forms import UploadForm
from dashboard.pages.datasets.wizard import wizard_page
from dashboard.pages.projects import project_page
from ml.messages import InputError, message
from planning.datasets.models import Dataset
from planning.datasets.readers.limits import UPLOAD_BYTES
from planning.datasets.services import start_import
from planning.datasets.uploads import PIECE_BYTES, keep_upload
from planning.messages import say
from planning.projects.models import Level
from planning.registry import roles


def dataset_list(request: HttpRequest, pk: int) -> HttpResponse:
    project = get_project(request.user, pk)
    form = UploadForm(request.POST or None, initial={"role": request.GET.get("role")})
    if request.method == "POST":
        require(project, request.user, Level.ADMIN)
    if form.is_valid():
        role = roles()[form.cleaned_data["role"]]
        try:
            dataset = keep_upload(project, role, form.cleaned_data["upload"], created_by=request.user)
        except InputError as error:
            form.add_error(None, say(error.message))
        else:
            if role.made_by_runs:
                start_import(dataset, role)
            return redirect(dataset)
    uploading = {
        "address": reverse("api:uploads", args=[pk]),
        "piece": PIECE_BYTES,
        "most": UPLOAD_BYTES,
        "too_large": say(message("datasets.too_many_bytes", mb="{mb}", most=UPLOAD_BYTES >> 20)),
        "roles": {
            name: {
                "help": str(role.help),
                "suffixes": role.suffixes,
                "wrong": say(
                    message(
                        "datasets.wrong_format", file="{file}", role=str(role.label), suffixes=role.suffixes
                    )
                ),
                "blank": "" if role.made_by_runs else reverse("api:template", args=[pk, name]),
            }
            for name, role in roles().items()
        },
    }
    context = {"datasets": project.datasets.select_related("job"), "current": project.datasets.current()}
    return project_page(request, project, "datasets/list", form=form, uploading=uploading, **context)


def dataset_page(request: HttpRequest, pk: int) -> HttpResponse:
    dataset = get_dataset(request.user, pk, Level.ADMIN if request.method == "POST" else Level.VIEWER)
    role, job = roles()[dataset.role], dataset.job
    readable = not role.made_by_runs
    choosing = job is None or job.retryable or "again" in request.GET or "fragment" in request.GET
    if choosing and readable and dataset.project.allows(request.user, Level.ADMIN):
        return wizard_page(request, dataset, role)
    columns = [
        (f.label, header) for f in role.fields if (header := dataset.report.get("columns", {}).get(f.key))
    ]
    return project_page(
        request,
        dataset.project,
        "datasets/one",
        dataset=dataset,
        role=role,
        columns=columns,
        readable=readable,
    )


@require_POST
def withdraw(request: HttpRequest, pk: int) -> HttpResponse:
    """Takes a dataset out of use or puts it back. Past runs keep it either way."""
    dataset = get_dataset(request.user, pk, Level.ADMIN)
    Dataset.objects.filter(pk=pk).update(withdrawn="restore" not in request.POST)
    return redirect("datasets", dataset.project_id)
