"""What a user may say about how a file is to be read."""

from dataclasses import dataclass, field, replace
from typing import Self

from ml.messages import InputError
from planning.datasets.readers.headers import vocabulary
from planning.datasets.readers.places import LOCAL, parse_crs
from planning.datasets.readers.text import fold
from planning.datasets.roles import Role

DATE_ORDERS = ("day-first", "month-first")


@dataclass(frozen=True)
class Choices:
    """Whatever is left empty is taken from the file."""

    columns: dict[str, str] = field(default_factory=dict)
    """Headers by field. An empty one leaves the field unused."""
    units: dict[str, str] = field(default_factory=dict)
    dates: str = ""
    layer: str = ""
    crs: str = ""
    swap: bool = False
    grid: str = ""
    """With the `crs` local: the WKT that was fitted to the project's control points. No user gives it."""
    x_north: bool = False

    @property
    def system(self) -> str:
        return self.grid if self.crs == LOCAL else self.crs

    def checked(self, role: Role) -> Self:
        """Refuses what the role has no use for, and gives the rest its stored spelling."""
        quantities = {own.key: own.quantity for own in role.fields}
        for key in (key for key in [*self.columns, *self.units] if key not in quantities):
            raise InputError(
                "datasets.field_unknown", field=key, role=role.name, fields=list(quantities) or ["—"]
            )
        units = {key: fold(unit) for key, unit in self.units.items() if unit}
        for key, unit in units.items():
            if unit not in (known := list(vocabulary().get(quantities[key], ["—"]))):
                raise InputError("datasets.unit_unknown", unit=unit[:80], field=key, units=known)
        if self.dates not in ("", *DATE_ORDERS):
            raise InputError("datasets.not_a_code", codes=list(DATE_ORDERS))
        if (self.crs or self.swap) and not role.placed:
            raise InputError("datasets.crs_unwanted", role=role.name)
        return replace(self, units=units, crs=self.crs and parse_crs(self.crs))
