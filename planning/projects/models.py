import uuid
from pathlib import Path
from typing import Self

from django.conf import settings
from django.contrib.auth.models import AnonymousUser, User
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _


class Level(models.IntegerChoices):
    """Each level may do all that the lower ones may."""

    VIEWER = 1, _("Viewer")
    PLANNER = 2, _("Planner")
    ADMIN = 3, _("Admin")


class ProjectQuerySet(models.QuerySet["Project"]):
    def allowing(self, user: User | AnonymousUser, level: Level = Level.VIEWER) -> Self:
        """The projects in which `user` has at least `level`. Every access check comes down to this."""
        if not user.is_authenticated or not user.is_active:
            return self.none()
        if user.is_superuser:
            return self.all()
        allowed = models.Q(pk__in=Member.objects.filter(user=user, level__gte=level).values("project"))
        if level == Level.VIEWER:
            allowed |= models.Q(shared=True)
        return self.filter(allowed)


class Project(models.Model):
    name = models.CharField(_("name"), max_length=200)
    description = models.TextField(_("description"), blank=True)
    shared = models.BooleanField(_("everyone who signs in may view it"), default=False)
    # Not the id, which a second database over the same files would hand out again.
    folder_name = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = ProjectQuerySet.as_manager()

    class Meta:
        verbose_name = _("project")
        verbose_name_plural = _("projects")
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("project", args=[self.pk])

    @property
    def folder(self) -> Path:
        return settings.HOME / "projects" / self.folder_name.hex

    def allows(self, user: User | AnonymousUser, level: Level) -> bool:
        return Project.objects.allowing(user, level).filter(pk=self.pk).exists()


class Member(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, verbose_name=_("user"))
    level = models.PositiveSmallIntegerField(_("role"), choices=Level, default=Level.VIEWER)

    class Meta:
        verbose_name = _("member")
        verbose_name_plural = _("members")
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_membership")]

    def __str__(self) -> str:
        return f"{self.user} ({self.get_level_display()})"
