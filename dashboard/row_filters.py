"""The one filter over result rows, derived from a table's columns. Pages, the API and exports all use it."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any

import django_filters
import numpy as np
import shapely
from django import forms
from django.core.cache import cache
from django.db.models import F, Q, QuerySet
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from planning.datasets.models import current_districts
from planning.runs.columns import NUMERIC, cell, lie_within, shapes_of
from planning.runs.declaration import Column, Table
from planning.runs.models import Row, Run
from planning.runs.parameters import ListField

FETCHED = 900


class BoxField(ListField):
    def to_python(self, value: Any) -> Any:
        box = [forms.FloatField().clean(item) for item in super().to_python(value)]
        if box and (len(box) != 4 or box[0] > box[2] or box[1] > box[3]):
            raise forms.ValidationError(_("Write west,south,east,north in degrees."))
        return box


class RingField(ListField):
    def to_python(self, value: Any) -> Any:
        numbers = [
            forms.FloatField(min_value=-180, max_value=180).clean(item) for item in super().to_python(value)
        ]
        if numbers and (len(numbers) < 6 or len(numbers) % 2):
            raise forms.ValidationError(_("Write lon,lat for each of three corners or more."))
        return shapely.make_valid(shapely.Polygon(np.reshape(numbers, (-1, 2)))) if numbers else None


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
    lookups = {"": "exact", "_min": "gte", "_max": "lte", "_below": "lt"}
    return {key + suffix: kind(alias, lookup) for suffix, lookup in lookups.items()}


class RowFilter(django_filters.FilterSet):
    """`KEY`, `KEY_min`, `KEY_max` and `KEY_below` for the columns, then `blank`, `search`, `bbox` and `ordering`."""

    def __init__(self, run: Run, table: Table, query: dict[str, str]) -> None:
        self.table = table
        asked = [column for column in table.columns if any(name.startswith(column.key) for name in query)]
        self.base_filters = {name: own for column in asked for name, own in _column_filters(column).items()}
        keys = [column.key for column in table.columns if column.kind != "messages"]
        self.base_filters |= {
            "blank": django_filters.ChoiceFilter(method="blank", choices=[(key, key) for key in keys]),
            "search": django_filters.CharFilter(method="search"),
            "bbox": BoxFilter(),
            "ordering": django_filters.ChoiceFilter(
                method="order", choices=[(sign + key, key) for key in keys for sign in ("", "-")]
            ),
        }
        used = [c for c in table.columns if c in asked or c.key == query.get("ordering", "").lstrip("-")]
        used += [column for column in table.columns if column.kind == "text" and "search" in query]
        super().__init__(query, run.rows(table.name).alias(**{f"cell_{c.key}": cell(c) for c in used}))
        # A misspelt filter that was ignored would hand out the whole table as if it were the selection.
        for key in sorted(set(query) - set(self.base_filters)):
            self.form.add_error(None, _("There is no filter “{name}”.").format(name=key))

    def blank(self, rows: QuerySet[Row], name: str, key: str) -> QuerySet[Row]:
        return rows.exclude(values__has_key=key)

    def search(self, rows: QuerySet[Row], name: str, words: str) -> QuerySet[Row]:
        texts = [Q(**{f"cell_{c.key}__icontains": words}) for c in self.table.columns if c.kind == "text"]
        return rows.filter(reduce(or_, texts, Q(pk__in=[])))

    def order(self, rows: QuerySet[Row], name: str, key: str) -> QuerySet[Row]:
        cell = F(f"cell_{key.lstrip('-')}")
        return rows.order_by((cell.desc if key.startswith("-") else cell.asc)(nulls_last=True), "position")


@dataclass(frozen=True)
class Selection:
    """Some of a table's rows, in order. A paginator can slice it."""

    run: Run
    table: Table
    positions: np.ndarray

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, part: slice) -> list[Row]:
        return list(Selection(self.run, self.table, self.positions[part]))

    def __iter__(self) -> Iterator[Row]:
        for start in range(0, len(self), FETCHED):
            wanted = self.positions[start : start + FETCHED].tolist()
            found = {row.position: row for row in self.run.rows(self.table.name).filter(position__in=wanted)}
            yield from (found[position] for position in wanted)


def select(
    run: Run, table: Table, query: QueryDict | dict[str, Any], *, other_keys: Iterable[str] = ()
) -> Selection:
    """By `RowFilter`, and by `within` and `district`. A wrong filter raises Django's ValidationError."""
    if isinstance(query, QueryDict) and (twice := [key for key, own in query.lists() if len(own) > 1]):
        raise forms.ValidationError(_("The filter “{name}” takes one value.").format(name=twice[0]))
    given = {key: str(value) for key, value in query.items() if key not in other_keys and value != ""}
    areas = [RingField(required=False).clean(given.pop("within", ""))]
    if district := given.pop("district", ""):
        districts = current_districts(run.project)
        known = {} if districts is None else {str(row): shape for row, shape in districts.geometry.items()}
        if district not in known:
            raise forms.ValidationError(_("The project has no such district."))
        areas.append(known[district])
    positions = _filter(run, table, given)
    for area in filter(None, areas):
        positions = positions[lie_within(shapes_of(run, table.name)[positions], area)]
    return Selection(run, table, positions)


def _filter(run: Run, table: Table, given: dict[str, str]) -> np.ndarray:
    """Kept, since a page of rows, their count, the map and the chart all ask the same."""
    if not given:
        return np.arange(run.summary["tables"][table.name]["rows"])
    key = hashlib.sha256(repr([run.job.folder, table.name, sorted(given.items())]).encode()).hexdigest()
    if (positions := cache.get(key)) is None:
        if not (rows := RowFilter(run, table, given)).is_valid():
            raise forms.ValidationError(rows.errors.as_data())
        cache.set(key, positions := np.fromiter(rows.qs.values_list("position", flat=True), "int32"))
    return positions
