"""One map of every study, with a table and a chart that filter it. static/js/workspace.js holds its state."""

from typing import Any

import numpy as np
import shapely
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext as _

from dashboard.access import get_project, get_run
from dashboard.charts.chart import Chart, bars
from dashboard.pages.layers import Layer, layers_of
from dashboard.pages.maps import map_settings, result_source
from dashboard.pages.presentation import MapView, listing
from dashboard.pages.projects import project_page
from dashboard.pages.runs import formats_of
from dashboard.row_filters import Selection, select
from ml.geo.projection import enclose
from planning.datasets.models import current_districts
from planning.runs.columns import shapes_of, values_of
from planning.runs.services import changed_inputs, current_runs

PAGE_ROWS, HITS = 12, 6
FILTERS = ("search", "bbox", "within", "district")
HIDDEN_AT_FIRST = ("streets", "samples", "districts")
RINGED = "works"
"""So that its dots are not taken for street points."""
FADED = "#dfe4e8"


def workspace_page(request: HttpRequest, pk: int) -> HttpResponse:
    project = get_project(request.user, pk)
    runs, current = current_runs(project), project.datasets.current()
    layers = [layer for run in runs.values() for layer in layers_of(run)]
    districts = current_districts(project)
    shown = layers and map_settings(
        project,
        bounds=enclose([layer.run.bounds(layer.table.name) or () for layer in layers]),
        sources={
            layer.id: result_source(layer.run, layer.table.name) | {"ringed": layer.table.name == RINGED}
            for layer in layers
        },
    )
    described = {
        layer.id: {
            "selection": reverse("selection", args=[layer.run.pk, layer.table.name]),
            "export": reverse("api:export", args=[layer.run.pk, layer.table.name, "csv"]).removesuffix("csv"),
            "views": [view.to_json() for view in layer.views],
        }
        for layer in layers
    }
    first = [layer for layer in layers if layer.table.name not in HIDDEN_AT_FIRST] or layers
    if any(layer.table.name == "points" for layer in first):  # Two crowds of dots hide each other.
        first = [layer for layer in first if layer.table.name != RINGED]
    return project_page(
        request,
        project,
        "workspace",
        width="container-fluid pt-2",
        map=shown,
        layers=[(layer, any(layer is own for own in first), layer is first[0]) for layer in layers],
        described=described,
        ringed=RINGED,
        runs=runs.values(),
        outdated=[run for run in runs.values() if changed_inputs(run, current)],
        districts={} if districts is None else districts["name"].to_dict(),
        formats=formats_of(layers[0].run, layers[0].table) if layers else {},
        chart=Chart(_("By class"), bars("classes", "", [])),
    )


def _choice(text: str | None, count: int) -> int | None:
    return {str(at): at for at in range(count)}.get(text or "")


def selection_data(request: HttpRequest, pk: int, name: str) -> JsonResponse:
    """What the filters leave of a layer: for the map alone with `map`, and else for table and chart too."""
    run = get_run(request.user, pk)
    if (
        not run.job.done
        or run.baseline_id
        or not (found := [own for own in layers_of(run) if own.table.name == name])
    ):
        raise Http404
    [layer], query = found, request.GET
    view = layer.views[_choice(query.get("view"), len(layer.views)) or 0]
    chosen = _choice(query.get("class"), len(view.legend) + 1) if view.key else None
    given = {key: query[key] for key in FILTERS if query.get(key)}
    wide = given | view.only | ({"ordering": query["ordering"]} if query.get("ordering") else {})
    narrow = wide | (layer.filters(view, chosen) if chosen is not None else {})
    try:
        selection = select(run, layer.table, narrow)
        unclassed = select(run, layer.table, wide)
    except ValidationError as error:
        return JsonResponse({"detail": " ".join(error.messages)}, status=400)
    data: dict[str, Any] = {"mask": _mask(selection) if given or chosen is not None else None}
    if "map" not in query:
        page = Paginator(selection, PAGE_ROWS).get_page(query.get("page"))
        context = {"page": page, "listing": listing(layer.table, page), "ordering": query.get("ordering", "")}
        data |= {"table": render_to_string("pages/workspace_table.html", context), "query": narrow}
        data |= {
            "places": {
                row.position: [row.west, row.south, row.east, row.north] for row in page if row.geometry
            }
        }
        data |= _chart(layer, view, unclassed.positions, chosen)
    if "fit" in query:
        shapes = shapes_of(run, name)[selection.positions]
        data["bounds"] = shapely.total_bounds(shapes).tolist() if any(shapes) else None
    return JsonResponse(data)


def _mask(selection: Selection) -> list[int]:
    """A bit for each row, in words of 16, for a map expression to test."""
    bits = np.zeros(16 * (1 + selection.run.summary["tables"][selection.table.name]["rows"] // 16), bool)
    bits[selection.positions] = True
    return np.packbits(bits, bitorder="little").view("<u2").tolist()


def _chart(layer: Layer, view: MapView, positions: np.ndarray, chosen: int | None) -> dict[str, Any]:
    """It counts every class, so that another can be clicked."""
    counted = [(at, *own) for at, own in enumerate(layer.count(view, positions)) if own[1] or at == chosen]
    items = [(own.label, count, own.colour if chosen in (None, at) else FADED) for at, own, count in counted]
    figure = bars("classes", str(layer.table.label), items)
    figure.options["xAxis"][0]["minInterval"] = 1
    return {
        "chart": Chart(view.label, figure).options,
        "classes": [(at, own.label) for at, own, _n in counted],
    }


def find_places(request: HttpRequest, pk: int) -> JsonResponse:
    """Streets, works and whatever else has a name, in any study."""
    words, hits = request.GET.get("words", "").strip().casefold()[:200], []
    for run in current_runs(get_project(request.user, pk)).values():
        for layer in layers_of(run) if words else ():
            name = layer.table.name
            for key in layer.table.title if name != "points" else ():
                titles = values_of(run, name, key).dropna()
                titles = titles[titles.str.casefold().str.contains(words, regex=False)]
                shapes = shapes_of(run, name)[titles.index] if len(titles) else []
                # Each category of one works is a row, and two streets may share a name.
                distinct = {
                    (title, shape): at
                    for (at, title), shape in zip(titles.items(), shapes, strict=True)
                    if shape
                }
                hits += [
                    {
                        "title": title,
                        "kind": layer.table.label,
                        "layer": layer.id,
                        "position": at,
                        "bounds": shape.bounds,
                    }
                    for (title, shape), at in sorted(distinct.items(), key=lambda own: len(own[0][0]))[:HITS]
                ]
    return JsonResponse({"hits": hits})
