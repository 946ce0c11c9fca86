"""The one filter over result rows, derived from a table's columns. Pages, the API and exports all use it."""

from collections.abc import Iterable
from functools import reduce
from operator import or_
from typing import Any

import django_filters
from django import forms
from django.db.models import F, FloatField, Q, QuerySet, TextField
from django.db.models.fields.json import KT
from django.db.models.functions import Cast
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from planning.runs.declaration import Column, Table
from planning.runs.models import Row, Run
from planning.runs.parameters import ListField

NUMERIC = ("number", "integer")


class BoxField(ListField):
    def to_python(self, value: Any) -> Any:
        box = [forms.FloatField().clean(item) for item in super().to_python(value)]
        if box and (len(box) != 4 or box[0] > box[2] or box[1] > box[3]):
            raise forms.ValidationError(_("Write west,south,east,north in degrees."))
        return box


class BoxFilter(django_filters.Filter):
    field_class = BoxField

    def filter(self, rows: QuerySet[Row], box: Any) -> QuerySet[Row]:
        return (
            rows.filter(east__gte=box[0], north__gte=box[1], west__lte=box[2], south__lte=box[3])
            if box
            else rows
        )


class FloatFilter(django_filters.Filter):
    field_class = forms.FloatField


def _column_filters(column: Column) -> dict[str, django_filters.Filter]:
    key, alias = column.key, f"cell_{column.key}"
    if column.kind == "messages":
        return {}
    if column.kind == "boolean":
        return {key: django_filters.ChoiceFilter(alias, choices=[("true", _("Yes")), ("false", _("No"))])}
    if column.kind == "text":
        return {key: django_filters.CharFilter(alias)}
    kind = FloatFilter if column.kind in NUMERIC else django_filters.DateFilter
    return {key: kind(alias), f"{key}_min": kind(alias, "gte"), f"{key}_max": kind(alias, "lte")}


class RowFilter(django_filters.FilterSet):
    """`KEY`, `KEY_min` and `KEY_max` for the columns, then `search`, `bbox` and `ordering`."""

    def __init__(self, run: Run, table: Table, query: QueryDict, *, other_keys: Iterable[str] = ()) -> None:
        self.table = table
        self.base_filters = {
            name: own for column in table.columns for name, own in _column_filters(column).items()
        }
        keys = [column.key for column in table.columns if column.kind != "messages"]
        self.base_filters |= {
            "search": django_filters.CharFilter(method="search"),
            "bbox": BoxFilter(),
            "ordering": django_filters.ChoiceFilter(
                method="order", choices=[(sign + key, key) for key in keys for sign in ("", "-")]
            ),
        }
        cells = {
            f"cell_{c.key}": Cast(KT(f"values__{c.key}"), FloatField() if c.kind in NUMERIC else TextField())
            for c in table.columns
        }
        super().__init__(query, run.rows(table.name).alias(**cells))
        # A misspelt filter that was ignored would hand out the whole table as if it were the selection.
        for key in sorted(set(query) - {*self.base_filters, *other_keys}):
            self.form.add_error(None, _("There is no filter “{name}”.").format(name=key))

    def search(self, rows: QuerySet[Row], name: str, words: str) -> QuerySet[Row]:
        texts = [Q(**{f"cell_{c.key}__icontains": words}) for c in self.table.columns if c.kind == "text"]
        return rows.filter(reduce(or_, texts, Q(pk__in=[])))

    def order(self, rows: QuerySet[Row], name: str, key: str) -> QuerySet[Row]:
        cell = F(f"cell_{key.lstrip('-')}")
        return rows.order_by((cell.desc if key.startswith("-") else cell.asc)(nulls_last=True), "position")
