"""How blocks are coloured."""

from itertools import pairwise
from math import inf

from django.utils.translation import gettext as _

from dashboard.pages.presentation import MapView, Swatch
from planning.runs.models import Run

BLUES = ("#eff3ff", "#bdd7e7", "#6baed6", "#3182bd", "#08519c")
REDS = ("#fef0d9", "#fdcc8a", "#fc8d59", "#e34a33", "#b30000")
DIVERGING = ("#e66101", "#fdb863", "#f7f7f7", "#b2abd2", "#5e3c99")


def stepped(label: str, key: str, steps: list[float], colours: tuple[str, ...], unit: str) -> MapView:
    names = [f"< {high:g}" if low == -inf else f"{low:g} ~ {high:g}" for low, high in pairwise(steps)]
    # The map gives the first colour to all below the second step, and JSON has no infinity.
    legend = [
        Swatch(max(step, -1e9), colour, f"{name} {unit}")
        for step, colour, name in zip(steps, colours, [*names, f"≥ {steps[-1]:g}"], strict=True)
    ]
    return MapView(label, ["blocks"], key, legend, stepped=True)


def either_way(slight: float, large: float) -> list[float]:
    return [-inf, -large, -slight, slight, large]


def shortfall_steps(run: Run, area_km2: float = 0) -> list[float]:
    """Round figures that suit places of that size, by default a block."""
    area_km2 = area_km2 or (run.parameters["block_m"] / 1000) ** 2
    return [float(f"{area_km2 * per_km2:.1g}") for per_km2 in (0, 0.25, 1, 2, 4)]


def unfamiliar_view() -> MapView:
    legend = [Swatch(0, BLUES[0], _("Within the range")), Swatch(1, REDS[-1], _("Outside it: a guess"))]
    return MapView(_("Outside the range learnt from"), ["blocks"], "unfamiliar", legend, stepped=True)
