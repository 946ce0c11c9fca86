"""The parts of the OpenAPI schema that come from the studies' declarations."""

from typing import Any

from django import forms
from drf_spectacular.utils import OpenApiParameter

from planning.runs.declaration import Study
from planning.runs.parameters import ChoicesField, IntegerListField, ListField, YesNoField

TYPES: list[tuple[type, dict[str, Any]]] = [
    (IntegerListField, {"type": "array", "items": {"type": "integer"}}),
    (ListField, {"type": "array", "items": {"type": "string"}}),
    (ChoicesField, {"type": "array"}),
    (YesNoField, {"type": "boolean"}),
    (forms.FloatField, {"type": "number"}),
    (forms.IntegerField, {"type": "integer"}),
    (forms.DateField, {"type": "string", "format": "date"}),
    (forms.Field, {"type": "string"}),
]
ROW_FILTERS = [
    OpenApiParameter("search", description="Text that any text column contains."),
    OpenApiParameter("bbox", description="west,south,east,north in WGS84."),
    OpenApiParameter("ordering", description="A column's key; with `-` before it, falling."),
    OpenApiParameter(
        "columns",
        {"type": "object", "additionalProperties": {"type": "string"}},
        style="form",
        explode=True,
        default={},
        description="`KEY`, `KEY_min` and `KEY_max`, for the columns that /api/studies/ lists.",
    ),
]


def parameters_schema(study: Study) -> dict[str, Any]:
    properties = {}
    for key, field in study.parameters.base_fields.items():
        own = next(schema for kind, schema in TYPES if isinstance(field, kind)) | {"title": str(field.label)}
        if isinstance(field, forms.ChoiceField) and own["type"] != "boolean":
            choices = {"type": "string", "enum": list(dict(field.choices))}  # type: ignore[arg-type]
            own |= {"items": choices} if own["type"] == "array" else choices
        properties[key] = own if field.initial is None else own | {"default": field.initial}
    return {"title": study.name, "type": "object", "properties": properties, "additionalProperties": False}
