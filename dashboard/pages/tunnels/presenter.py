from math import prod

from django.utils.translation import gettext as _

from dashboard.charts.chart import ORANGE
from dashboard.charts.tunnels import (
    actual_against_predicted,
    backtest_errors,
    elimination_curve,
    factor_importance,
)
from dashboard.charts.tunnels_diagram import time_chainage
from dashboard.pages.presentation import Detail, Figure, Grid, MapView, Results, Swatch, decimal, facts, show
from planning.runs.models import Row, Run
from planning.tunnels.study import MODEL_NAMES, unit_name

BEST_SETTINGS = 5


def error_figure(run: Run) -> Figure:
    summary = run.summary
    return Figure(
        _("Error one step ahead (RMSE)")
        if summary["validation"] == "forward"
        else _("Error on random folds (RMSE)"),
        f"{decimal(summary['accuracy']['rmse'])} {unit_name(summary['unit'])}",
        _("A constant guess: {error}").format(error=decimal(summary["metrics"]["constant"]["rmse"])),
    )


def headline(run: Run) -> list[Figure]:
    figures = [error_figure(run), Figure(_("Held by the 80% range"), f"{run.summary['coverage']:.0%}")]
    if tried := run.summary.get("backtest"):
        note = _("From {cut_offs} past cut-offs").format(**tried)
        figures.insert(0, Figure(_("Dates held in the backtest"), f"{tried['held']:.0%}", note))
    faces = [row.values for row in run.rows("completion")]
    if last := max(faces, key=lambda face: face["p50"], default=None):
        label = _("Completion of the last face") if len(faces) > 1 else _("Completion")
        figures.insert(0, Figure(label, last["p50"], _("80% range: {p10} to {p90}").format(**last)))
    if faces and run.parameters["contract_date"]:
        # Faces that end apart are taken as independent. Two that meet share one date.
        own = {
            frozenset([face["face"], face.get("meets", face["face"])]): face["p_contract"] for face in faces
        }
        chance = min(max(prod(own.values()), 0.01), 0.99)
        shown = f"{'≤ ' if chance == 0.01 else '≥ ' if chance == 0.99 else ''}{chance:.0%}"
        figures.insert(
            1, Figure(_("Chance of meeting the contract date"), shown, run.parameters["contract_date"])
        )
    return figures


def layers(run: Run) -> list[MapView]:
    states = run.declaration.table("progress").column("state").names
    legend = [
        Swatch(state, colour, str(states[state])) for state, colour in (("dug", "#252525"), ("ahead", ORANGE))
    ]
    return [MapView(_("Progress"), ["progress"], "state", legend)]


def results(run: Run) -> Results:
    summary = run.summary
    used = _("This run's choice: {model}").format(model=MODEL_NAMES[summary["model"]])

    def line(name: str, errors: dict, paper: dict) -> list[str]:
        return [name, *(decimal(own.get(key)) for own in (errors, paper) for key in ("rmse", "r2"))]

    models = Grid(
        _("Accuracy forward in time")
        if summary["validation"] == "forward"
        else _("Accuracy on random folds"),
        [_("Model"), "RMSE", "R²", _("RMSE, random 70/30"), _("R², random 70/30")],
        [
            line(str(MODEL_NAMES[key]), own, summary["paper_split"].get(key, {}))
            for key, own in summary["metrics"].items()
        ]
        + [line(used, summary["accuracy"], {})],
        _(
            "The last row makes its choice again inside each fold. The random 70/30 split is the paper's; on a dated "
            "ledger it flatters a model."
        ),
    )
    table, rows = run.declaration.table("rates"), [row.values for row in run.rows("rates")]
    columns = [
        column for column in table.columns if column.listed and any(row.get(column.key) for row in rows)
    ]
    rates = Grid(
        f"{table.label} ({unit_name(summary['unit'])})",
        [column.label for column in columns],
        [[show(column, row.get(column.key)) for column in columns] for row in rows],
    )
    drawers = (time_chainage, backtest_errors, actual_against_predicted, factor_importance, elimination_curve)
    charts = [chart for draw in drawers if (chart := draw(run))]
    grids = [models] if run.tables[0] == table else [rates, models]
    if searched := summary["search"]:
        headers = [_("Trees"), _("Depth"), _("Learning rate"), _("Least child weight"), "RMSE"]
        settings = [
            [
                *(own[key] for key in ("trees", "max_depth", "eta", "min_child_weight")),
                decimal(own["rmse"], 3),
            ]
            for own in searched[:BEST_SETTINGS]
        ]
        note = _("The best of {count} settings. Having been chosen, their errors flatter.").format(
            count=len(searched)
        )
        grids.append(Grid(_("The XGBoost search"), headers, settings, note))
    return Results(layers(run), charts, grids)


def detail(run: Run, row: Row) -> Detail:
    return Detail(str(run.declaration.table(row.table).label), facts(run, row))
