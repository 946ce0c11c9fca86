"""The one-time link that creates the first administrator."""

from django.conf import settings
from django.contrib.auth.models import User

from dashboard.secrets import stored_secret


def setup_token() -> str | None:
    """None once there is an administrator."""
    if User.objects.filter(is_superuser=True).exists():
        return None
    return stored_secret(settings.HOME / "setup_token")


def spend_token() -> None:
    """So that the old link stays dead even if every administrator is later removed."""
    (settings.HOME / "setup_token").unlink(missing_ok=True)
