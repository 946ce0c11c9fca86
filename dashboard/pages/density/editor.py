"""The list of scenarios, and the page on which one is drawn."""

from typing import Any

import geopandas as gpd
from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy as _

from dashboard.access import get_project, require
from dashboard.charts.chart import BLUE, ORANGE
from dashboard.pages.density import presenter
from dashboard.pages.density.pictures import class_names
from dashboard.pages.drawing import ShapeField
from dashboard.pages.maps import map_settings, mark
from dashboard.pages.projects import project_page
from ml.geo.projection import WGS84
from ml.messages import InputError
from planning.datasets.sketches import read_sketch
from planning.density.models import Scenario
from planning.density.scenarios import SHAPES, add_changes, snapshot, start_scenario
from planning.density.study import SCENARIO, STUDY
from planning.messages import say
from planning.projects.models import Level
from planning.runs.models import Run


class NameForm(forms.ModelForm):
    class Meta:
        model = Scenario
        fields = ["name"]


class ChangeForm(forms.Form):
    shape = ShapeField(required=False)
    file = forms.FileField(
        label=_("Or a file of areas and roads"),
        required=False,
        help_text=_("Its own columns “land_cover” and “population” win over the values below."),
    )
    land_cover = forms.TypedChoiceField(label=_("Land cover"), coerce=int, required=False, empty_value=None)
    population = forms.FloatField(
        label=_("Persons who will live there"), required=False, min_value=0, max_value=1e9
    )

    def __init__(self, *arguments: Any, baseline: Run) -> None:
        super().__init__(*arguments)
        self.fields["land_cover"].choices = {"": _("As forecast"), **class_names(baseline)}  # type: ignore[attr-defined]
        self.fields["population"].disabled = not baseline.summary["population"]

    def clean(self) -> dict[str, Any]:
        shape, file = self.cleaned_data.get("shape"), self.cleaned_data.get("file")
        if not self.errors and (bool(shape) == bool(file) or (shape and not shape.length)):
            raise forms.ValidationError(_("Either draw a shape or choose a file."))
        return self.cleaned_data


def scenario_list(request: HttpRequest, pk: int) -> HttpResponse:
    project = get_project(request.user, pk, Level.PLANNER if request.method == "POST" else Level.VIEWER)
    form = NameForm(request.POST or None, instance=Scenario(project=project))
    if form.is_valid():
        return redirect(form.save())
    runs = {
        run.entries["scenario"]: run for run in project.runs.published().filter(study=SCENARIO.name).reverse()
    }
    listed = [(scenario, runs.get(scenario.pk)) for scenario in project.scenarios.order_by("-pk")]
    return project_page(request, project, "density/scenarios", study=STUDY, form=form, scenarios=listed)


def scenario_page(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    project = get_project(request.user, pk)
    scenario = get_object_or_404(project.scenarios, pk=number)
    baseline = project.runs.current(STUDY.name)
    if request.method == "POST":
        require(project, request.user, Level.PLANNER)
    if "delete" in request.POST:
        scenario.delete()
        return redirect("scenarios", pk)
    if (remove := request.POST.get("remove", "")).isdecimal():
        scenario.changes.filter(pk=remove[:18]).delete()
        return redirect(scenario)
    context: dict[str, Any] = {"scenario": scenario, "changes": list(scenario.changes.all()), "run": baseline}
    if baseline:
        if "compare" in request.POST:
            return redirect(start_scenario(scenario, baseline, user=request.user))
        form = ChangeForm(request.POST or None, request.FILES or None, baseline=baseline)
        if form.is_valid() and _add(request, scenario, form):
            return redirect(scenario)
        marks = [
            mark(change.geometry, BLUE if change.is_road else ORANGE, str(at))
            for at, change in enumerate(context["changes"], 1)
        ]
        last = project.runs.filter(study=SCENARIO.name, entries__scenario=scenario.pk).first()
        context |= {
            "form": form,
            "map": map_settings(project, baseline, presenter.map_views(baseline), marks=marks),
            "last": last,
            "outdated": last and (last.baseline_id, last.entries) != (baseline.pk, snapshot(scenario)),
        }
    return project_page(request, project, "density/scenario", study=STUDY, **context)


def _add(request: HttpRequest, scenario: Scenario, form: ChangeForm) -> bool:
    given = dict(form.cleaned_data)
    shape, file = given.pop("shape"), given.pop("file")
    try:
        reading = read_sketch(file.file, file.name, SHAPES) if file else None
        shapes = reading.frame if reading else gpd.GeoDataFrame(geometry=[shape], index=[1], crs=WGS84)
        add_changes(scenario, shapes, **given)
    except InputError as error:
        form.add_error(None, say(error.message))
        return False
    for notice in reading.notices if reading else ():
        messages.warning(request, say(notice))
    return True
