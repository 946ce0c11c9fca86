"""The page of one works: its surroundings, its decision explained, what if, and the mode adopted."""

from typing import Any

import geopandas as gpd
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from dashboard.access import get_project, require
from dashboard.charts.chart import GREY
from dashboard.pages.maps import map_settings, mark
from dashboard.pages.projects import project_page
from dashboard.pages.renewal.explaining import explain
from dashboard.pages.renewal.forms import AdoptionForm, WorksForm
from dashboard.pages.renewal.presenter import adoption_of, works_title
from ml.geo.projection import WGS84, local_crs
from ml.renewal.book import Book
from ml.renewal.surroundings import NEAREST
from planning.projects.models import Level, Project
from planning.renewal.assessor import Assessor
from planning.renewal.entries import enter_values, is_outdated
from planning.renewal.facilities import facilities_within
from planning.renewal.factors import works_of
from planning.renewal.names import CASE_NAMES
from planning.renewal.study import STUDY
from planning.runs.models import Row, Run

CASE_COLOURS = dict(
    zip(
        CASE_NAMES, ("#999999", "#e69f00", "#d55e00", "#009e73", "#56b4e9", "#cc79a7", "#0072b2"), strict=True
    )
)


def works_page(request: HttpRequest, pk: int, run: int, position: int) -> HttpResponse:
    project = get_project(request.user, pk)
    if request.method == "POST":
        require(project, request.user, Level.PLANNER)
    published = project.runs.published().filter(study=STUDY.name)
    result = get_object_or_404(published, pk=run)
    row = get_object_or_404(result.rows("works"), position=position)
    asked = request.POST if "enter" in request.POST else request.GET if "category" in request.GET else None
    form = WorksForm(asked, initial=row.values)
    adoption = adoption_of(result, row)
    adopting = AdoptionForm(
        request.POST if "adopt" in request.POST else None,
        initial={"mode": adoption.mode, "reason": adoption.reason}
        if adoption
        else {"mode": row.values["outcome"]},
    )
    if request.method == "POST" and _record(request, result, row, form, adopting):
        return redirect(request.path)

    changed = form.changed_values() if form.is_valid() else {}
    values, assessor = suppose(row, changed), Assessor.load(result.job.folder)
    context = {
        "answer": explain(
            assessor, works_of(values, assessor.book), values["category"], values.get("hold", "")
        ),
        "supposed": bool(changed),
        "form": form,
    }
    if "fragment" in request.GET:
        return render(request, "pages/renewal/answer.html", context)
    return project_page(
        request,
        project,
        "renewal/works",
        study=STUDY,
        run=result,
        title=works_title(row.values),
        adoption=adoption,
        differs=adoption and adoption.mode != row.values.get("mode"),
        adopting=adopting,
        entry=project.works_entries.filter(key=row.lookup).first(),
        outdated=is_outdated(result) or published.first() != result,
        **context,
        **_surroundings(result, row, assessor.book),
    )


def suppose(row: Row, changed: dict[str, Any]) -> dict[str, Any]:
    """The row's values with others in their place. A class that came from a measurement goes with it."""
    values = row.values | changed
    values |= {"section": ""} if changed.keys() & {"height_m", "width_m"} and not _by_class(row) else {}
    return values | ({"depth_layer": ""} if row.values.get("level_entry") or "depth_m" in row.values else {})


def record_values(project: Project, row: Row, form: WorksForm) -> None:
    changed = form.changed_values()
    enter_values(
        project, [row.lookup], changed | ({"land_use": None} if changed.get("land_use") == "" else {})
    )


def adopt(project: Project, row: Row, form: AdoptionForm, user: Any) -> None:
    fields = {"title": works_title(row.values), "adopted_by": user, **form.cleaned_data}
    project.adoptions.update_or_create(key=row.lookup, defaults=fields)


def _by_class(row: Row) -> bool:
    return not row.values.keys() & {"height_m", "width_m"}


def _record(request: HttpRequest, run: Run, row: Row, form: WorksForm, adopting: AdoptionForm) -> bool:
    project, key = run.project, row.lookup
    if form.is_valid() and "enter" in request.POST:
        record_values(project, row, form)
    elif adopting.is_valid():
        adopt(project, row, adopting, request.user)
    elif "withdraw" in request.POST:
        project.adoptions.filter(key=key).delete()
    elif "forget" in request.POST:
        project.works_entries.filter(key=key).delete()
    else:
        return False
    messages.success(request, _("Saved."))
    return True


def _surroundings(run: Run, row: Row, book: Book) -> dict[str, Any]:
    """The rings, and in them the facilities that counted."""
    if row.shape is None:
        return {}
    place = gpd.GeoSeries([row.shape], crs=WGS84)
    place = place.to_crs(local_crs(place))
    rings = {
        m: place.buffer(m).simplify(1).to_crs(WGS84).iloc[0] for m in set(map(book.radius_m, CASE_NAMES))
    }
    bounds = rings[max(rings)].bounds
    near = facilities_within(run.job.folder, bounds)
    near["metres"] = near.to_crs(place.crs).distance(place.iloc[0])
    marks, legend = [mark(ring.boundary.__geo_interface__, GREY, f"{m:g} m") for m, ring in rings.items()], []
    for case, colour in CASE_COLOURS.items():
        own = near[
            near["location"].astype("str").str.contains(case) & (near["metres"] <= book.radius_m(case))
        ]
        marks += [
            mark(point.__geo_interface__, colour) for point in own.nsmallest(NEAREST, "metres").geometry
        ]
        legend.append(
            {"name": CASE_NAMES[case], "colour": colour, "radius": book.radius_m(case), "count": len(own)}
            | {"nearest": own["metres"].min(), "known": f"near_{case}" in row.values}
        )
    marks.append(mark(row.shape.__geo_interface__, "#000000", works_title(row.values)))
    return {"map": map_settings(run.project, marks=marks, bounds=bounds), "legend": legend}
