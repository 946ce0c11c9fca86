"""Starting a study, and reading its results."""

from collections.abc import Iterable
from typing import Any

from django.contrib import messages
from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from dashboard.access import get_project, get_run, get_table, require
from dashboard.exports.formats import SPATIAL, WRITERS
from dashboard.pages.maps import map_settings
from dashboard.pages.presentation import presenter, show
from dashboard.pages.projects import project_page
from dashboard.row_filters import RowFilter
from ml.messages import InputError
from planning.messages import say
from planning.projects.models import Level
from planning.registry import studies
from planning.runs.declaration import Table
from planning.runs.models import Row, Run
from planning.runs.services import missing_roles, start_run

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
    fields = study.parameters.base_fields
    context = {
        "run": run,
        "study": study,
        "inputs": inputs,
        "credits": sorted({d.credit for d in inputs} - {""}),
    }
    context["parameters"] = [
        (field.label, _setting(field, run.parameters.get(key))) for key, field in fields.items()
    ]
    if run.job.done:
        page = presenter(run.study)
        results = page.results(run)
        context |= {
            "figures": page.headline(run),
            "results": results,
            "map": map_settings(run.project, run, results.views),
            "first": _listing(run, run.tables[0], run.rows(run.tables[0].name)[:FIRST_ROWS]),
            "downloads": [(t, run.summary["tables"][t.name]["rows"], _formats(run, t)) for t in run.tables],
            "newer": run.project.runs.published()
            .filter(study=study.name, pk__gt=run.baseline_id or run.pk)
            .first(),
        }
    return project_page(request, run.project, "run", **context)


def table_page(request: HttpRequest, pk: int, name: str) -> HttpResponse:
    run = get_run(request.user, pk)
    table = get_table(run, name)
    rows = RowFilter(run, table, request.GET, other_keys=["page"])
    page = Paginator(rows.qs if rows.is_valid() else rows.qs.none(), PAGE_ROWS).get_page(
        request.GET.get("page")
    )
    return project_page(
        request,
        run.project,
        "table",
        run=run,
        study=run.main_study,
        page=page,
        listing=_listing(run, table, page),
        errors=[error for errors in rows.form.errors.values() for error in errors],
        choices=[(c, request.GET.get(c.key)) for c in table.columns if c.names and c.listed and c.choosable],
        formats=_formats(run, table),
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


def _setting(field: Any, value: Any) -> str:
    shown, names = field.prepare_value(value), dict(getattr(field, "choices", ()))
    items = shown if isinstance(shown, list) else [shown]
    return ", ".join(str(names.get(item, item)) for item in items if item is not None) or "—"


def _formats(run: Run, table: Table) -> list[str]:
    return [kind for kind in WRITERS if kind not in SPATIAL or run.bounds(table.name)]


def _listing(run: Run, table: Table, rows: Iterable[Row]) -> dict[str, Any]:
    rows = list(rows)
    columns = [c for c in table.columns if c.listed and any(row.values.get(c.key, "") != "" for row in rows)]
    lines = [(row.position, [show(column, row.values.get(column.key)) for column in columns]) for row in rows]
    return {"table": table, "columns": columns, "lines": lines}
