"""The studies named in settings.STUDIES, and the roles that they declare."""

from functools import cache

from django.conf import settings
from django.utils.module_loading import import_string

from planning.datasets.control_points import CONTROL_POINTS
from planning.datasets.roles import Role
from planning.runs.declaration import Study


@cache
def studies() -> dict[str, Study]:
    return {study.name: study for study in map(import_string, settings.STUDIES)}


@cache
def declarations() -> dict[str, Study]:
    """Whatever a run can be of."""
    return {own.name: own for study in studies().values() for own in (study, *study.derived)}


@cache
def roles() -> dict[str, Role]:
    declared = [role for study in studies().values() for role in study.roles]
    return {role.name: role for role in [*declared, CONTROL_POINTS]}
