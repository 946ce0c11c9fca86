"""A run of the tunnels study."""

import pandas as pd

from ml.messages import Message, Progress, message, part_of, some
from ml.tunnels.comparison import Comparison, compare_models
from ml.tunnels.completion import Forecast
from ml.tunnels.faces import Face, trace_face
from ml.tunnels.rates import tabulate_rates
from ml.validation import measure_coverage, measure_errors
from planning.datasets.importing import blaming
from planning.runs.interface import Outcome, RunInputs
from planning.tunnels.preparation import Ledger, prepare
from planning.tunnels.schedule import forecast_completion, map_progress, planned_rates, tabulate_completion


def run(inputs: RunInputs, progress: Progress) -> Outcome:
    with blaming(inputs.required("ledger")):
        ledger = prepare(inputs.required("ledger"), inputs.parameters)
    days, actual = ledger.days, ledger.days["advance"].to_numpy()
    faces = [trace_face(name, own, ledger.drift[name]) for name, own in days.groupby("face") if ledger.daily]
    progress(0, message("tunnels.simulating"))
    # First, so that faulty geology is refused before the slow part.
    tables, notices = _schedule(ledger, faces, inputs)

    factors = [key for key in ledger.headers if key not in ledger.left_out]
    comparison = compare_models(
        days, factors, seed=inputs.parameters["seed"], progress=part_of(progress, 0.05, 1)
    )
    contest = comparison.contest
    validation = days.assign(actual=actual, predicted=contest.predicted, low=contest.low, high=contest.high)
    tables |= {
        "rates": tabulate_rates(days, faces, planned_rates(inputs), daily=ledger.daily),
        "factors": _tabulate_factors(ledger, comparison),
        "validation": validation.dropna(subset="predicted"),
    }
    accuracy = measure_errors(actual, contest.predicted)
    metrics = {name: measure_errors(actual, predicted) for name, predicted in contest.held_out.items()}
    if contest.winner == "constant" or (accuracy["mse"] or 0) >= (metrics["constant"]["mse"] or 0):
        notices.insert(0, message("runs.no_skill"))
    figures = {
        "model": contest.winner,
        "validation": "forward" if ledger.dated else "random",
        "unit": ledger.unit,
        "accuracy": accuracy,
        "coverage": measure_coverage(actual, contest.low, contest.high),
        "metrics": metrics,
        "paper_split": comparison.paper_split,
        "left_out": {ledger.headers[key]: why for key, why in ledger.left_out.items()},
    }
    return Outcome(tables, figures, notices + ledger.notices)


def _schedule(
    ledger: Ledger, faces: list[Face], inputs: RunInputs
) -> tuple[dict[str, pd.DataFrame], list[Message]]:
    if not ledger.daily:
        return {}, [
            message("tunnels.not_daily", unit=ledger.unit) if ledger.dated else message("tunnels.undated")
        ]
    forecasts: list[Forecast] = []
    tables, notices = {}, [message("tunnels.no_geology")]
    if inputs.dataset("geology"):
        forecasts, notices = forecast_completion(faces, inputs)
        tables["completion"] = tabulate_completion(forecasts, inputs.parameters["contract_date"])
    if jumps := [row for face in faces for row in face.jumps]:
        dates = ledger.days.set_index("row").loc[jumps, "date"].dt.strftime("%Y-%m-%d")
        notices.append(message("tunnels.jumps", rows=some(jumps, 20), dates=some(dates, 20)))
    if alignment := inputs.dataset("alignment"):
        with blaming(alignment):
            mapped = map_progress(faces, [forecast.drive for forecast in forecasts], alignment.frame())
        if len(mapped):
            tables["progress"] = mapped
        else:
            notices.append(message("tunnels.off_alignment"))
    return tables, notices


def _tabulate_factors(ledger: Ledger, comparison: Comparison) -> pd.DataFrame:
    selection = comparison.selection
    return pd.DataFrame(
        {
            "factor": ledger.headers[key],
            "importance": selection.importance.get(key),
            "selected": key in selection.selected,
            "left_out": ledger.left_out.get(key),
        }
        for key in [*selection.importance, *ledger.left_out]
    )
