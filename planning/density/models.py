"""Scenarios. They belong to the project, so they can be tried against any later run."""

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from planning.projects.models import Project


class Scenario(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="scenarios")
    name = models.CharField(_("Name"), max_length=200)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("scenario", args=[self.project_id, self.pk])


class Change(models.Model):
    """An area with its land cover or population in the forecast year, or a planned road."""

    scenario = models.ForeignKey(Scenario, models.CASCADE, related_name="changes")
    geometry = models.JSONField(help_text="GeoJSON, in WGS84.")
    land_cover = models.PositiveIntegerField(null=True)
    population = models.FloatField(null=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.geometry["type"]

    @property
    def is_road(self) -> bool:
        return "LineString" in self.geometry["type"]
