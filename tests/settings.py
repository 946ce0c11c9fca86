"""The product's settings, kept away from any real installation."""

import atexit
import os
import shutil
import tempfile

for name in ("DATABASE_URL", "REDIS_URL", "CITYSTRATA_HOSTS", "CITYSTRATA_TLS"):
    os.environ.pop(name, None)
if "CITYSTRATA_TEST_DATABASE" in os.environ:
    os.environ["DATABASE_URL"] = os.environ["CITYSTRATA_TEST_DATABASE"]
os.environ["CITYSTRATA_HOME"] = tempfile.mkdtemp(prefix="citystrata-")
atexit.register(shutil.rmtree, os.environ["CITYSTRATA_HOME"], ignore_errors=True)

from dashboard.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
