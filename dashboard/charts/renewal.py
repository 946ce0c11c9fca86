from collections import Counter

from django.utils.translation import gettext as _

from dashboard.charts.chart import Chart, bars
from ml.renewal.rules import MODES
from planning.renewal.names import OUTCOME_NAMES
from planning.runs.models import Run

# A hue for each category, and a shade for each of its modes.
MODE_COLOURS = (
    *("#08306b", "#2171b5", "#6baed6", "#b3d4ec"),
    *("#01665e", "#5ab4ac"),
    *("#543005", "#a6611a", "#dfc27d"),
    *("#a50f15", "#fb6a4a"),
    *("#3f007d", "#6a51a3", "#9e9ac8", "#ae017e", "#f768a1"),
    *("#00441b", "#41ab5d", "#a1d99b"),
    *("#e66101", "#fdb863"),
)
OUTCOME_COLOURS = dict(zip(MODES, MODE_COLOURS, strict=True)) | {
    "provisional": "#ffe119",
    "none": "#252525",
    "hold": "#969696",
}


def count_outcomes(run: Run) -> Counter[str]:
    return sum(map(Counter, run.summary["outcomes"].values()), Counter())


def works_by_outcome(run: Run) -> Chart:
    totals = count_outcomes(run)
    items = [(str(OUTCOME_NAMES[code]), count, OUTCOME_COLOURS[code]) for code, count in totals.most_common()]
    note = _("Counted once for each category") if run.summary["every_category"] else ""
    figure = bars("modes", _("Works"), items)
    figure.options["xAxis"][0]["minInterval"] = 1
    return Chart(_("Works by mode"), figure, note)
