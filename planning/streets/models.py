"""What people enter about photos. It is keyed by digest, so it outlives uploads."""

from django.conf import settings
from django.db import models

from planning.jobs.models import Job
from planning.projects.models import Project


class Rating(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="ratings")
    digest = models.CharField(max_length=64)
    rater = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    values = models.JSONField(help_text="From 1 to 5, by indicator.")
    drawn = models.BooleanField(help_text="The photo was drawn at random, so it may test the model.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "digest", "rater"], name="one_rating")]

    def __str__(self) -> str:
        return f"{self.digest[:8]} {self.values}"


class Label(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="labels")
    digest = models.CharField(max_length=64)
    kind = models.CharField(max_length=10)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "digest"], name="one_label")]

    def __str__(self) -> str:
        return f"{self.digest[:8]} {self.kind}"


class Fetch(models.Model):
    """An order for street-view photos at a run's sample points. Its key is never in the database."""

    job = models.OneToOneField(Job, models.CASCADE, related_name="fetch")
    samples = models.ForeignKey("runs.Run", models.CASCADE, related_name="+")
    provider = models.CharField(max_length=20)
    views = models.PositiveSmallIntegerField()
    per_second = models.FloatField()

    def __str__(self) -> str:
        return f"{self.provider} {self.pk}"
