"""Whether a mode can physically go into a works, and what it would take."""

import math
from enum import Enum

from ml.renewal.book import Book
from ml.renewal.rules import FACTORS, Rule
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
    book, bounds = works.book, works.book.sections
    least_height, least_width = book.clearance(rule.mode)
    if works.area_m2 < book.least_area_m2(rule):
        return Fit.AREA
    if works.height_m < least_height or works.width_m < least_width:
        return Fit.SECTION
    height = works.height_m
    if math.isnan(height):
        height = math.inf if section.startswith("M") else bounds[section][0]
    width = bounds[section][1] if math.isnan(works.width_m) else works.width_m
    asked = [bounds[name][0] for name in rule.classes["section"] if width >= bounds[name][1]]
    if any(height >= wanted for wanted in asked):
        return Fit.FITS
    relaxed = _is_public(rule) and book.limits["low_m"] in asked and height >= least_height
    return Fit.TIGHT if relaxed else Fit.SECTION


def _is_public(rule: Rule) -> bool:
    """These make do with their own least height where a class asks for `low_m`."""
    return rule.mode.startswith("UP")


def deepest_layer(rule: Rule) -> int:
    return max(map(FACTORS["depth_layer"].index, rule.classes["depth_layer"]))


def least_sizes(rule: Rule, book: Book) -> list[tuple[float, float]]:
    """The smallest heights and widths that take the mode, if only tightly. Any one of them will do."""
    least_height, least_width = book.clearance(rule.mode)
    sizes = {
        (
            max(least_height, 0 if _is_public(rule) and height == book.limits["low_m"] else height),
            max(least_width, width),
        )
        for height, width in map(book.sections.__getitem__, rule.classes["section"])
    }
    return sorted(own for own in sizes if not any(h <= own[0] and w <= own[1] for h, w in sizes - {own}))
