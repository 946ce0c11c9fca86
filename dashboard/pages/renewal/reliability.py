"""How far the two decisions can be trusted."""

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from dashboard.access import get_project
from dashboard.charts.renewal import confusion, pruning_curve
from dashboard.pages.presentation import Grid
from dashboard.pages.projects import project_page
from dashboard.pages.renewal.explaining import mode_title
from dashboard.pages.renewal.presenter import reliability
from ml.renewal.rules import read_paper_table
from planning.renewal.names import DECISION_NAMES
from planning.renewal.study import STUDY


def reliability_page(request: HttpRequest, pk: int) -> HttpResponse:
    project = get_project(request.user, pk)
    if not (run := project.runs.current(STUDY.name)):
        return project_page(request, project, "renewal/reliability", study=STUDY)

    def cell(leaders: list[str], real: str) -> str:
        return f"{' = '.join(leaders)} {'✓' if leaders == [real] else ''}" if leaders else "—"

    metrics = run.summary["metrics"]
    cases = Grid(
        _("The 24 real cases"),
        [_("Case"), _("What it became"), *DECISION_NAMES.values()],
        [
            [
                case["name"],
                mode_title(real),
                *(cell(metrics[name]["leaders"][at], real) for name in DECISION_NAMES),
            ]
            for at, case in enumerate(read_paper_table("cases.csv"))
            for real in [case["actual_mode"]]
        ],
        _("Each model's first choice, with the area unknown. “=” marks a tie."),
    )
    charts = [pruning_curve(run), *(confusion(run, name) for name in DECISION_NAMES)]
    context = {"run": run, "summary": reliability(run), "cases": cases, "charts": charts}
    return project_page(request, project, "renewal/reliability", study=STUDY, **context)
