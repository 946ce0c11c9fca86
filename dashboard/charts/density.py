from django.utils.translation import gettext as _

from dashboard.charts.chart import BLUE, GREY, Chart, against_diagonal, bars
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
