"""What some tests need from the machine. Without it they skip by name, or fail when CI=true."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def lacking(what):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"needs {what}")


def program(name):
    # Debian keeps PostgreSQL's server programs off the path.
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    return shutil.which(name) or (str(debian[-1]) if debian else lacking(name))


def real_data(path):
    found = ROOT.parent / "shared" / "data" / path
    return found if found.exists() else lacking(f"../shared/data/{path}")
