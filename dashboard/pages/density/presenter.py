from dataclasses import replace
from math import inf

from django.utils.translation import gettext as _

from dashboard.charts.density import (
    error_by_model,
    loss_curves,
    measured_against_validated,
    shortfall_by_year,
)
from dashboard.pages.density.pictures import aligned_layers, landcover_by_year
from dashboard.pages.density.views import (
    BLUES,
    PURPLES,
    shortfall_steps,
    stepped,
    unfamiliar_view,
)
from dashboard.pages.presentation import (
    DIVERGING,
    Detail,
    Figure,
    Grid,
    MapView,
    Results,
    decimal,
    either_way,
    facts,
)
from ml.density.errors import BANDS
from planning.density.study import MODEL_NAMES
from planning.runs.models import Row, Run


def headline(run: Run) -> list[Figure]:
    summary = run.summary
    return [
        Figure(_("Shortfall today"), f"{decimal(summary['shortfall_km'], 1)} km", str(summary["roads_year"])),
        Figure(
            _("Forecast shortfall"),
            f"{decimal(summary['forecast_shortfall_km'], 1)} km",
            str(summary["forecast_year"]),
        ),
        Figure(
            _("Mean error on held-out blocks"),
            f"{decimal(summary['accuracy']['mae'])} km/km²",
            _("A constant guess: {error}").format(error=decimal(summary["metrics"]["constant"]["mae"])),
        ),
    ]


def map_views(run: Run) -> list[MapView]:
    summary, bands = run.summary, [float(least) for least in BANDS.values()]
    years = sorted(map(int, summary["shortfall_by_year"]))
    sliding = [
        stepped(_("Forecast density"), "forecast", bands, BLUES, "km/km²"),
        stepped(_("Shortfall"), "shortfall_km", shortfall_steps(run), PURPLES, "km"),
        stepped(_("80% range, low"), "low", bands, BLUES, "km/km²"),
        stepped(_("80% range, high"), "high", bands, BLUES, "km/km²"),
    ]
    views = [
        stepped(_("Measured density, {year}").format(year=years[0]), "observed", bands, BLUES, "km/km²"),
        *(replace(view, years=years) for view in sliding),
        stepped(_("Forecast change"), "change", [-inf, 0.1, 0.5, 1, 2], BLUES, "km/km²"),
        stepped(_("Measured less predicted"), "residual", either_way(0.5, 2), DIVERGING, "km/km²"),
        unfamiliar_view(),
    ]
    if "districts" in summary["tables"]:
        steps = shortfall_steps(run, summary["area_km2"] / summary["tables"]["districts"]["rows"])
        label = _("Shortfall by district, {year}").format(year=years[-1])
        views.append(
            replace(stepped(label, "forecast_shortfall_km", steps, PURPLES, "km"), tables=["districts"])
        )
    return views


def layers(run: Run) -> list[MapView]:
    """The forecast year, in place of the slider."""
    year, views = run.summary["forecast_year"], map_views(run)
    forecast, shortfall = (replace(own, label=f"{own.label}, {year}", years=[]) for own in views[1:3])
    return [
        replace(shortfall, key="forecast_shortfall_km"),
        forecast,
        *(own for own in views if not own.years),
    ]


def results(run: Run) -> Results:
    summary = run.summary
    used = _("This run's choice: {model}").format(model=MODEL_NAMES[summary["model"]])
    named = {str(MODEL_NAMES[name]): errors for name, errors in summary["metrics"].items()} | {
        used: summary["accuracy"]
    }
    models = Grid(
        _("Accuracy on held-out blocks"),
        [_("Model"), "MAE", "RMSE", "R²", "MAPE (%)"],
        [
            [name, *(decimal(errors[key]) for key in ("mae", "rmse", "r2")), decimal(errors["mape"], 1)]
            if errors.get("finished", True)
            else [name, _("Unfinished"), "", "", ""]
            for name, errors in named.items()
        ],
        _(
            "The last row makes its choice again inside each fold. MAPE leaves out {count} blocks under 1 km/km². "
            "The 80% ranges held {share} of held-out blocks."
        ).format(count=summary["accuracy"]["mape_left_out"], share=f"{summary['coverage']:.0%}"),
    )
    by_band = Grid(
        _("Error by density band"),
        ["km/km²", _("Blocks"), "MAE", "MAPE (%)"],
        [
            [own["band"], own["n"], decimal(own["mae"]), decimal(own["mape"], 1)]
            for own in summary["accuracy"]["bands"]
        ],
    )
    charts = [shortfall_by_year(run), error_by_model(run), measured_against_validated(run), *loss_curves(run)]
    return Results(map_views(run), charts, [models, by_band, *_population_totals(run)], [aligned_layers(run)])


def _population_totals(run: Run) -> list[Grid]:
    lines = [
        [year, *(decimal(own[key], 0) for key in ("source", "outside", "before", "inside"))]
        for year, own in sorted(run.summary["population"].items())
    ]
    headers = [
        _("Year"),
        _("Read from the file"),
        _("Outside the boundary"),
        _("Inside, before"),
        _("In the blocks"),
    ]
    note = _(
        "The last two are counted apart, on the file and on the grid. Of a raster, only the part nearby is read."
    )
    return [Grid(_("Population before and after aligning"), headers, lines, note)] if lines else []


def detail(run: Run, row: Row) -> Detail:
    title = row.values.get("block_id") or row.values.get("name", "")
    if row.table != "blocks":
        return Detail(title, facts(run, row))
    lines = [
        [
            own["year"],
            decimal(own.get("forecast")),
            f"{decimal(own.get('low'), 1)} – {decimal(own.get('high'), 1)}",
            decimal(own.get("shortfall_km")),
        ]
        for own in run.rows("years").filter(lookup=title).values_list("values", flat=True)
    ]
    grid = Grid("", [_("Year"), "km/km²", _("80% range"), _("Shortfall (km)")], lines)
    return Detail(title, facts(run, row), grid=grid, parts=[landcover_by_year(run, row)])
