"""For operations inside one project, which check their input with the pages' own forms."""

import json
from typing import Any, TypeVar

from django import forms
from django.http import Http404
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from rest_framework.exceptions import ValidationError
from rest_framework.generics import GenericAPIView
from rest_framework.parsers import JSONParser
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from dashboard.access import get_project
from planning.projects.models import Level
from planning.runs.models import Run

Form = TypeVar("Form", bound=forms.BaseForm)
OBJECT, NOTHING = OpenApiTypes.OBJECT, {204: None}


def as_typed(values: Any) -> dict[str, str]:
    """A JSON object, as a browser would have sent it."""
    if not isinstance(values, dict):
        raise ValidationError({"detail": _("Send a JSON object.")})
    return {
        key: own if isinstance(own, str) else "" if own is None else json.dumps(own)
        for key, own in values.items()
    }


def valid(form: Form) -> Form:
    """A field that the form lacks is refused, since a misspelt one would be lost without a word."""
    errors = {key: [_("There is no such field.")] for key in form.data if key not in form.fields}
    if errors or not form.is_valid():
        raise ValidationError(errors or {key: list(map(str, own)) for key, own in form.errors.items()})
    return form


class ProjectView(GenericAPIView):
    parser_classes, filter_backends = [JSONParser], ()
    reads, writes = Level.VIEWER, Level.PLANNER

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        level = self.reads if request.method in SAFE_METHODS else self.writes
        self.project = get_project(request.user, kwargs["id"], level)

    def current_run(self, study: str) -> Run:
        if not (run := self.project.runs.current(study)):
            raise Http404
        return run
