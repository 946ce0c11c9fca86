"""The two steps of an upload: the file, then how to read it."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from planning.datasets.models import Dataset
from planning.datasets.roles import Role
from planning.registry import studies

UNDECIDED = " ?"  # No header is this, for they are stripped.
SYSTEMS = {
    "": _("As the file says"),
    "EPSG:4326": _("WGS84 (GPS)"),
    "gcj02": _("GCJ-02 (AMap, Tencent)"),
    "bd09": _("BD-09 (Baidu)"),
    "EPSG:4490": _("CGCS2000 in degrees"),
}


def _roles_by_study() -> list[Any]:
    return [(study.title, [(role.name, role.label) for role in study.roles]) for study in studies().values()]


class UploadForm(forms.Form):
    role = forms.ChoiceField(label=_("What the file holds"), choices=_roles_by_study)
    file = forms.FileField(
        label=_("File"), help_text=_("Zip a shapefile with its parts, or a folder of photos.")
    )
    year = forms.IntegerField(
        label=_("Year"), required=False, help_text=_("For land cover, population and roads.")
    )
    generated = forms.BooleanField(label=_("A program made this data; it was not measured"), required=False)


class ReadingForm(forms.Form):
    """A choice of column for each of the role's fields, starting from what was recognised."""

    def __init__(
        self, data: Any, dataset: Dataset, role: Role, headers: list[str], candidates: dict[str, list[str]]
    ) -> None:
        super().__init__(data)
        is_table = role.format_of(dataset.original) == "table"
        for field in role.fields if headers else ():
            if is_table or field.key not in ("lon", "lat"):
                found = candidates.get(field.key, [""])
                ask = [(UNDECIDED, _("Several fit: choose one"))] if len(found) > 1 else []
                self.fields[f"column_{field.key}"] = forms.ChoiceField(
                    label=field.label,
                    choices=[*ask, ("", _("Not in this file")), *((header, header) for header in headers)],
                    initial=UNDECIDED if ask else found[0],
                    required=field.required,
                    validators=[_refuse_undecided],
                )
        if role.dimensions or "raster" in role.formats:
            listed = dataset.crs in SYSTEMS
            self.fields["crs"] = forms.ChoiceField(
                label=_("Coordinate system"),
                choices=SYSTEMS,
                required=False,
                initial=dataset.crs if listed else "",
            )
            self.fields["epsg"] = forms.CharField(
                label=_("Or another, by its EPSG code"), required=False, initial="" if listed else dataset.crs
            )

        if role.append and dataset.project.datasets.filter(role=role.name).exclude(pk=dataset.pk).current():
            self.fields["append"] = forms.BooleanField(
                label=_("Append its rows to the current version"),
                required=False,
                initial=bool(dataset.extends),
            )

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("crs") and self.cleaned_data.get("epsg"):
            self.add_error("epsg", _("Give one coordinate system, not two."))
        return self.cleaned_data

    def choices(self) -> dict[str, Any]:
        data = self.cleaned_data
        columns = {
            key.removeprefix("column_"): value for key, value in data.items() if key.startswith("column_")
        }
        return {
            "columns": columns,
            "crs": data.get("epsg") or data.get("crs", ""),
            "append": data.get("append", False),
        }


def _refuse_undecided(header: str) -> None:
    if header == UNDECIDED:
        raise forms.ValidationError(_("Several fit: choose one"))
