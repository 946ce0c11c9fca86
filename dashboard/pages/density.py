from itertools import pairwise

from django.utils.translation import gettext as _

from dashboard.charts.density import error_by_model, measured_against_validated
from dashboard.pages.presentation import Detail, Figure, Grid, MapView, Results, Swatch, decimal, facts
from ml.density.models import BANDS
from planning.density.study import MODEL_NAMES
from planning.runs.models import Row, Run

BLUES = ("#eff3ff", "#bdd7e7", "#6baed6", "#3182bd", "#08519c")
REDS = ("#fef0d9", "#fdcc8a", "#fc8d59", "#e34a33", "#b30000")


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


def _view(label: str, key: str, steps: list[float], colours: tuple[str, ...], unit: str) -> MapView:
    names = [f"{low:.3g} – {high:.3g}" for low, high in pairwise(steps)] + [f"≥ {steps[-1]:.3g}"]
    legend = [
        Swatch(step, colour, f"{name} {unit}")
        for step, colour, name in zip(steps, colours, names, strict=True)
    ]
    return MapView(label, ["blocks"], key, legend, stepped=True)


def results(run: Run) -> Results:
    summary, bands = run.summary, [float(least) for least in BANDS.values()]
    today, later = summary["roads_year"], summary["forecast_year"]
    block_km2 = (run.parameters["block_m"] / 1000) ** 2
    shortfalls = [float(f"{block_km2 * per_km2:.1g}") for per_km2 in (0, 0.25, 1, 2, 4)]
    views = [
        _view(_("Measured density, {year}").format(year=today), "observed", bands, BLUES, "km/km²"),
        _view(_("Forecast density, {year}").format(year=later), "forecast", bands, BLUES, "km/km²"),
        _view(_("Forecast change"), "change", [0, 0.1, 0.5, 1, 2], BLUES, "km/km²"),
        _view(_("Shortfall, {year}").format(year=today), "shortfall_km", shortfalls, REDS, "km"),
        _view(_("Shortfall, {year}").format(year=later), "forecast_shortfall_km", shortfalls, REDS, "km"),
    ]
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
    return Results(views, [error_by_model(run), measured_against_validated(run)], [models, by_band])


def detail(run: Run, row: Row) -> Detail:
    return Detail(row.values.get("block_id") or row.values.get("name", ""), facts(run, row))
