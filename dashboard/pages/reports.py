"""Ordering a report, and its print-ready page."""

import json

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import translation

from dashboard.access import get_project
from dashboard.pages.projects import project_page
from dashboard.reports.orders import BLOCKS, KIND, ReportForm, get_report

LISTED = 20


def report_list(request: HttpRequest, pk: int) -> HttpResponse:
    project = get_project(request.user, pk)
    form = ReportForm(request.POST or None).of(project)
    if form.is_valid():
        form.order(project, request.user)
        return redirect(request.path)
    reports = project.jobs.filter(kind=KIND).order_by("-pk")[:LISTED]
    return project_page(request, project, "reports", form=form, reports=reports)


def report_page(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_report(request.user, pk)
    context = {
        "job": job,
        "blocks": json.loads((job.folder / BLOCKS).read_text()),
        "width": "container report py-4",
    }
    with translation.override(job.arguments["language"]):
        return render(request, "pages/report.html", context)


def report_picture(request: HttpRequest, pk: int, number: int) -> FileResponse:
    if not (path := get_report(request.user, pk).folder / f"{number}.png").exists():
        raise Http404
    return FileResponse(path.open("rb"))
