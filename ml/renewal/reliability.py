"""The check on the paper's 24 real cases (Table 8), on which nothing is trained or tuned."""

from collections.abc import Callable

import numpy as np

from ml.renewal.rules import FACTORS, read_paper_table
from ml.renewal.works import Works


def check_cases(decide: Callable[[Works, str], dict[str, float]]) -> dict[str, float]:
    """How often the real mode is first, in the first two, and ruled out. Ties share their places."""
    cases = read_paper_table("cases.csv")
    counts = {"cases": len(cases), "first": 0.0, "first_two": 0.0, "ruled_out": 0.0}
    for case in cases:
        classes = {
            key: tuple(case[key].split("/")) for key in ("land_use", "section", "depth_layer", "location")
        }
        holding = {name: float(name in classes["location"]) for name in FACTORS["location"]}
        works = Works(
            classes["land_use"],
            section=classes["section"],
            depth_layer=classes["depth_layer"],
            location=holding,
        )
        chances = decide(works, case["category"])
        if not chances.get(case["actual_mode"]):
            counts["ruled_out"] += 1
            continue
        lead = np.round(np.array(list(chances.values())) - chances[case["actual_mode"]], 9)
        for key, places in (("first", 1), ("first_two", 2)):
            counts[key] += float(np.clip((places - np.sum(lead > 0)) / np.sum(lead == 0), 0, 1))
    return counts
