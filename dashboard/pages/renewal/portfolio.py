"""All of a project's works at once, and adding one on the map."""

from typing import Any

import pandas as pd
import shapely
from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from dashboard.access import get_project
from dashboard.charts.chart import ORANGE
from dashboard.charts.renewal import area_by_mode
from dashboard.pages.drawing import ShapeField
from dashboard.pages.maps import map_settings, mark
from dashboard.pages.projects import project_page
from dashboard.pages.renewal.explaining import mode_title
from dashboard.pages.renewal.forms import NewWorksForm
from dashboard.pages.renewal.presenter import layers, works_address, works_title
from ml.renewal.rules import category_of
from planning.datasets.models import current_districts
from planning.projects.models import Level, Project
from planning.renewal.entries import add_works, enter_values, is_outdated, keys_within
from planning.renewal.names import CATEGORY_NAMES, STATUS_NAMES, SURVEY_NAMES
from planning.renewal.study import STUDY
from planning.runs.models import Row, Run

LISTED = 10


class CategoryForm(forms.Form):
    shape = ShapeField(required=False)
    district = forms.TypedChoiceField(label=_("Or a district"), coerce=int, required=False, empty_value=None)
    category = forms.ChoiceField(
        label=_("Category"), choices={**CATEGORY_NAMES, "": _("As in the file")}, required=False, initial="UT"
    )

    def __init__(self, data: Any, project: Project) -> None:
        super().__init__(data)
        self.districts = pd.DataFrame(current_districts(project), columns=["name", "geometry"])
        names = self.districts["name"].to_dict()
        self.fields["district"].choices = {"": "—", **names}  # type: ignore[attr-defined]
        self.fields["district"].disabled = not names

    def area(self) -> shapely.Geometry:
        return self.cleaned_data["shape"] or self.districts.geometry[self.cleaned_data["district"]]

    def clean(self) -> dict[str, Any]:
        if not self.errors and (self.cleaned_data["shape"] is None) == (
            self.cleaned_data["district"] is None
        ):
            raise forms.ValidationError(_("Either draw an area or choose a district."))
        return self.cleaned_data


def portfolio_page(request: HttpRequest, pk: int) -> HttpResponse:
    project = get_project(request.user, pk, Level.PLANNER if request.method == "POST" else Level.VIEWER)
    if not (run := project.runs.current(STUDY.name)):
        return project_page(request, project, "renewal/portfolio", study=STUDY)
    form = CategoryForm(request.POST or None, project)
    if form.is_valid():
        if keys := keys_within(run, form.area()):
            enter_values(project, keys, {"category": form.cleaned_data["category"] or None})
            messages.success(request, _("Works whose category was set: {count}.").format(count=len(keys)))
            return redirect(request.path)
        form.add_error(None, _("No works lies there."))
    rows = run.rows("works").exclude(values__outcome="hold")
    close = rows.filter(values__close_call=True, values__status="recommended")
    unsurveyed = rows.filter(values__status="provisional")
    return project_page(
        request,
        project,
        "renewal/portfolio",
        study=STUDY,
        run=run,
        form=form,
        outdated=is_outdated(run),
        map=map_settings(project, run, layers(run)),
        chart=area_by_mode(run),
        close={
            "count": _count(close),
            "lines": [
                _line(run, row, *(mode_title(row.values[key]) for key in ("mode", "runner_up")))
                for row in close[:LISTED]
            ],
        },
        surveys=[
            (key, name, count)
            for key, name in SURVEY_NAMES.items()
            if (count := _count(unsurveyed.filter(values__survey=key)))
        ],
        **_entered(project, run),
    )


def _count(rows: QuerySet[Row]) -> int:
    return rows.order_by().values("lookup").distinct().count()


def _line(run: Run, row: Row, *cells: Any) -> dict[str, Any]:
    return {"title": works_title(row.values), "address": works_address(run, row), "cells": cells}


def _entered(project: Project, run: Run) -> dict[str, Any]:
    """The adopted modes beside the run's recommendations, and the entries whose works the run lacks."""
    adoptions = {own.key: own for own in project.adoptions.order_by("pk")}
    rows: dict[str, Row] = {}
    for row in run.rows("works").filter(lookup__in=project.adoptions.values("key")):
        if row.lookup not in rows or row.values["category"] == category_of(adoptions[row.lookup].mode):
            rows[row.lookup] = row
    adopted = []
    for key, row in rows.items():
        mode, status = row.values.get("mode"), row.values["status"]
        now = mode_title(mode) if status == "recommended" else STATUS_NAMES[status]
        adopted.append(
            _line(run, row, mode_title(adoptions[key].mode), now, adoptions[key].reason)
            | {"differs": mode != adoptions[key].mode}
        )
    listed = run.rows("works").values("lookup")
    orphans = [f"{own.title}: {mode_title(own.mode)}" for key, own in adoptions.items() if key not in rows]
    orphans += [
        f"{own.key.partition(':')[2]}: {', '.join(f'{field} = {value}' for field, value in own.values.items())}"
        for own in project.works_entries.filter(geometry__isnull=True).exclude(key__in=listed)
    ]
    return {"adopted": sorted(adopted, key=lambda line: not line["differs"]), "orphans": orphans}


def add_page(request: HttpRequest, pk: int) -> HttpResponse:
    project = get_project(request.user, pk, Level.PLANNER)
    added = project.works_entries.filter(geometry__isnull=False).order_by("pk")
    if key := request.POST.get("remove"):
        added.filter(key=key.replace("\0", "")).delete()
        return redirect(request.path)
    form = NewWorksForm(request.POST or None)
    if form.is_valid():
        add_works(project, form.cleaned_data.pop("shape"), form.cleaned_data)
        return redirect(request.path)
    run = project.runs.current(STUDY.name)
    marks = [mark(entry.geometry, ORANGE, entry.values["name"]) for entry in added if entry.geometry]
    shown = run and map_settings(project, run, layers(run), marks=marks)
    context = {
        "map": shown or map_settings(project, marks=marks),
        "outdated": is_outdated(run) if run else bool(added),
    }
    return project_page(
        request, project, "renewal/add", study=STUDY, run=run, form=form, added=added, **context
    )
