from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class ProjectsConfig(AppConfig):
    name = "planning.projects"
    verbose_name = _("Projects")

    def ready(self) -> None:
        from django.db.models.signals import post_delete

        from planning.projects.services import remove_files

        post_delete.connect(remove_files, sender="projects.Project")
