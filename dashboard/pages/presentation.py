"""What a study's page module gives the shared templates. The module is `dashboard.pages.<study>`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, Protocol

from django.utils.translation import gettext as _

from dashboard.charts.chart import Chart
from planning.messages import say
from planning.runs.declaration import Column
from planning.runs.models import Row, Run


@dataclass(frozen=True)
class Figure:
    label: str
    value: str
    note: str = ""


@dataclass(frozen=True)
class Grid:
    title: str
    headers: Sequence[Any]
    rows: Sequence[Sequence[Any]]
    note: str = ""


@dataclass(frozen=True)
class Swatch:
    value: str | float
    """The code that it stands for or, in a stepped view, the least value."""
    colour: str
    label: str


@dataclass(frozen=True)
class MapView:
    label: str
    tables: list[str]
    """Drawn in this order."""
    key: str
    legend: list[Swatch]
    stepped: bool = False
    only: dict[str, str] = field(default_factory=dict)
    """Shows just the rows with these values."""
    years: list[int] = field(default_factory=list)
    """With these a slider picks the year, and the value is under `KEY_YEAR`."""


@dataclass(frozen=True)
class Part:
    """A study's own template, which reads its context as `part.values`."""

    template: str
    values: Any


@dataclass(frozen=True)
class Results:
    views: list[MapView]
    charts: list[Chart]
    grids: list[Grid]
    parts: list[Part] = field(default_factory=list)


@dataclass(frozen=True)
class Photo:
    digest: str
    caption: str
    address: str
    """Where a click leads."""
    credit: str = ""


@dataclass(frozen=True)
class Detail:
    title: str
    facts: list[Figure]
    text: str = ""
    grid: Grid | None = None
    photos: dict[str, list[Photo]] = field(default_factory=dict)
    """By heading."""
    parts: list[Part] = field(default_factory=list)


class Presenter(Protocol):
    def headline(self, run: Run) -> list[Figure]: ...
    def results(self, run: Run) -> Results: ...
    def detail(self, run: Run, row: Row) -> Detail: ...


def presenter(study: str) -> Presenter:
    return import_module(f"dashboard.pages.{study}")


def decimal(value: float | None, digits: int = 2) -> str:
    return "—" if value is None else f"{value:z,.{digits}f}"


def show(column: Column, value: Any) -> str:
    if value is None or value == "":
        return "—"
    match column.kind:
        case "number":
            return decimal(value, column.digits)
        case "boolean":
            return _("Yes") if value else _("No")
        case "messages":
            return " ".join(map(say, value))
    return str(column.names.get(value, value))


def facts(run: Run, row: Row, keys: Iterable[str] | None = None) -> list[Figure]:
    """The row's values under `keys`, by default all that are listed, leaving out blanks."""
    table = run.declaration.table(row.table)
    columns = (
        [table.column(key) for key in keys] if keys else [column for column in table.columns if column.listed]
    )
    return [
        Figure(str(c.label), show(c, row.values[c.key])) for c in columns if row.values.get(c.key, "") != ""
    ]
