"""The two steps of an upload: the file, then how to read it."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from planning.datasets.choices import Choices
from planning.datasets.control_points import CONTROL_POINTS
from planning.datasets.models import Dataset
from planning.datasets.previews import year_in_name
from planning.datasets.readers import dates
from planning.datasets.readers.headers import header_unit, vocabulary
from planning.datasets.readers.source import Source
from planning.datasets.reading import find_columns
from planning.datasets.roles import Field, Role
from planning.datasets.services import YEARS
from planning.registry import studies

UNDECIDED = " ?"  # No header is this, for they are stripped.
SYSTEMS = {
    "": _("As the file says"),
    "EPSG:4326": _("WGS84 (GPS)"),
    "gcj02": _("GCJ-02 (AMap, Tencent)"),
    "bd09": _("BD-09 (Baidu)"),
    "EPSG:4490": _("CGCS2000 in degrees"),
    "local": _("The city's own grid"),
}
DATES = {"": _("As the file says"), "day-first": _("Day first"), "month-first": _("Month first")}


def _roles_by_study() -> list[Any]:
    groups = [(study.title, study.roles) for study in studies().values()] + [
        (_("Any study"), (CONTROL_POINTS,))
    ]
    return [("", "—"), *((title, [(role.name, role.label) for role in own]) for title, own in groups)]


class UploadForm(forms.Form):
    role = forms.ChoiceField(label=_("What the file holds"), choices=_roles_by_study)
    upload = forms.RegexField(r"^[0-9a-f-]{36}$", widget=forms.HiddenInput)


class ReadingForm(forms.Form):
    """It starts from what was recognised in the file, and over that from the choices that were made `before`."""

    def __init__(self, data: Any, dataset: Dataset, role: Role, source: Source, before: Choices) -> None:
        super().__init__(data)
        kind = role.format_of(dataset.original)
        if kind in ("table", "vector"):
            found = find_columns(source, role, before.columns)
            for field in role.fields:
                if kind == "table" or field.key not in ("lon", "lat"):
                    self._add_column(field, list(source.cells), found.get(field.key, [""]), before)
        if any(field.parse is dates.date for field in role.fields):
            self.fields["dates"] = forms.ChoiceField(
                label=_("A date such as 03/04/2023"), choices=DATES, required=False, initial=before.dates
            )
        if role.placed:
            self._add_place(before, may_swap=kind != "raster")
        if role.year != "none":
            self.fields["year"] = forms.IntegerField(
                label=_("Year"),
                required=role.year == "required",
                initial=dataset.year or year_in_name(dataset.name),
                min_value=YEARS[0],
                max_value=YEARS[-1],
            )
        if role.append and dataset.project.datasets.filter(role=role.name).exclude(pk=dataset.pk).current():
            self._add_tick("append", _("Append its rows to the current version"), bool(dataset.extends))
        self._add_tick("generated", _("A program made this data; it was not measured"), dataset.generated)

    def _add_tick(self, key: str, label: Any, initial: bool) -> None:
        self.fields[key] = forms.BooleanField(label=label, required=False, initial=initial)

    def _add_column(self, field: Field, headers: list[str], found: list[str], before: Choices) -> None:
        ask = [(UNDECIDED, _("Several fit: choose one"))] if len(found) > 1 else []
        self.fields[f"column_{field.key}"] = forms.ChoiceField(
            label=field.label,
            choices=[*ask, ("", _("Not in this file")), *((header, header) for header in headers)],
            initial=UNDECIDED if ask else found[0],
            required=field.required,
            validators=[_refuse_undecided],
        )
        if field.quantity:
            factors = vocabulary()[field.quantity]
            units = {factor: unit for unit, factor in reversed(factors.items())}
            plain = units[factors.get(header_unit(found[0]), 1)]
            self.fields[f"unit_{field.key}"] = forms.ChoiceField(
                label=_("{field}: unit in the file").format(field=field.label),
                choices={"": _("The header's, else {unit}").format(unit=units[1])}
                | {units[factor]: units[factor] for factor in sorted(units)},
                required=False,
                initial=before.units.get(field.key, ""),
                help_text=_("Its header says {unit}.").format(unit=plain) if plain != units[1] else "",
            )

    def _add_place(self, before: Choices, *, may_swap: bool) -> None:
        listed = before.crs in SYSTEMS
        self.fields["crs"] = forms.ChoiceField(
            label=_("Coordinate system"),
            choices=SYSTEMS,
            required=False,
            initial=before.crs if listed else "",
        )
        self.fields["epsg"] = forms.CharField(
            label=_("Or another, by its EPSG code"), required=False, initial="" if listed else before.crs
        )
        if may_swap:
            self._add_tick("swap", _("Swap the two coordinates"), before.swap)

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("crs") and self.cleaned_data.get("epsg"):
            self.add_error("epsg", _("Give one coordinate system, not two."))
        return self.cleaned_data

    def choices(self) -> dict[str, Any]:
        """The fields of `Choices` as they now stand, valid or not. An undecided column is left to the reader."""
        data = {key: self[key].value() or "" for key in self.fields}

        def under(prefix: str) -> dict[str, str]:
            own = {key: value for key, value in data.items() if key.startswith(prefix) and value != UNDECIDED}
            return {key.removeprefix(prefix): value for key, value in own.items()}

        return {
            "columns": under("column_"),
            "units": under("unit_"),
            "dates": data.get("dates", ""),
            "crs": data.get("epsg", "").strip() or data.get("crs", ""),
            "swap": bool(data.get("swap")),
        }


def _refuse_undecided(header: str) -> None:
    if header == UNDECIDED:
        raise forms.ValidationError(_("Several fit: choose one"))
