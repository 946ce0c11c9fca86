"""The first decision: the paper's CART tree, as plain leaves that can be stored and explained.

The category is the root's split, which keeps every answer inside it: each has a subtree of its own.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from ml.renewal.rules import FACTORS
from ml.renewal.works import Works

Step = tuple[str, list[str]]
"""A factor, and the classes of it that go this way."""
OWNERS = np.repeat(np.arange(len(FACTORS)), list(map(len, FACTORS.values())))


@dataclass(frozen=True)
class Tree:
    modes: list[str]
    paths: list[list[Step]]
    chances: list[list[float]]
    """Each leaf's shares of the modes."""

    @classmethod
    def of(cls, fitted: Any) -> Self:
        """From a scikit-learn tree on the factors coded as integers."""
        nodes, paths, chances = fitted.tree_, [], []

        def walk(node: int, path: list[Step]) -> None:
            if nodes.children_left[node] < 0:
                paths.append(path)
                chances.append((nodes.value[node, 0] / nodes.value[node, 0].sum()).tolist())
                return
            factor, names = list(FACTORS.items())[nodes.feature[node]]
            low, left = names[: int(nodes.threshold[node]) + 1], dict(path).get(factor, names)
            walk(nodes.children_left[node], [*path, (factor, [name for name in left if name in low])])
            walk(nodes.children_right[node], [*path, (factor, [name for name in left if name not in low])])

        walk(0, [])
        return cls(fitted.classes_.tolist(), paths, chances)

    @cached_property
    def _admits(self) -> np.ndarray:
        """(leaf, class, factor): 1 where the class belongs to that factor and can reach the leaf."""
        admits = [
            [name in dict(path).get(f, names) for f, names in FACTORS.items() for name in names]
            for path in self.paths
        ]
        return np.array(admits)[:, :, None] * np.eye(len(FACTORS))[OWNERS]

    def reach(self, works: Works) -> np.ndarray:
        """The share of the works' possible combinations of classes that ends in each leaf."""
        return (works.evenly @ self._admits).prod(axis=1)

    def decide(self, works: Works) -> dict[str, float]:
        """Best first, averaged over the location cases that hold and the classes of each unknown factor."""
        pairs = zip(self.modes, (self.reach(works) @ self.chances).tolist(), strict=True)
        return dict(sorted(pairs, key=lambda pair: -round(pair[1], 12)))


def first_decision(trees: dict[str, Tree], works: Works, category: str) -> dict[str, float]:
    """Empty where the rule book has no mode in the category."""
    return trees[category].decide(works) if category in trees else {}
