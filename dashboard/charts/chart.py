import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pyecharts import options as opts
from pyecharts.charts import Bar, Line, Scatter
from pyecharts.charts.base import Base, default

BLUE, ORANGE, GREY = "#1f5f8b", "#e08214", "#9aa5ad"
PALETTE = (BLUE, ORANGE, "#009e73", "#cc79a7", "#56b4e9", "#000000")
MOST_DOTS = 3000


@dataclass(frozen=True)
class Chart:
    """`figure` has a constant id. Its options reach the page as JSON, so labels stay text."""

    title: str
    figure: Base
    note: str = ""
    wide: bool = False

    @property
    def options(self) -> dict[str, Any]:
        # pyecharts' own dump would turn a marked label into code.
        options = json.loads(json.dumps(self.figure.get_options(), default=default))
        return options | {"animation": False, "aria": {"enabled": True, "label": {"description": self.title}}}


def named(chart_id: str) -> opts.InitOpts:
    return opts.InitOpts(chart_id=chart_id)


def value_axis(name: str, **options: Any) -> opts.AxisOpts:
    return opts.AxisOpts(
        **{"type_": "value", "name": name, "name_location": "middle", "name_gap": 30, **options}
    )


def bars(chart_id: str, axis: str, items: Sequence[tuple[str, float, str]]) -> Bar:
    """Horizontal bars of (label, value, colour), the first on top."""
    data = [
        opts.BarItem(label, value, itemstyle_opts=opts.ItemStyleOpts(color=colour))
        for label, value, colour in items
    ]
    chart = Bar(named(chart_id)).add_xaxis([label for label, _, _ in items])
    chart.add_yaxis(axis, data, label_opts=opts.LabelOpts(position="right"), bar_max_width=24).reversal_axis()
    labels = opts.LabelOpts(interval=0, overflow="truncate", text_width=170)
    chart.options["grid"] = {"top": 10, "right": 50, "bottom": 50, "left": 10}
    return chart.set_global_opts(
        xaxis_opts=value_axis(axis),
        yaxis_opts=opts.AxisOpts(
            is_inverse=True, axislabel_opts=labels, splitline_opts=opts.SplitLineOpts(False)
        ),
        legend_opts=opts.LegendOpts(is_show=False),
    )


def lines(
    chart_id: str, x_name: str, y_name: str, series: Mapping[str, Mapping[Any, float | None]], **y_axis: Any
) -> Line:
    """By name, each line's values by x. A single line needs no legend."""
    chart = Line(named(chart_id))
    for name, points in series.items():
        values = [value and float(f"{value:.4g}") for value in points.values()]
        chart.add_xaxis(list(points))
        chart.add_yaxis(name, values, label_opts=opts.LabelOpts(False), is_symbol_show=len(values) < 20)
    chart.set_global_opts(
        xaxis_opts=value_axis(x_name, is_scale=True),
        yaxis_opts=value_axis(y_name, **y_axis),
        tooltip_opts=opts.TooltipOpts(trigger="axis"),
    )
    chart.options["grid"] = {"top": 60 if len(series) > 1 else 20, "right": 20, "bottom": 50, "left": 60}
    chart.options |= {"legend": {"top": 0, "show": len(series) > 1}, "color": list(PALETTE)}
    return chart


def against_diagonal(chart_id: str, x_name: str, y_name: str, pairs: list[tuple[float, float]]) -> Scatter:
    """A perfect prediction lies on the line."""
    pairs = [(round(x, 3), round(y, 3)) for x, y in pairs[:: 1 + len(pairs) // MOST_DOTS]]
    ends = [opts.MarkLineItem(coord=[end, end]) for end in (0, min(map(max, zip(*pairs, strict=True))))]
    chart = Scatter(named(chart_id)).add_xaxis([x for x, _ in pairs])
    chart.add_yaxis(
        y_name,
        [y for _, y in pairs],
        symbol_size=6,
        label_opts=opts.LabelOpts(is_show=False),
        itemstyle_opts=opts.ItemStyleOpts(color=BLUE, opacity=0.6),
        markline_opts=opts.MarkLineOpts(
            True, [ends], symbol="none", linestyle_opts=opts.LineStyleOpts(color=GREY)
        ),
    )
    chart.options["grid"] = {"top": 20, "right": 20, "bottom": 50, "left": 55}
    return chart.set_global_opts(
        xaxis_opts=value_axis(x_name),
        yaxis_opts=value_axis(y_name),
        legend_opts=opts.LegendOpts(is_show=False),
    )
