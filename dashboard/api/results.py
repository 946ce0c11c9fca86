"""A run's rows and files."""

import tempfile
from pathlib import Path
from typing import Any

from django.http import FileResponse, Http404
from django_filters.utils import translate_validation
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from dashboard.access import get_run, get_table
from dashboard.api.schema import ROW_FILTERS
from dashboard.exports.formats import SPATIAL, WRITERS, Selection
from dashboard.row_filters import RowFilter
from ml.messages import InputError
from planning.runs.models import Run

FILE = {(200, "application/octet-stream"): OpenApiTypes.BINARY}
MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "geojson": "application/geo+json",
    "gpkg": "application/geopackage+sqlite3",
}


class RowSerializer(serializers.Serializer):
    position = serializers.IntegerField()
    values = serializers.DictField(help_text="By column key.")
    geometry = serializers.DictField(allow_null=True, help_text="GeoJSON, in WGS84.")


class AnyAccept(DefaultContentNegotiation):
    """A download's type is in its address, so `Accept: text/csv` is no reason to refuse it."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


def _select(request: Request, pk: int, table: str, *other_keys: str) -> Selection:
    run = get_run(request.user, pk)
    declared = get_table(run, table)
    rows = RowFilter(run, declared, request.query_params, other_keys=other_keys)
    if not rows.is_valid():
        raise translate_validation(rows.errors)
    return Selection(run, declared, rows.qs)


def _download(run: Run, path: Path, media_type: str | None = None) -> FileResponse:
    name = f"{run.study}-{run.pk}-{'generated-' if run.generated else ''}{path.name}"
    return FileResponse(path.open("rb"), as_attachment=True, filename=name, content_type=media_type)


class RowsView(GenericAPIView):
    filter_backends: list[Any] = []

    @extend_schema(operation_id="rows_list", parameters=ROW_FILTERS, responses=RowSerializer(many=True))
    def get(self, request: Request, id: int, table: str) -> Response:
        """The rows of one of the tables that the run's summary lists."""
        selection = _select(request, id, table, "page", "page_size")
        rows = [
            {
                "position": row.position,
                "values": selection.values(row),
                "geometry": row.shape and row.shape.__geo_interface__,
            }
            for row in self.paginate_queryset(selection.rows) or []
        ]
        return self.get_paginated_response(rows)


class ExportView(APIView):
    content_negotiation_class = AnyAccept

    @extend_schema(
        operation_id="rows_export",
        parameters=[OpenApiParameter("kind", enum=list(WRITERS), location="path"), *ROW_FILTERS],
        responses=FILE,
    )
    def get(self, request: Request, id: int, table: str, kind: str) -> FileResponse:
        """The same rows as one file."""
        if kind not in WRITERS:
            raise Http404
        selection = _select(request, id, table)
        if kind in SPATIAL and not selection.run.bounds(table):
            raise InputError("runs.no_places")
        # The open file outlives its folder.
        with tempfile.TemporaryDirectory(dir=selection.run.project.folder) as scratch:
            path = Path(scratch, f"{table}.{kind}")
            WRITERS[kind](selection, path)
            return _download(selection.run, path, MEDIA_TYPES[kind])


class FileView(APIView):
    content_negotiation_class = AnyAccept

    @extend_schema(operation_id="files_retrieve", responses=FILE)
    def get(self, request: Request, id: int, name: str) -> FileResponse:
        """One of the files that the run's summary lists, such as model.zip."""
        run = get_run(request.user, id)
        if name not in run.summary.get("files", []):
            raise Http404
        return _download(run, run.file(name))
