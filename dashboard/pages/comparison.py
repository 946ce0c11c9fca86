"""Any two runs of a study, side by side, with a map of the difference."""

from typing import Any

import numpy as np
import pandas as pd
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from dashboard.access import get_run
from dashboard.charts.chart import ORANGE
from dashboard.pages.filters import role_label
from dashboard.pages.maps import map_settings, result_source
from dashboard.pages.presentation import DIVERGING, MapView, Swatch, either_way, presenter, stepped_legend
from dashboard.pages.projects import project_page
from dashboard.pages.runs import PAST_RUNS, parameters_of
from ml.geo.projection import enclose
from planning.runs.comparison import compare_places
from planning.runs.declaration import Table
from planning.runs.models import Run

HIDDEN = -2


def comparison_page(request: HttpRequest, pk: int) -> HttpResponse:
    later = get_run(request.user, pk)
    if not later.job.done:
        raise Http404
    others = later.project.runs.published().filter(study=later.study).exclude(pk=pk).defer("entries")
    asked = request.GET.get("with", "")[:18]
    earlier = (
        get_object_or_404(others, pk=asked)
        if asked.isdecimal()
        else others.filter(pk__lt=pk).first() or others.last()
    )
    context: dict[str, Any] = {"run": later, "study": later.main_study, "others": others[: 10 * PAST_RUNS]}
    if earlier:
        pair, page = (earlier, later), presenter(later.study)
        files = [{(own.role, own.year): own for own in run.inputs.all()} for run in pair]
        context |= {
            "earlier": earlier,
            "sides": [(run, page.headline(run), page.results(run).grids) for run in pair],
            "inputs": [
                (f"{role_label(role)} {year or ''}", *(own.get((role, year)) for own in files))
                for role, year in files[0] | files[1]
            ],
            "parameters": [
                (label, a, b) for (label, a), (_l, b) in zip(*map(parameters_of, pair), strict=True)
            ],
            "other_entries": earlier.entries != later.entries,
            "other_model": len({run.summary.get("model_digest") for run in pair}) > 1,
            "generated": earlier.generated or later.generated,
        }
        if found := compare_places(earlier, later):
            context |= _difference(earlier, later, *found)
    return project_page(request, later.project, "comparison", **context)


def _difference(earlier: Run, later: Run, table: Table, places: pd.DataFrame) -> dict[str, Any]:
    assert table.compared is not None
    label = _("Change in: {column}").format(column=table.column(table.compared.key).label)
    if steps := table.compared.steps:
        legend = stepped_legend(either_way(*steps), DIVERGING)
        classes = MapView("", [], "", legend, True).classify(places["later"] - places["earlier"])
    else:
        legend = [Swatch(0, DIVERGING[2], _("The same")), Swatch(1, ORANGE, _("Changed"))]
        classes = (places["later"] != places["earlier"]).to_numpy(int, copy=True)
    gone, new = places["later_position"].isna(), places["earlier_position"].isna()
    classes[gone], classes[new] = len(legend), len(legend) + 1
    legend += [
        Swatch("", "#252525", _("Only in the first run")),
        Swatch("", "#009e73", _("Only in the second run")),
    ]
    view = MapView(label, ["earlier", "later"], "", legend)
    for side, run, shown in (("earlier", earlier, gone), ("later", later, ~gone)):
        own = np.full(run.summary["tables"][table.name]["rows"], HIDDEN)
        own[places.loc[shown, f"{side}_position"].to_numpy(int)] = classes[shown]
        view.by_position[side] = own.tolist()
    sources = {"earlier": result_source(earlier, table.name), "later": result_source(later, table.name)}
    bounds = enclose([run.bounds(table.name) or () for run in (earlier, later)])
    return {
        "map": map_settings(later.project, views=[view], bounds=bounds, sources=sources),
        "counts": [(swatch, int((classes == at).sum())) for at, swatch in enumerate(legend)],
    }
