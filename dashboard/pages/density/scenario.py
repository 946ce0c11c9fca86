"""The results of a scenario."""

from django.utils.translation import gettext as _

from dashboard.pages.density.views import (
    BLUES,
    shortfall_steps,
    stepped,
    unfamiliar_view,
)
from dashboard.pages.presentation import DIVERGING, Detail, Figure, Results, decimal, either_way, facts
from ml.density.errors import BANDS
from planning.runs.models import Row, Run


def headline(run: Run) -> list[Figure]:
    summary, year = run.summary, str(run.summary["forecast_year"])
    return [
        Figure(_("Baseline shortfall"), f"{decimal(summary['baseline_shortfall_km'], 1)} km", year),
        Figure(_("With the scenario"), f"{decimal(summary['forecast_shortfall_km'], 1)} km", year),
        Figure(_("Difference"), f"{summary['shortfall_difference_km']:+z,.2f} km"),
        Figure(
            _("Roads that the model adds"),
            f"{summary['modelled_km']:+z,.1f} km",
            _("The shortfall takes them as built"),
        ),
        Figure(_("Blocks changed"), decimal(summary["changed"], 0)),
    ]


def results(run: Run) -> Results:
    slight, large = shortfall_steps(run)[1] / 10, shortfall_steps(run)[2]
    views = [
        stepped(
            _("Difference in shortfall"),
            "shortfall_difference_km",
            either_way(slight, large),
            DIVERGING[::-1],
            "km",
        ),
        stepped(_("Difference in density"), "difference", either_way(0.02, 1), DIVERGING, "km/km²"),
        stepped(_("Forecast density"), "forecast", list(BANDS.values()), BLUES, "km/km²"),
        unfamiliar_view(),
    ]
    return Results(views, [], [])


def detail(run: Run, row: Row) -> Detail:
    return Detail(row.values.get("block_id") or row.values.get("name", ""), facts(run, row))
