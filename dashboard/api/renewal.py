"""What planners enter about works, what-ifs, and the rule book."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from dashboard.api.base import NOTHING, OBJECT, ProjectView, as_typed, valid
from dashboard.api.schema import form_body
from dashboard.pages.renewal.forms import AdoptionForm, NewWorksForm, WorksForm
from dashboard.pages.renewal.rule_book import BookForm
from dashboard.pages.renewal.works import adopt, record_values, suppose
from planning.datasets.models import newest
from planning.messages import in_words
from planning.projects.models import Level
from planning.renewal.assessor import Assessor
from planning.renewal.editions import book_in_force, save_edition
from planning.renewal.entries import add_works, snapshot
from planning.renewal.factors import works_of
from planning.renewal.study import STUDY
from planning.runs.execution import plain


class EntriesView(ProjectView):
    @extend_schema(responses=OBJECT)
    def get(self, request: Request, id: int) -> Response:
        """The values entered, the works added and the modes adopted, each by the works' `key`."""
        return Response({key: own for key, own in snapshot(self.project).items() if key != "edition"})

    @extend_schema(request=form_body(NewWorksForm), responses={201: OBJECT})
    def post(self, request: Request, id: int) -> Response:
        """Adds a works."""
        given = valid(NewWorksForm(as_typed(request.data))).cleaned_data
        return Response({"key": add_works(self.project, given.pop("shape"), given).key}, status=201)


class RowView(ProjectView):
    """A works is named by a run and its position there."""

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.run = get_object_or_404(self.project.runs.published(), study=STUDY.name, pk=kwargs["run"])
        self.row = get_object_or_404(self.run.rows("works"), position=kwargs["position"])

    def changes(self) -> WorksForm:
        kept = {key: self.row.values.get(key) for key in WorksForm.base_fields}
        return valid(WorksForm(as_typed(kept) | as_typed(self.request.data), initial=self.row.values))


class WorksView(RowView):
    @extend_schema(request=form_body(WorksForm), responses=NOTHING)
    def patch(self, request: Request, **address: int) -> Response:
        """Enters values, which overrule the file's from the next run on."""
        record_values(self.project, self.row, self.changes())
        return Response(status=204)

    @extend_schema(responses=NOTHING)
    def delete(self, request: Request, **address: int) -> Response:
        """Forgets the entered values, or a works that was added."""
        self.project.works_entries.filter(key=self.row.lookup).delete()
        return Response(status=204)


class WhatIfView(RowView):
    writes = Level.VIEWER

    @extend_schema(request=form_body(WorksForm), responses=OBJECT)
    def post(self, request: Request, **address: int) -> Response:
        """The decision with these values. Nothing is stored."""
        form, assessor = self.changes(), Assessor.load(self.run.job.folder)
        values = suppose(self.row, form.changed_values())
        [answer] = assessor.assess(
            works_of(values, assessor.book), values["category"], values.get("hold", "")
        )
        return Response(plain(answer | {"reason": list(map(in_words, answer["reason"]))}))


class AdoptionView(RowView):
    @extend_schema(request=form_body(AdoptionForm), responses=NOTHING)
    def put(self, request: Request, **address: int) -> Response:
        adopt(self.project, self.row, valid(AdoptionForm(as_typed(request.data))), request.user)
        return Response(status=204)

    @extend_schema(responses=NOTHING)
    def delete(self, request: Request, **address: int) -> Response:
        self.project.adoptions.filter(key=self.row.lookup).delete()
        return Response(status=204)


class BookSerializer(serializers.Serializer):
    after = serializers.IntegerField(help_text="The version that was edited.")
    note = serializers.CharField()
    rules = serializers.ListField(child=serializers.DictField(child=serializers.CharField()))
    limits = serializers.DictField(child=serializers.FloatField())


class BookView(ProjectView):
    def book(self) -> Any:
        return book_in_force(
            snapshot(self.project)["edition"], newest(self.project.datasets.current(), "rules")
        )[0]

    @extend_schema(responses=OBJECT)
    def get(self, request: Request, id: int) -> Response:
        """The book in force, in the form that a POST takes."""
        return Response({"after": self.project.editions.count(), **self.book().to_json()})

    @extend_schema(request=BookSerializer, responses=NOTHING)
    def post(self, request: Request, id: int) -> Response:
        """Saves a new version."""
        (sent := BookSerializer(data=request.data)).is_valid(raise_exception=True)
        given = dict(sent.validated_data)
        rules, limits = given.pop("rules"), given.pop("limits")
        ticks = {
            f"{own.get('mode')}_{key}": own[key].split("/") for own in rules for key in own if key != "mode"
        }
        form = valid(BookForm(given | limits | ticks, self.book(), given["after"]))
        save_edition(self.project, form.book, created_by=request.user, **given)
        return Response(status=204)


ROW = "works/<int:run>/<int:position>/"
urlpatterns = [
    path("entries/", EntriesView.as_view(), name="entries"),
    path(ROW, WorksView.as_view(), name="works"),
    path(f"{ROW}what-if/", WhatIfView.as_view(), name="what_if"),
    path(f"{ROW}adoption/", AdoptionView.as_view(), name="adoption"),
    path("rules/", BookView.as_view(), name="rule_book"),
]
