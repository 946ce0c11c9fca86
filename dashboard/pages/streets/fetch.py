from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_post_parameters

from dashboard.access import get_project
from dashboard.pages.presentation import Grid, decimal
from dashboard.pages.projects import project_page
from ml.messages import InputError
from planning.messages import say
from planning.projects.models import Level, Project
from planning.runs.models import Run
from planning.streets.fetching import KIND, start_fetch
from planning.streets.providers import PROVIDERS, count_requests
from planning.streets.study import STUDY

VIEWS = {2: _("2: along the street, both ways"), 4: _("4: along and across")}


class FetchForm(forms.Form):
    provider = forms.ChoiceField(label=_("Provider"), choices={name: name for name in PROVIDERS})
    key = forms.RegexField(
        r"^[!-~]{1,500}$",
        strip=True,
        label=_("Your key"),
        widget=forms.PasswordInput({"autocomplete": "off"}),
    )
    views = forms.TypedChoiceField(label=_("Photos at each point"), choices=VIEWS, coerce=int, initial=4)
    per_second = forms.FloatField(label=_("Requests a second"), initial=3, min_value=0.1, max_value=100)


def latest_samples(project: Project) -> Run | None:
    return project.runs.published().filter(study=STUDY.name, job__result__tables__has_key="samples").first()


@sensitive_post_parameters("key")
def fetch_page(request: HttpRequest, pk: int) -> HttpResponse:
    project = get_project(request.user, pk, Level.ADMIN)
    samples = latest_samples(project)
    form, estimate = FetchForm(request.POST or None), None
    if samples and form.is_valid():
        try:
            start_fetch(samples, **form.cleaned_data)
            return redirect(request.path)
        except InputError as error:
            form.add_error(None, say(error.message))
    if samples:
        points = samples.summary["tables"]["samples"]["rows"]
        estimate = Grid(
            str(_("Requests for {count} sample points, at most")).format(count=points),
            [_("Provider"), *VIEWS.values()],
            [
                [name, *(decimal(count_requests(name, points, views), 0) for views in VIEWS)]
                for name in PROVIDERS
            ],
        )
    job = project.jobs.filter(kind=KIND).order_by("pk").last()
    return project_page(request, project, "streets/fetch", study=STUDY, form=form, estimate=estimate, job=job)
