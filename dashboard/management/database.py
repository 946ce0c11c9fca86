from django.conf import settings
from django.core.management import call_command
from filelock import FileLock


def migrate() -> None:
    """Bring the database up to date. The lock lets several commands start at once on a new installation."""
    with FileLock(settings.HOME / "migrate.lock"):
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
