"""Secrets that each installation makes for itself."""

import secrets
from pathlib import Path

from filelock import FileLock


def stored_secret(path: Path) -> str:
    """The secret kept in `path`, made on first use and readable by this account alone."""
    with FileLock(path.with_suffix(".lock")):
        if not path.exists() or not path.read_text():
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(48))
        return path.read_text()
