"""What a planner can learn about one decision, beyond its probabilities."""

import math
from dataclasses import dataclass

import numpy as np

from ml.renewal.fit import deepest_layer, least_sizes
from ml.renewal.reliability import real_cases
from ml.renewal.rules import FACTORS, Rule, category_of
from ml.renewal.secondary import Decision
from ml.renewal.works import Works

SIMILAR = 3


def verdict(rule: Rule, works: Works, factor: str) -> str:
    """`for`, `against`, `partly` or `unknown`: whether the rule lists the classes that the works may have."""
    if not (own := works.known[factor]):
        return "unknown"
    listed = [name in rule.classes[factor] for name in own]
    # Several location cases hold at once, and one that the rule lists is enough.
    return (
        "for"
        if all(listed) or (factor == "location" and any(listed))
        else "partly"
        if any(listed)
        else "against"
    )


@dataclass(frozen=True)
class Enlargement:
    height_m: float
    width_m: float
    area_m2: float
    modes: list[str]


def smallest_enlargement(works: Works, category: str, decision: Decision) -> Enlargement | None:
    """The least growth in section, then in area, that opens a mode. None where depth alone rules them out.

    With only the class known, its lower bounds stand in. With the section unknown there is nothing to enlarge.
    """
    if len(works.sections) > 1:
        return None
    book, [section] = works.book, works.sections
    height, width = np.where(np.isnan(size := [works.height_m, works.width_m]), book.sections[section], size)
    options = [
        (
            max(height, least_height),
            max(width, least_width),
            float(np.max([works.area_m2, book.least_area_m2(rule)])),
            rule.mode,
        )
        for rule in book.rules
        if rule.mode in decision.ruled_out
        and category_of(rule.mode) == category
        and works.layers[0] <= deepest_layer(rule)
        for least_height, least_width in least_sizes(rule, book)
    ]
    if not options:
        return None
    height, width, area, _ = min(options, key=lambda own: (own[0] * own[1], np.nan_to_num(own[2])))
    opened = [
        mode for h, w, a, mode in options if h <= height and w <= width and (math.isnan(a) or a <= area)
    ]
    return Enlargement(float(height), float(width), area, list(dict.fromkeys(opened)))


def similar_cases(works: Works, category: str) -> list[tuple[dict[str, str], list[str]]]:
    """The real cases of the category with most in common, each with the factors that it shares."""
    matches = [
        (case, [factor for factor in FACTORS if set(works.known[factor]).intersection(other.known[factor])])
        for case, other in real_cases(works.book)
        if case["category"] == category
    ]
    return sorted(matches, key=lambda match: (-len(match[1]), "section" not in match[1]))[:SIMILAR]
