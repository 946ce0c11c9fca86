from collections import Counter
from collections.abc import Mapping
from typing import Any

from django.urls import reverse
from django.utils.translation import gettext as _

from dashboard.charts.renewal import OUTCOME_COLOURS, count_outcomes, works_by_outcome
from dashboard.pages.presentation import (
    Detail,
    Figure,
    Grid,
    MapView,
    Part,
    Results,
    Swatch,
    decimal,
    facts,
    show,
)
from dashboard.pages.renewal.explaining import both_decisions
from ml.renewal.rules import CATEGORIES, MODES
from planning.renewal.models import Adoption
from planning.renewal.names import CATEGORY_NAMES, DECISION_NAMES, OUTCOME_NAMES
from planning.runs.models import Row, Run


def headline(run: Run) -> list[Figure]:
    totals = count_outcomes(run)
    note = _("Counted once for each category") if run.summary["every_category"] else ""
    return [
        Figure(_("Works"), decimal(run.summary["works"], 0)),
        Figure(_("Recommended"), decimal(sum(totals[mode] for mode in MODES), 0), note),
        Figure(_("Survey first"), decimal(totals["provisional"], 0), note),
        Figure(_("No suitable mode"), decimal(totals["none"], 0), note),
    ]


def layers(run: Run) -> list[MapView]:
    summary = run.summary

    def view(label: str, present: Counter[str], **only: str) -> MapView:
        legend = [
            Swatch(code, colour, str(OUTCOME_NAMES[code]))
            for code, colour in OUTCOME_COLOURS.items()
            if present[code]
        ]
        return MapView(label, ["works"], "outcome", legend, only=only)

    views = [
        view(str(CATEGORY_NAMES[category]), Counter(summary["outcomes"][category]), category=category)
        for category in CATEGORIES
        if category in summary["outcomes"]
    ]
    # Where a works has a result in each category, they lie on one spot and can only be shown in turn.
    if not summary["every_category"]:
        views.insert(0, view(_("All categories"), count_outcomes(run)))
    return views


def reliability(run: Run) -> Grid:
    summary = run.summary
    return Grid(
        _("Reliability"),
        [
            _("Model"),
            _("Real mode first"),
            _("In the first two"),
            _("Given no chance"),
            _("Accuracy on constructed samples"),
        ],
        [
            [
                name,
                *(decimal(own[key], 1) for key in ("first", "first_two", "ruled_out")),
                decimal(own.get("accuracy")),
            ]
            for name, own in ((name, summary["metrics"][key]) for key, name in DECISION_NAMES.items())
        ],
        _(
            "Counts are of the paper's 24 real cases, on which nothing is trained. The rules were written with them "
            "in view, so the counts flatter. The models learn from {count} constructed samples, on which the "
            "tree and the forest are measured held out. Rules overlap, so no model gets them all right."
        ).format(count=summary["constructed_samples"]),
    )


def results(run: Run) -> Results:
    return Results(layers(run), [works_by_outcome(run)], [reliability(run)])


def works_title(values: Mapping[str, Any]) -> str:
    return values.get("name") or values.get("id") or _("Row {row}").format(row=values["row"])


def works_address(run: Run, row: Row) -> str:
    return reverse("works", args=[run.project_id, run.pk, row.position])


def adoption_of(run: Run, row: Row) -> Adoption | None:
    return run.project.adoptions.filter(key=row.lookup).first()


def detail(run: Run, row: Row) -> Detail:
    values = row.values
    if row.table != "works":
        return Detail(values["mode"], facts(run, row))
    keys = (
        "id",
        "category",
        "status",
        "suggested",
        "land_use",
        "section",
        "depth_layer",
        "area_m2",
        "location",
    )
    adoption = adoption_of(run, row)
    opening = {"address": works_address(run, row), "adoption": adoption}
    opening |= {"differs": adoption and adoption.mode != values.get("mode")}
    return Detail(
        works_title(values),
        facts(run, row, [key for key in keys if values.get(key)]),
        show(run.declaration.table("works").column("reason"), values["reason"]),
        both_decisions(values),
        parts=[Part("pages/renewal/opening.html", opening)],
    )
