"""Starting a study, and reading its results."""

from typing import Any

import numpy as np
from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from dashboard.access import get_project, get_run, get_table, require
from dashboard.exports.formats import FORMATS, SPATIAL
from dashboard.pages.maps import map_settings
from dashboard.pages.presentation import listing, presenter
from dashboard.pages.projects import project_page
from dashboard.row_filters import Selection, select
from ml.messages import InputError
from planning.messages import say
from planning.projects.models import Level
from planning.registry import studies
from planning.runs.declaration import Table
from planning.runs.models import Run
from planning.runs.services import changed_inputs, missing_roles, start_run

PAGE_ROWS, FIRST_ROWS, PAST_RUNS = 50, 8, 30


def study_page(request: HttpRequest, pk: int, name: str) -> HttpResponse:
    """The current run or, with `?new` or before there is one, the form that starts a run."""
    project = get_project(request.user, pk)
    if not (study := studies().get(name)):
        raise Http404
    runs = project.runs.filter(study=name).select_related("job")
    if request.method == "POST":
        require(project, request.user, Level.PLANNER)
    elif "new" not in request.GET and (run := runs.published().first() or runs.first()):
        return redirect(run)
    last = runs.first()
    form = study.parameters(
        None if "again" in request.POST else request.POST or None, initial=last.parameters if last else None
    )
    form.order_fields([key for key in form.fields if key != "seed"])
    if "again" in request.POST or form.is_valid():
        assert isinstance(request.user, User)
        given = (last.parameters if last else {}) if "again" in request.POST else form.stored()
        try:
            return redirect(start_run(project, study, given, user=request.user))
        except InputError as error:
            messages.error(request, say(error.message))
    current = project.datasets.current()
    missing = {role for group in missing_roles(project, study, current) for role in group}
    inputs = [
        (role, [d for d in current if d.role == role.name], role.name in missing) for role in study.roles
    ]
    return project_page(
        request, project, "study", study=study, form=form, inputs=inputs, runs=runs[:PAST_RUNS]
    )


def run_page(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_run(request.user, pk)
    study, inputs = run.main_study, run.inputs.order_by("pk")
    context = {
        "run": run,
        "study": study,
        "inputs": inputs,
        "credits": sorted({d.credit for d in inputs} - {""}),
    }
    context["parameters"] = parameters_of(run)
    if run.job.done:
        page = presenter(run.study)
        results = page.results(run)
        context |= {
            "figures": page.headline(run),
            "results": results,
            "map": map_settings(run.project, run, results.views),
            "first": listing(run.tables[0], run.rows(run.tables[0].name)[:FIRST_ROWS]),
            "downloads": [(t, run.summary["tables"][t.name]["rows"], formats_of(run, t)) for t in run.tables],
            "changed": changed_inputs(run, run.project.datasets.current()),
            "others": run.project.runs.published().filter(study=run.study).exclude(pk=run.pk).exists(),
            "newer": run.project.runs.published()
            .filter(study=study.name, pk__gt=run.baseline_id or run.pk)
            .first(),
        }
    return project_page(request, run.project, "run", **context)


def table_page(request: HttpRequest, pk: int, name: str) -> HttpResponse:
    run = get_run(request.user, pk)
    table = get_table(run, name)
    try:
        selection, errors = select(run, table, request.GET, other_keys=["page"]), []
    except ValidationError as error:
        selection, errors = Selection(run, table, np.arange(0)), error.messages
    page = Paginator(selection, PAGE_ROWS).get_page(request.GET.get("page"))
    return project_page(
        request,
        run.project,
        "table",
        run=run,
        study=run.main_study,
        page=page,
        listing=listing(table, page),
        errors=errors,
        filters=[(key, value) for key, value in request.GET.items() if key != "page"],
        choices=[(c, request.GET.get(c.key)) for c in table.columns if c.names and c.listed and c.choosable],
        formats=formats_of(run, table),
    )


def row_page(request: HttpRequest, pk: int, name: str, position: int) -> HttpResponse:
    run = get_run(request.user, pk)
    table = get_table(run, name)
    detail = presenter(run.study).detail(run, get_object_or_404(run.rows(name), position=position))
    if "fragment" in request.GET:
        return render(request, "parts/detail.html", {"run": run, "detail": detail})
    return project_page(
        request, run.project, "row", run=run, study=run.main_study, table=table, detail=detail
    )


def parameters_of(run: Run) -> list[tuple[Any, str]]:
    fields = run.main_study.parameters.base_fields
    return [(field.label, _setting(field, run.parameters.get(key))) for key, field in fields.items()]


def _setting(field: Any, value: Any) -> str:
    shown, names = field.prepare_value(value), dict(getattr(field, "choices", ()))
    items = shown if isinstance(shown, list) else [shown]
    return ", ".join(str(names.get(item, item)) for item in items if item is not None) or "—"


def formats_of(run: Run, table: Table) -> dict[str, str]:
    return {kind: name for kind, name in FORMATS.items() if kind not in SPATIAL or run.bounds(table.name)}
