from collections import Counter

from django.utils.translation import gettext as _

from dashboard.charts.renewal import OUTCOME_COLOURS, count_outcomes, works_by_outcome
from dashboard.pages.presentation import Detail, Figure, Grid, MapView, Results, Swatch, decimal, facts, show
from ml.renewal.rules import CATEGORIES, MODES, category_of
from planning.renewal.names import CATEGORY_NAMES, MODE_NAMES, OUTCOME_NAMES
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


def results(run: Run) -> Results:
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
    names = {
        "tree": _("First decision: the tree"),
        "forest": _("Random forest"),
        "secondary": _("Secondary decision"),
    }
    reliability = Grid(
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
            for name, own in ((name, summary["metrics"][key]) for key, name in names.items())
        ],
        _(
            "Counts are of the paper's 24 real cases, on which nothing is trained. The rules were written with them "
            "in view, so the counts flatter. The models learn from {count} constructed samples."
        ).format(count=summary["constructed_samples"]),
    )
    return Results(views, [works_by_outcome(run)], [reliability])


def detail(run: Run, row: Row) -> Detail:
    values = row.values
    if row.table != "works":
        return Detail(values["mode"], facts(run, row))
    modes = [mode for mode in MODES if category_of(mode) == values["category"]]
    lines = [
        [f"{mode} {MODE_NAMES[mode]}", f"{values[f'first_{mode}']:.0%}", f"{values[f'p_{mode}']:.0%}"]
        for mode in sorted(modes, key=lambda mode: -values[f"p_{mode}"])
    ]
    grid = Grid(
        "",
        [_("Mode"), _("First decision: the tree"), _("Secondary decision")],
        [*lines, [_("Nothing fits"), "—", f"{values['p_none']:.0%}"]],
        _("The tree does not check whether a mode fits. Plan with the secondary decision."),
    )
    keys = [
        "id",
        "category",
        "status",
        "suggested",
        "land_use",
        "section",
        "depth_layer",
        "area_m2",
        "location",
    ]
    title = values.get("name") or values.get("id") or _("Row {row}").format(row=values["row"])
    shown = [key for key in keys if values.get(key)]
    return Detail(
        title,
        facts(run, row, shown),
        show(run.declaration.table("works").column("reason"), values["reason"]),
        grid,
    )
