"""What a study declares, once. The form, the API, the exports and the batch command derive from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from planning.datasets.roles import Role
from planning.runs.parameters import Parameters

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

Kind = Literal["text", "number", "integer", "boolean", "date", "messages"]


@dataclass(frozen=True)
class Column:
    key: str
    label: "StrOrPromise"
    kind: Kind = "number"
    names: "Mapping[str, StrOrPromise]" = field(default_factory=dict)
    """What the pages show for each code. Exports keep the code."""
    on_map: bool = False
    """Carried in the tiles, so that the map can colour or filter by it."""
    listed: bool = True
    """Shown in the pages' tables. Exports have every column."""
    digits: int = 2
    choosable: bool = True
    """Its `names` cover every value, so a page may offer them as a filter."""


@dataclass(frozen=True)
class Compared:
    """What the map of two runs' difference shows."""

    key: str
    steps: tuple[float, ...] = ()
    """For a number: the least change that is slight, and the least that is large."""
    identity: tuple[str, ...] = ()
    """The columns by which rows are matched. By default, their geometry."""


@dataclass(frozen=True)
class Table:
    name: str
    label: "StrOrPromise"
    columns: tuple[Column, ...]
    lookup: str = ""
    """The column by which a page finds related rows; it is indexed."""
    title: tuple[str, ...] = ()
    """The columns that name a row, on hover and in a search. The first that is filled counts."""
    compared: Compared | None = None
    brief: tuple[str, ...] = ()
    first: str = ""
    """In a report: the columns that there is room for, by default all; and the ordering."""

    def column(self, key: str) -> Column:
        return {column.key: column for column in self.columns}[key]


@dataclass(frozen=True)
class Study:
    name: str
    title: "StrOrPromise"
    question: "StrOrPromise"
    roles: tuple[Role, ...]
    needs: tuple[tuple[str, ...], ...]
    """For each of these groups of roles, a run needs at least one."""
    parameters: type[Parameters]
    tables: tuple[Table, ...]
    run: str
    """The dotted path of `(RunInputs, Progress) -> Outcome`, imported only where a run is done."""
    queue: str = "default"
    method: "StrOrPromise" = ""
    limits: "StrOrPromise" = ""
    """Both for a report."""
    placed_by: tuple[str, ...] = ()
    """The roles whose coordinate system an export may ask for, the first present counting."""
    entries: str = ""
    """The dotted path of `(Project) -> dict`: what people have entered on the site, for a run to keep."""
    supplied: str = ""
    """The dotted path of `(Project) -> set[str]`: the roles for which such entries stand in."""
    derived: tuple["Study", ...] = ()
    """Runs that start from one of this study's, such as a scenario. Each is named `STUDY.NAME`."""

    def table(self, name: str) -> Table:
        return {table.name: table for table in self.tables}[name]
