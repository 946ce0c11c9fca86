"""Two runs side by side, from this project or from any other that the user may see."""

from typing import Any

import geopandas as gpd
import pandas as pd
from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from dashboard.access import get_project, visible
from dashboard.charts.streets import street_title
from dashboard.pages.presentation import Grid, decimal
from dashboard.pages.projects import project_page
from ml.geo.projection import WGS84
from ml.streets.surveys import SAME_PLACE_M, compare_surveys
from planning.runs.execution import plain
from planning.runs.models import Run
from planning.streets.study import STUDY


class RunField(forms.ModelChoiceField):
    def label_from_instance(self, run: Any) -> str:
        return f"{run.project} · {timezone.localtime(run.created_at):%Y-%m-%d %H:%M} · {run.pk}"


def _points(run: Run) -> gpd.GeoDataFrame:
    values = list(run.rows("points").values_list("values", flat=True))
    points = pd.DataFrame(values, columns=["lon", "lat", "street", "street_id", "score"])
    return gpd.GeoDataFrame(points, geometry=gpd.points_from_xy(points["lon"], points["lat"]), crs=WGS84)


def surveys_of(user: Any) -> QuerySet[Run]:
    return visible(Run.objects.published(), user).filter(
        study=STUDY.name, job__result__tables__has_key="points"
    )


def compare_runs(earlier: Run, later: Run) -> tuple[list[dict[str, Any]], bool]:
    """The change by street, and whether both scored alike."""
    first, second = ((run.summary["model_digest"], run.parameters["weights"]) for run in (earlier, later))
    return plain(compare_surveys(_points(earlier), _points(later)).to_dict("records")), first == second


def compare_page(request: HttpRequest, pk: int) -> HttpResponse:
    project = get_project(request.user, pk)
    runs = surveys_of(request.user)
    form = forms.Form(request.GET or None)
    form.fields["earlier"] = RunField(runs, label=_("Earlier survey"))
    form.fields["later"] = RunField(runs.filter(project=project), label=_("Later survey"), empty_label=None)
    context: dict[str, Any] = {}
    if form.is_valid():
        earlier, later = form.cleaned_data["earlier"], form.cleaned_data["later"]
        streets, one_model = compare_runs(earlier, later)
        lines = [
            [
                street_title(
                    {"street": own["street"], "street_id": int(own["street_id"])} if own["street_id"] else {}
                ),
                own["points"],
                *(decimal(own[key]) for key in ("before", "after", "change", "standard_error")),
            ]
            for own in streets
        ]
        note = _("Only points within {reach} m of a point of the other survey count.").format(
            reach=SAME_PLACE_M
        )
        headers = [_("Street"), _("Points"), _("Earlier"), _("Later"), _("Change"), _("Standard error")]
        context = {"grid": Grid("", headers, lines, note), "one_model": one_model}
        context["generated"] = earlier.generated or later.generated
    return project_page(request, project, "streets/surveys", study=STUDY, form=form, **context)
