"""The secondary decision, which is ours: rule out what cannot fit, then weigh the rest by their rules."""

from dataclasses import dataclass

import numpy as np

from ml.renewal.book import Book
from ml.renewal.fit import POSSIBLE, Fit, deepest_layer, judge_size
from ml.renewal.rules import CATEGORIES, FACTORS, category_of
from ml.renewal.works import TOO_DEEP, Works

SMOOTHING = 0.1
"""The share of a mode's works taken to be of any class, listed or not. It was not tuned."""
CLOSE = 0.1


@dataclass(frozen=True)
class Decision:
    probabilities: dict[str, float]
    """Of the category's modes that may fit, best first. With `p_none` they sum to 1."""
    p_none: float
    ruled_out: dict[str, Fit]
    tight: list[str]

    @property
    def close(self) -> bool:
        best, second, *_ = *self.probabilities.values(), 0, 0
        return second > 0 and best - second < CLOSE * (1 - self.p_none)


class Weigher:
    def __init__(self, book: Book) -> None:
        self.book, self.rules, rules = book, book.rules, book.rules
        self.members = {c: [at for at, r in enumerate(rules) if category_of(r.mode) == c] for c in CATEGORIES}
        self.deepest = np.array([deepest_layer(rule) for rule in rules])
        self.likelihood = {}
        for factor, names in FACTORS.items():
            listed = np.array([[name in rule.classes[factor] for name in names] for rule in rules])
            self.likelihood[factor] = (1 - SMOOTHING) * listed / listed.sum(
                1, keepdims=True
            ) + SMOOTHING / len(names)

    def weigh_samples(self, category: str, coded: np.ndarray) -> np.ndarray:
        """`decide` for many constructed samples at once, over the category's modes in sorted order."""
        members = sorted(self.members[category], key=lambda at: self.rules[at].mode)
        weights = np.prod(
            [self.likelihood[f][members][:, own] for f, own in zip(FACTORS, coded.T, strict=True)], axis=0
        )
        works = Works(book=self.book)
        fits = [
            [judge_size(self.rules[at], works, name) in POSSIBLE for name in FACTORS["section"]]
            for at in members
        ]
        section, layer = (coded[:, list(FACTORS).index(factor)] for factor in ("section", "depth_layer"))
        weights *= np.array(fits)[:, section] * (layer <= self.deepest[members, None])
        return (weights / weights.sum(axis=0)).T

    def decide(self, works: Works) -> dict[str, Decision]:
        """For every category. Each section and layer that the works may have is one equally likely case."""
        shares, sections, layers = works.shares, works.sections, np.array(works.layers)
        match = np.prod([self.likelihood[f] @ shares[f] for f in ("land_use", "area", "location")], axis=0)
        sizes = [[judge_size(rule, works, section) for section in sections] for rule in self.rules]
        by_section = self.likelihood["section"][:, [FACTORS["section"].index(name) for name in sections]]
        by_section = by_section * [[fit in POSSIBLE for fit in fits] for fits in sizes]
        by_layer = self.likelihood["depth_layer"][:, layers.clip(max=TOO_DEEP - 1)] * (
            layers <= self.deepest[:, None]
        )
        weights = (match[:, None, None] * by_section[:, :, None] * by_layer[:, None, :]).reshape(
            len(sizes), -1
        )

        decisions = {}
        for category, members in self.members.items():
            totals = weights[members].sum(axis=0)
            chances = (weights[members] / np.where(totals > 0, totals, 1)).mean(axis=1)
            ranked = sorted(zip(members, chances, strict=True), key=lambda pair: -round(pair[1], 12))
            decisions[category] = Decision(
                {self.rules[at].mode: float(chance) for at, chance in ranked if chance > 0},
                float(np.mean(totals == 0)),
                {
                    self.rules[at].mode: Fit.DEPTH if by_section[at].any() else sizes[at][-1]
                    for at, chance in ranked
                    if chance == 0
                },
                [self.rules[at].mode for at, chance in ranked if chance > 0 and Fit.TIGHT in sizes[at]],
            )
        return decisions
