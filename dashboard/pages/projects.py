"""The list of projects, a project's overview, and its members."""

from contextlib import suppress
from typing import Any

from csp.decorators import csp_update
from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template import TemplateDoesNotExist
from django.template.loader import get_template
from django.utils.translation import gettext_lazy as _

from dashboard.access import get_project
from dashboard.pages.basemaps import basemap_origins
from dashboard.pages.presentation import presenter
from ml.messages import InputError
from planning.jobs.models import State
from planning.messages import say
from planning.projects.models import Level, Project
from planning.projects.services import create_project, set_member
from planning.registry import studies
from planning.runs.services import changed_inputs, current_runs, missing_roles


class ProjectForm(forms.ModelForm):
    class Meta:
        model = Project
        fields = ["name", "description", "shared"]
        widgets = {"description": forms.Textarea({"rows": 3})}


class SettingsForm(ProjectForm):
    class Meta(ProjectForm.Meta):
        fields = [*ProjectForm.Meta.fields, "basemap", "basemap_key", "basemap_address", "basemap_credit"]


class MemberForm(forms.Form):
    user = forms.ModelChoiceField(
        User.objects.all(),
        to_field_name="username",
        widget=forms.TextInput,
        label=_("User name"),
        error_messages={
            "invalid_choice": _("There is no such user. The site's administrator creates accounts.")
        },
    )
    level = forms.TypedChoiceField(
        choices=Level.choices, coerce=int, label=_("Role"), required=False, empty_value=None
    )


def project_page(request: HttpRequest, project: Project, template: str, **context: Any) -> HttpResponse:
    """Renders a page under the project's own navigation."""
    if study := context.get("study"):
        with suppress(TemplateDoesNotExist):  # Only a study with pages of its own has tabs.
            context["tabs"] = get_template(f"pages/{study.name}/tabs.html")
    may = {level.name.lower(): project.allows(request.user, level) for level in (Level.PLANNER, Level.ADMIN)}
    context = {"project": project, "may": may, "studies": studies().values(), **context}
    # Only a project that has chosen a basemap lets its pages reach another host.
    page = render(request, f"pages/{template}.html", context)
    csp_update({"connect-src": basemap_origins(project)})(lambda request: page)(request)
    return page


def project_list(request: HttpRequest) -> HttpResponse:
    return render(request, "pages/projects.html", {"projects": Project.objects.allowing(request.user)})


def new_project(request: HttpRequest) -> HttpResponse:
    form = ProjectForm(request.POST or None)
    if form.is_valid():
        assert isinstance(request.user, User)
        return redirect(create_project(request.user, **form.cleaned_data))
    return render(request, "pages/form.html", {"form": form, "title": _("New project")})


def overview(request: HttpRequest, pk: int) -> HttpResponse:
    project = get_project(request.user, pk)
    current, published, cards = project.datasets.current(), current_runs(project), []
    for study in studies().values():
        run, last = published.get(study.name), project.runs.filter(study=study.name).defer("entries").first()
        cards.append(
            {
                "study": study,
                "run": run,
                "figures": presenter(study.name).headline(run) if run else [],
                "changed": changed_inputs(run, current) if run else [],
                "pending": last if last != run else None,
                "missing": [] if run else missing_roles(project, study, current),
            }
        )
    loading = project.jobs.filter(kind="demo").exclude(state=State.DONE).first()
    return project_page(request, project, "project", cards=cards, loading=loading)


def members(request: HttpRequest, pk: int) -> HttpResponse:
    project = get_project(request.user, pk, Level.ADMIN)
    member_form = MemberForm(request.POST if "user" in request.POST else None)
    project_form = SettingsForm(
        request.POST if "name" in request.POST else None, instance=Project.objects.get(pk=pk)
    )
    if project_form.is_valid():
        project_form.save()
        messages.success(request, _("The project was saved."))
        return redirect("members", pk)
    if member_form.is_valid():
        try:
            set_member(project, **member_form.cleaned_data)
        except InputError as error:
            member_form.add_error(None, say(error.message))
        else:
            return (
                redirect("members", pk) if project.allows(request.user, Level.ADMIN) else redirect("projects")
            )
    listed = project.members.select_related("user").order_by("user__username")
    return project_page(
        request, project, "members", members=listed, member_form=member_form, project_form=project_form
    )


def log_page(request: HttpRequest, pk: int) -> HttpResponse:
    project = get_project(request.user, pk, Level.ADMIN)
    return project_page(
        request, project, "log", page=Paginator(project.events.all(), 100).get_page(request.GET.get("page"))
    )
