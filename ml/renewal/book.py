"""The rule book: the rules, and the thresholds that turn measurements into their classes."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

from ml.renewal.rules import FACTORS, PAPER_RULES, Rule, make_rules
from ml.tables import load_toml

STANDARD = load_toml("ml.renewal", "limits.toml")
UNSTAFFED = ("UM1", "UM2", "UL1")
OWN_HEIGHT = {"UT1": "traffic", "UT3": "traffic", "UP41": "parking", "UP42": "parking"}
DEPTHS = ("shallow_m", "sub_shallow_m", "sub_deep_m", "deep_m")
RISING = (("low_m", "high_m"), ("wide_m", "hall_m", "great_hall_m"), DEPTHS, ("a2_from_m2", "a3_above_m2"))


@dataclass(frozen=True)
class Book:
    rules: list[Rule]
    limits: dict[str, float]

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        return cls(make_rules(stored["rules"]), PAPER_BOOK.limits | stored["limits"])

    def to_json(self) -> dict[str, Any]:
        rows = [
            {"mode": r.mode, **{factor: "/".join(r.classes[factor]) for factor in FACTORS}}
            for r in self.rules
        ]
        return {"rules": rows, "limits": self.limits}

    @cached_property
    def sections(self) -> dict[str, tuple[float, float]]:
        """Each class's least height and width. Halls ask for no height."""
        low, high, wide, hall, great = (self.limits[key] for key in (*RISING[0], *RISING[1]))
        bounds = [(0, 0), (low, 0), (high, 0), (low, wide), (high, wide), (0, hall), (0, great)]
        return dict(zip(FACTORS["section"], bounds, strict=True))

    @property
    def depths_m(self) -> list[float]:
        return [self.limits[key] for key in DEPTHS]

    def radius_m(self, case: str) -> float:
        return self.limits[f"{case}_m"]

    def clearance(self, mode: str) -> tuple[float, float]:
        """The height and width that the people or vehicles in it need, whatever the class."""
        if mode in UNSTAFFED:
            return 0, 0
        return self.limits[f"{OWN_HEIGHT.get(mode, 'least')}_height_m"], self.limits["least_width_m"]

    def least_area_m2(self, rule: Rule) -> float:
        return self.limits["least_for_a3_only_m2"] if rule.classes["area"] == ("a3",) else 0

    def out_of_order(self) -> list[tuple[str, str]]:
        """Pairs of thresholds of which the first should be the lower, but is not."""
        return [(a, b) for keys in RISING for a, b in pairwise(keys) if self.limits[a] >= self.limits[b]]


PAPER_BOOK = Book(PAPER_RULES, STANDARD["paper"] | STANDARD["ours"])
