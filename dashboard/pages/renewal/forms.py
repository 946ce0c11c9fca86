"""What a planner types about a works."""

from typing import Any

from django import forms
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from dashboard.pages.drawing import ShapeField
from planning.renewal.names import CATEGORY_NAMES, LAND_USE_NAMES, MODE_NAMES


class WorksForm(forms.Form):
    category = forms.ChoiceField(label=_("Category"), choices=CATEGORY_NAMES)
    land_use = forms.ChoiceField(label=_("Land use"), required=False)
    height_m = forms.FloatField(label=_("Clear height (m)"), required=False, min_value=0.1, max_value=100)
    width_m = forms.FloatField(label=_("Clear width (m)"), required=False, min_value=0.1, max_value=1000)
    area_m2 = forms.FloatField(label=_("Area (m²)"), required=False, min_value=0.1)
    depth_m = forms.FloatField(label=_("Depth (m)"), required=False)
    hold = forms.CharField(label=_("Reason to hold"), required=False, max_length=200)
    level_entry = forms.BooleanField(label=_("Level entrance"), required=False)

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        # A footprint may lie in several zones, which is a choice of its own.
        own = self.initial.get("land_use", "")
        uses = {code: f"{code} {name}" for code, name in LAND_USE_NAMES.items()}
        self.fields["land_use"].choices = {own: own, "": "—", **uses}  # type: ignore[attr-defined]

    def changed_values(self) -> dict[str, Any]:
        return {key: self.cleaned_data[key] for key in self.changed_data}


class NewWorksForm(WorksForm):
    shape = ShapeField()
    name = forms.CharField(label=_("Name"), max_length=150)
    category = forms.ChoiceField(
        label=_("Category"), choices={"": _("Assess all seven"), **CATEGORY_NAMES}, required=False
    )
    field_order = ["name"]


class AdoptionForm(forms.Form):
    mode = forms.ChoiceField(
        label=_("Adopted mode"),
        choices={"": "—"} | {mode: format_lazy("{} {}", mode, name) for mode, name in MODE_NAMES.items()},
    )
    reason = forms.CharField(
        label=_("Why it was adopted"), max_length=2000, widget=forms.Textarea({"rows": 2})
    )
