"""The first decision: the paper's CART tree, and the random forest that it is compared with.

The category is the root's split, which keeps every answer inside it: each has a subtree of its own.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import KFold
from sklearn.tree import DecisionTreeClassifier

from ml.renewal.rules import FACTORS, Rule, category_of
from ml.renewal.works import Works
from ml.validation import FOLDS

SHAPE = tuple(map(len, FACTORS.values()))
PRUNINGS = (0, 0.001, 0.002, 0.004, 0.008, 0.016, 0.032)
Samples = dict[str, tuple[np.ndarray, np.ndarray]]
Maker = Callable[[], ClassifierMixin]


def construct_samples(rules: list[Rule]) -> Samples:
    """By category, the coded factors and the mode of each sample."""
    samples = {}
    for category in dict.fromkeys(category_of(rule.mode) for rule in rules):
        own = {rule.mode: rule.samples() for rule in rules if category_of(rule.mode) == category}
        samples[category] = np.vstack(list(own.values())), np.repeat(list(own), list(map(len, own.values())))
    return samples


@dataclass(frozen=True)
class Classifier:
    """A fitted model's probabilities for every combination of classes, by category."""

    modes: dict[str, list[str]]
    tables: dict[str, np.ndarray]

    @classmethod
    def fit(cls, make: Maker, samples: Samples) -> "Classifier":
        everything = np.indices(SHAPE).reshape(len(SHAPE), -1).T
        models = {category: make().fit(*own) for category, own in samples.items()}
        return cls(
            {category: model.classes_.tolist() for category, model in models.items()},
            {
                category: model.predict_proba(everything).reshape(*SHAPE, -1)
                for category, model in models.items()
            },
        )

    def decide(self, works: Works, category: str) -> dict[str, float]:
        """Best first, averaged over the location cases that hold and the classes of each unknown factor."""
        if category not in self.tables:
            return {}
        chances, shares = self.tables[category], works.shares
        for factor in FACTORS:
            present = shares[factor] > 0
            chances = chances[present].sum(axis=0) / present.sum()
        pairs = zip(self.modes[category], chances.tolist(), strict=True)
        return dict(sorted(pairs, key=lambda pair: -round(pair[1], 12)))


def cross_validate(make: Maker, samples: Samples, seed: int) -> dict[str, float]:
    """Accuracy and Brier score on held-out constructed samples."""
    right, squared = [], []
    for factors, modes in samples.values():
        names = np.unique(modes)
        chances = np.full((len(modes), len(names)), float(len(names) == 1))
        folds = (
            KFold(min(FOLDS, len(modes)), shuffle=True, random_state=seed).split(modes)
            if len(names) > 1
            else []
        )
        for train, test in folds:
            model = make().fit(factors[train], modes[train])
            chances[np.ix_(test, np.searchsorted(names, model.classes_))] = model.predict_proba(factors[test])
        right.append(names[chances.argmax(axis=1)] == modes)
        squared.append(((chances - (modes[:, None] == names)) ** 2).sum(axis=1))
    return {"accuracy": float(np.concatenate(right).mean()), "brier": float(np.concatenate(squared).mean())}


def tree_maker(pruning: float, seed: int) -> Maker:
    return lambda: DecisionTreeClassifier(criterion="gini", ccp_alpha=pruning, random_state=seed)


def forest_maker(seed: int) -> Maker:
    return lambda: RandomForestClassifier(30, random_state=seed)


def choose_pruning(samples: Samples, seed: int) -> float:
    """The pruning with the best held-out probabilities. The real cases play no part."""
    return min(
        PRUNINGS, key=lambda pruning: cross_validate(tree_maker(pruning, seed), samples, seed)["brier"]
    )
