import shutil
from functools import partial
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from ml.messages import InputError
from planning.projects.models import Level, Member, Project


@transaction.atomic
def create_project(owner: User, **fields: Any) -> Project:
    project = Project.objects.create(**fields)
    Member.objects.create(project=project, user=owner, level=Level.ADMIN)
    return project


@transaction.atomic
def set_member(project: Project, user: User, level: int | None) -> None:
    """With no `level`, the user stops being a member."""
    admins = list(
        project.members.select_for_update().filter(level=Level.ADMIN).values_list("user", flat=True)
    )
    if admins == [user.pk] and level != Level.ADMIN:
        raise InputError("projects.last_admin")
    if level is None:
        project.members.filter(user=user).delete()
    else:
        project.members.update_or_create(user=user, defaults={"level": level})


def record(project: Project, user: Any, action: str, subject: str) -> None:
    name = user.get_username() if user else ""
    project.events.create(project_name=project.name, user=name, action=action, subject=subject)


def remove_files(instance: Project, **signal: Any) -> None:
    """A deleted project takes its files with it, once the deletion is certain."""
    transaction.on_commit(partial(shutil.rmtree, instance.folder, ignore_errors=True))
