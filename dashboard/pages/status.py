"""Workers and queues for people, and a bare answer for a container's health check."""

from django.contrib.auth.decorators import login_not_required
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from planning.jobs.models import Worker
from planning.jobs.workers import survey_queues


def status_page(request: HttpRequest) -> HttpResponse:
    workers = Worker.objects.alive().order_by("name")
    return render(request, "pages/status.html", {"workers": workers, "queues": survey_queues()})


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    connection.cursor().execute("SELECT 1")
    return HttpResponse("ok", "text/plain")
