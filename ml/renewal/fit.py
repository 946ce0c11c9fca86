"""Whether a mode can physically go into a works."""

import math
from enum import Enum

from ml.renewal.rules import FACTORS, Rule, limits
from ml.renewal.works import Works


class Fit(Enum):
    FITS = "fits"
    TIGHT = "tight"
    SECTION = "section"
    DEPTH = "depth"
    AREA = "area"


POSSIBLE = (Fit.FITS, Fit.TIGHT)


def judge_size(rule: Rule, works: Works, section: str) -> Fit:
    """Supposing that the works has class `section`, whose lower bounds stand in for what was not measured."""
    bounds, clearance = limits()["sections"], limits()["clearance"]
    if rule.classes["area"] == ("a3",) and works.area_m2 < limits()["area"]["least_for_a3_only_m2"]:
        return Fit.AREA
    least_height = clearance["height_by_mode_m"].get(rule.mode, clearance["height_m"])
    if rule.mode not in clearance["unstaffed"] and (
        works.height_m < least_height or works.width_m < clearance["width_m"]
    ):
        return Fit.SECTION
    height = works.height_m
    if math.isnan(height):
        height = math.inf if section.startswith("M") else bounds[section][0]
    width = bounds[section][1] if math.isnan(works.width_m) else works.width_m
    asked = [bounds[name][0] for name in rule.classes["section"] if width >= bounds[name][1]]
    if any(height >= wanted for wanted in asked):
        return Fit.FITS
    relaxed = rule.mode.startswith("UP") and clearance["relaxed_from_m"] in asked and height >= least_height
    return Fit.TIGHT if relaxed else Fit.SECTION


def deepest_layer(rule: Rule) -> int:
    return max(map(FACTORS["depth_layer"].index, rule.classes["depth_layer"]))
