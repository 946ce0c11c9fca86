"""What is known of one works, as classes. An unknown factor is all of its classes at once."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ml.renewal.book import PAPER_BOOK, Book
from ml.renewal.rules import FACTORS

TOO_DEEP = len(FACTORS["depth_layer"])


def section_class(height_m: float, width_m: float, book: Book = PAPER_BOOK) -> str:
    bounds = book.sections
    return next(
        name for name in reversed(bounds) if height_m >= bounds[name][0] and width_m >= bounds[name][1]
    )


def holding(cases: Collection[str]) -> dict[str, float]:
    """The `location` of a works at which just these cases hold."""
    return {case: float(case in cases) for case in FACTORS["location"]}


@dataclass(frozen=True)
class Works:
    land_use: tuple[str, ...] = ()
    height_m: float = math.nan
    width_m: float = math.nan
    area_m2: float = math.nan
    depth_m: float = math.nan
    level_entry: bool = False
    section: tuple[str, ...] = ()
    depth_layer: tuple[str, ...] = ()
    location: Mapping[str, float] = field(default_factory=dict)
    """How strongly each case holds, from 0 to 1. A case that is absent is unknown."""
    book: Book = PAPER_BOOK

    @cached_property
    def sections(self) -> list[str]:
        """The classes that it may have. Measurements overrule a typed class."""
        bounds = np.array(list(self.book.sections.values()))
        heights, widths = (
            set(bounds[:, at]) if math.isnan(size) else {size}
            for at, size in enumerate((self.height_m, self.width_m))
        )
        measured = {section_class(height, width, self.book) for height in heights for width in widths}
        possible = measured.intersection(self.section) or measured
        return [name for name in FACTORS["section"] if name in possible]

    @cached_property
    def layers(self) -> list[int]:
        """The depth layers that it may be in, counted from the top."""
        if self.level_entry:
            return [0]
        if not math.isnan(self.depth_m):
            return [int(np.searchsorted(self.book.depths_m, abs(self.depth_m)))]
        if self.depth_layer:
            return [min(map(FACTORS["depth_layer"].index, self.depth_layer))]
        return list(range(TOO_DEEP))

    def areas(self) -> list[str]:
        if math.isnan(self.area_m2):
            return list(FACTORS["area"])
        area = self.book.limits
        return [
            FACTORS["area"][int(self.area_m2 >= area["a2_from_m2"]) + int(self.area_m2 > area["a3_above_m2"])]
        ]

    @cached_property
    def known(self) -> dict[str, list[str]]:
        """For each factor, the classes that it has or may have; none where nothing is known."""
        layers = [(*FACTORS["depth_layer"], "deeper")[layer] for layer in self.layers]
        possible = {
            "land_use": list(self.land_use),
            "section": self.sections,
            "area": self.areas(),
            "depth_layer": layers,
        }
        narrowed = {
            factor: own if len(own) < len(FACTORS[factor]) else [] for factor, own in possible.items()
        }
        return narrowed | {"location": [case for case in FACTORS["location"] if self.location.get(case)]}

    @cached_property
    def evenly(self) -> np.ndarray:
        """All factors' classes in a row, with each factor's weight spread evenly over those that it may have."""
        return np.concatenate([(own > 0) / np.count_nonzero(own) for own in self.shares.values()])

    @cached_property
    def shares(self) -> dict[str, np.ndarray]:
        """For each factor, a weight on each class; they sum to 1. Location cases weigh by their strength."""
        layers = [FACTORS["depth_layer"][min(layer, TOO_DEEP - 1)] for layer in self.layers]
        present = {
            "land_use": self.land_use,
            "section": self.sections,
            "area": self.areas(),
            "depth_layer": layers,
        }
        weights = {
            factor: np.array([name in own for name in FACTORS[factor]], float)
            for factor, own in present.items()
        }
        typical = np.mean([strength for strength in self.location.values() if strength] or [1])
        strengths = np.array([self.location.get(case, typical) for case in FACTORS["location"]], float)
        weights["location"] = strengths
        return {
            factor: w / w.sum() if w.any() else np.full(len(w), 1 / len(w)) for factor, w in weights.items()
        }
