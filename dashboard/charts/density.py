from django.utils.translation import gettext as _

from dashboard.charts.chart import BLUE, GREY, Chart, against_diagonal, bars, lines
from planning.density.study import MODEL_NAMES
from planning.runs.models import Run


def error_by_model(run: Run) -> Chart:
    finished = {
        name: own["rmse"] for name, own in run.summary["metrics"].items() if own.get("finished", True)
    }
    items = [
        (str(MODEL_NAMES[name]), round(finished[name], 2), BLUE if name == run.summary["model"] else GREY)
        for name in sorted(finished, key=finished.__getitem__)
    ]
    note = _("On held-out blocks; shorter is better. The dark bar made the forecast.")
    return Chart(_("Error by model"), bars("errors", "RMSE (km/km²)", items), note)


def measured_against_validated(run: Run) -> Chart:
    blocks = run.rows("blocks").filter(values__has_key="validated").values_list("values", flat=True)
    pairs = [(block["observed"], block["validated"]) for block in blocks]
    figure = against_diagonal(
        "validated", _("Measured density (km/km²)"), _("Predicted while held out"), pairs
    )
    return Chart(_("Measured against predicted"), figure)


def shortfall_by_year(run: Run) -> Chart:
    totals = {str(year): km for year, km in sorted(run.summary["shortfall_by_year"].items())}
    figure = lines("shortfall", _("Year"), "km", {_("Shortfall"): totals})
    figure.options["xAxis"][0]["type"] = "category"
    note = _(
        "Against {target} km/km² on built land. The first year counts the built land that was last seen, and later "
        "years that of the plan or the trend."
    ).format(target=f"{run.parameters['target']:g}")
    return Chart(_("Shortfall by year"), figure, note)


def loss_curves(run: Run) -> list[Chart]:
    titles = {
        "fit_losses": _("Loss on the training blocks"),
        "stop_losses": _("Loss on the blocks kept for stopping"),
    }
    charts = []
    for errors in run.summary["metrics"].values():
        for key in titles if "epochs" in errors else ():
            folds = {
                _("Fold {number}").format(number=fold): dict(enumerate(losses, 1))
                for fold, losses in enumerate(errors[key], 1)
            }
            note = _("By fold, the rates were {rates} and the batches {batches}.").format(
                **{name: ", ".join(f"{own:g}" for own in errors[name]) for name in ("rates", "batches")}
            )
            charts.append(Chart(titles[key], lines(key, _("Epoch"), "MSE", folds, type_="log"), note))
    return charts
