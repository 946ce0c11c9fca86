"""One day's conditions, and what each adds to the advance."""

from typing import Any

import pandas as pd
from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from dashboard.access import get_project
from dashboard.pages.presentation import Figure, decimal
from dashboard.pages.projects import project_page
from dashboard.pages.tunnels.presenter import error_figure
from ml.tunnels.what_if import Answer, DayModel
from planning.datasets.roles import OTHER
from planning.runs.models import Run
from planning.tunnels.study import FACTOR_NAMES, STUDY, unit_name


def _name(factor: str) -> str:
    return str(FACTOR_NAMES.get(factor, factor.removeprefix(OTHER)))


class DayForm(forms.Form):
    """Fields are numbered, since a header may hold any text. They start from the ledger's last day."""

    def __init__(self, data: Any, model: DayModel) -> None:
        super().__init__(data)
        self.factors = {f"factor{at}": factor for at, factor in enumerate(model.factors)}
        for key, factor in self.factors.items():
            known = model.days[factor].dropna()
            if factor == "pace":
                note = _("Left blank, as the ledger ends.")
                self.fields[key] = forms.FloatField(
                    required=False, min_value=0, max_value=1e6, help_text=note
                )
            elif pd.api.types.is_numeric_dtype(known):
                self.fields[key] = forms.FloatField(
                    initial=float(f"{known.iloc[-1]:.6g}"), min_value=-1e12, max_value=1e12
                )
            else:
                choices = {label: label or "—" for label in sorted(known.unique())}
                self.fields[key] = forms.ChoiceField(
                    choices=choices, initial=known.iloc[-1], required="" not in choices
                )
            self.fields[key].label = _name(factor)

    def given(self) -> dict[str, Any]:
        values = (
            self.cleaned_data if self.is_bound else {key: field.initial for key, field in self.fields.items()}
        )
        return {self.factors[key]: value for key, value in values.items() if value is not None}


def what_if_page(request: HttpRequest, pk: int) -> HttpResponse:
    project = get_project(request.user, pk)
    if not (run := project.runs.current(STUDY.name)):
        return project_page(request, project, "tunnels/what_if", study=STUDY)
    model = DayModel.load(run.job.folder)
    # A form from an earlier run has other fields under the same numbers.
    form = DayForm(request.GET if request.GET.get("run") == str(run.pk) else None, model)
    context = {
        "run": run,
        "form": form,
        **({} if form.errors else _describe(run, model.explain(form.given()))),
    }
    if "fragment" in request.GET:
        return render(request, "pages/tunnels/answer.html", context, status=200 if form.is_bound else 409)
    return project_page(request, project, "tunnels/what_if", study=STUDY, **context)


def _describe(run: Run, answer: Answer) -> dict[str, Any]:
    band = _("80% range: {p10} to {p90}").format(p10=decimal(answer.low), p90=decimal(answer.high))
    largest = max(map(abs, answer.contributions.values()), default=0) or 1
    return {
        "figures": [
            Figure(
                _("Expected advance"), f"{decimal(answer.advance)} {unit_name(run.summary['unit'])}", band
            ),
            error_figure(run),
        ],
        "ordinary": decimal(answer.ordinary),
        "contributions": [
            (_name(factor), f"{gain:+z.2f}", gain < 0, round(50 * abs(gain) / largest))
            for factor, gain in sorted(answer.contributions.items(), key=lambda own: -abs(own[1]))
        ],
        "beyond": list(map(_name, answer.beyond)),
    }
