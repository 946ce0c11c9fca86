"""A table with places, among the ways to colour it: what the workspace and the report are made of."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from django.utils.translation import gettext as _

from dashboard.pages.presentation import UNKNOWN, MapView, Swatch, presenter
from planning.runs.columns import values_of
from planning.runs.declaration import Table
from planning.runs.models import Run


@dataclass(frozen=True)
class Layer:
    run: Run
    table: Table
    views: list[MapView]

    @property
    def id(self) -> str:
        return f"{self.run.study}-{self.table.name}"

    def classes(self, view: MapView) -> np.ndarray:
        """By position, each row's place in the legend, or -1."""
        if not view.key:
            return np.zeros(self.run.summary["tables"][self.table.name]["rows"], int)
        return view.classify(values_of(self.run, self.table.name, view.key))

    def count(self, view: MapView, positions: np.ndarray) -> list[tuple[Swatch, int]]:
        """The last is for the unknown."""
        legend = [*view.legend, Swatch("", UNKNOWN, _("Unknown"))]
        counts = np.bincount(self.classes(view)[positions] % len(legend), minlength=len(legend))
        return list(zip(legend, counts.tolist(), strict=True))

    def filters(self, view: MapView, at: int) -> dict[str, Any]:
        """Those that select one class of `count`."""
        key, legend = view.key, view.legend
        if at >= len(legend):
            return {"blank": key}
        if key and self.table.column(key).kind == "boolean":
            return {key: "true" if at else "false"}
        if not view.stepped:
            return {key: legend[at].value}
        limits = {f"{key}_min": legend[at].value} if at else {}
        return limits | ({f"{key}_below": legend[at + 1].value} if at + 1 < len(legend) else {})


def layers_of(run: Run) -> list[Layer]:
    views = presenter(run.study).layers(run)
    found = [Layer(run, table, [own for own in views if table.name in own.tables]) for table in run.tables]
    return [layer for layer in found if layer.views and run.bounds(layer.table.name)]
