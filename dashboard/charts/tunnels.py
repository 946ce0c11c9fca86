from django.utils.translation import gettext as _
from pyecharts import options as opts
from pyecharts.charts import Line

from dashboard.charts.chart import BLUE, GREY, ORANGE, Chart, against_diagonal, bars, named, value_axis
from planning.runs.models import Run

MOST_FACTORS = 15


def factor_importance(run: Run) -> Chart | None:
    names = run.declaration.table("factors").column("factor").names
    factors = run.rows("factors").filter(values__has_key="importance").values_list("values", flat=True)
    items = [
        (
            str(names.get(own["factor"], own["factor"])),
            float(f"{own['importance']:.3g}"),
            BLUE if own["selected"] else GREY,
        )
        for own in factors[:MOST_FACTORS]
    ]
    figure = bars("importance", _("Rise in squared error when shuffled"), items)
    return Chart(_("Factor importance"), figure, _("Dark bars were selected.")) if items else None


def actual_against_predicted(run: Run) -> Chart:
    rows, unit = list(run.rows("validation").values_list("values", flat=True)), run.summary["unit"]
    title = _("Actual against predicted")
    # Several faces or benches on one time axis would zigzag between them.
    if run.summary["validation"] == "random" or len({row["date"] for row in rows}) < len(rows):
        pairs = [(row["actual"], row["predicted"]) for row in rows]
        return Chart(
            title,
            against_diagonal("predicted", f"{_('Actual')} ({unit})", _("Predicted while held out"), pairs),
        )
    line = Line(named("predicted")).add_xaxis([row["date"] for row in rows])
    for key, name, colour in (
        ("actual", _("Actual"), BLUE),
        ("predicted", _("Predicted while held out"), ORANGE),
    ):
        style = opts.ItemStyleOpts(color=colour)
        line.add_yaxis(name, [round(row[key], 2) for row in rows], is_symbol_show=False, itemstyle_opts=style)
    line.options["grid"] = {"top": 40, "right": 20, "bottom": 30, "left": 55}
    line.set_global_opts(
        yaxis_opts=value_axis(unit),
        xaxis_opts=opts.AxisOpts(splitline_opts=opts.SplitLineOpts(False)),
        tooltip_opts=opts.TooltipOpts(trigger="axis"),
        legend_opts=opts.LegendOpts(pos_top=0, border_width=0),
    )
    return Chart(title, line, _("Each day is predicted from the days before it."))
