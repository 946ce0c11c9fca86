"""A run of the renewal study: both decisions for every works, with their reasons."""

from typing import Any

import geopandas as gpd
import pandas as pd

from ml.messages import InputError, Message, Progress, message, some
from ml.renewal.fit import Fit
from ml.renewal.reliability import check_cases
from ml.renewal.rules import CATEGORIES, FACTORS, MODES, PAPER_RULES, limits, make_rules
from ml.renewal.secondary import Decision, Weigher
from ml.renewal.tree import (
    Classifier,
    choose_pruning,
    construct_samples,
    cross_validate,
    forest_maker,
    tree_maker,
)
from ml.renewal.works import Works
from planning.renewal.factors import gather_works
from planning.runs.interface import Outcome, RunInputs

SCARCE = 0.5
MOST_RESULTS = 700_000


def run(inputs: RunInputs, progress: Progress) -> Outcome:
    table = inputs.required("works").frame()
    given = table["category"].fillna(inputs.parameters["category"])
    if (count := len(given) + (len(CATEGORIES) - 1) * (given == "").sum()) > MOST_RESULTS:
        raise InputError("renewal.too_many", count=count, most=MOST_RESULTS)
    progress(0, message("renewal.training"))
    edited, seed = inputs.frame("rules"), inputs.parameters["seed"]
    rules = PAPER_RULES if edited is None else make_rules(edited.to_dict("records"))
    samples = construct_samples(rules)
    pruning = choose_pruning(samples, seed)
    makers = {"tree": tree_maker(pruning, seed), "forest": forest_maker(seed)}
    models = {name: Classifier.fit(make, samples) for name, make in makers.items()}
    weigher = Weigher(rules)
    metrics = {
        name: cross_validate(makers[name], samples, seed) | check_cases(models[name].decide)
        for name in models
    }
    metrics["secondary"] = check_cases(lambda works, category: weigher.decide(works)[category].probabilities)

    progress(0.2, message("renewal.surroundings"))
    inventory, notices = gather_works(table, inputs)
    results = []
    for done, (row, works) in enumerate(inventory.items()):
        progress(0.3 + 0.7 * done / len(table), message("renewal.deciding"))
        decisions = weigher.decide(works)
        suggested = None if given[row] else _suggest(works, decisions)
        for category in [given[row]] if given[row] else CATEGORIES:
            first = models["tree"].decide(works, category)
            results.append(
                {"row": row, "category": category, "suggested": category == suggested}
                | _describe(works)
                | _conclude(works, decisions, category, hold=table.at[row, "hold"])
                | {f"first_{mode}": first.get(mode, 0.0) for mode in MODES}
                | {"first_mode": next(iter(first), None)}
            )
    frame = pd.DataFrame(results).join(table[["id", "name", "area_m2"]], on="row")
    if isinstance(table, gpd.GeoDataFrame):
        frame = gpd.GeoDataFrame(frame.join(table.geometry, on="row"), crs=table.crs)

    figures = {
        "constructed_samples": sum(len(modes) for _, modes in samples.values()),
        "pruning": pruning,
        "metrics": metrics,
        "works": len(table),
        "outcomes": {
            category: own.value_counts().to_dict() for category, own in frame.groupby("category")["outcome"]
        },
        "every_category": (given == "").any(),
    }
    book = pd.DataFrame(
        [{"mode": r.mode, **{f: "/".join(own) for f, own in r.classes.items()}} for r in rules]
    )
    return Outcome({"works": frame, "rules": book}, figures, _doubts(table, frame) + notices)


def _name(code: str | None) -> Message:
    return message(f"renewal.{code}")


def _suggest(works: Works, decisions: dict[str, Decision]) -> str | None:
    """The category whose facilities are scarcest nearby, if any are scarce."""
    supply = {
        category: works.location[case]
        for category, case in limits()["suggests"].items()
        if works.location.get(case, 1) < SCARCE and decisions[category].probabilities
    }
    return min(supply, key=supply.__getitem__) if supply and any(works.location.values()) else None


def _describe(works: Works) -> dict[str, str]:
    sections, layers = works.sections, works.layers
    return {
        "land_use": "/".join(works.land_use),
        "section": "/".join(sections) if len(sections) < len(FACTORS["section"]) else "",
        "depth_layer": (*FACTORS["depth_layer"], "deeper")[layers[0]] if len(layers) == 1 else "",
        "location": "/".join(case for case in FACTORS["location"] if works.location.get(case)),
    }


def _conclude(works: Works, decisions: dict[str, Decision], category: str, *, hold: object) -> dict[str, Any]:
    decision = decisions[category]
    mode, runner_up, *_ = *decision.probabilities, None, None
    unknown = [
        name for name, cases in (("section", works.sections), ("depth", works.layers)) if len(cases) > 1
    ]
    status = "none" if mode is None else "provisional" if unknown else "recommended"
    reason = [message("renewal.held", reason=hold)] if isinstance(hold, str) else []
    if status == "none":
        others = [_name(name) for name, other in decisions.items() if other.probabilities]
        reason.append(
            message("renewal.other_categories", categories=others) if others else message("renewal.nothing")
        )
    elif status == "provisional":
        reason.append(message(f"renewal.survey_{'_and_'.join(unknown)}"))
    elif not decision.close:
        reason.append(message("renewal.best", mode=_name(mode)))
    if decision.close:
        reason.append(message("renewal.close", mode=_name(mode), runner_up=_name(runner_up)))
    if decision.tight:
        reason.append(message("renewal.tight", modes=decision.tight))
    for why in (Fit.SECTION, Fit.DEPTH, Fit.AREA):
        if modes := [name for name, fit in decision.ruled_out.items() if fit == why]:
            reason.append(message(f"renewal.out_by_{why.value}", modes=modes))
    return {
        "status": status,
        "mode": mode,
        "probability": decision.probabilities.get(mode or ""),
        "runner_up": runner_up,
        "reason": reason,
        "close_call": decision.close,
        "outcome": "hold" if isinstance(hold, str) else mode if status == "recommended" else status,
        "p_none": decision.p_none,
        **{f"p_{name}": decision.probabilities.get(name, 0.0) for name in MODES},
    }


def _doubts(table: pd.DataFrame, results: pd.DataFrame) -> list[Message]:
    notices = [message("renewal.fit_not_odds")]
    if count := results.loc[results["status"] == "provisional", "row"].nunique():
        notices.append(message("renewal.provisional", count=count))
    most_m2 = limits()["area"]["doubtful_above_m2"]
    if len(huge := table.loc[table["area_m2"] > most_m2, "area_m2"]):
        notices.append(
            message("renewal.area_doubtful", most=most_m2, rows=some(huge.index), largest=huge.max())
        )
    if len(twice := table.loc[table["id"].notna() & table.duplicated("id"), "id"]):
        notices.append(message("renewal.ids_repeated", ids=some(twice)))
    return notices
