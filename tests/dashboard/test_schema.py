"""Schemathesis against a real server that holds the stored project."""

import subprocess
import sys
from pathlib import Path

from tests.installation import Installation

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
SETTINGS = """
[parameters]
"path.id" = 1
"path.run" = 3
"path.position" = 0
"path.number" = 1
"path.table" = "blocks"
"""


def test_no_generated_request_breaks_the_api_or_its_schema(tmp_path):
    with Installation(tmp_path) as site:
        site.restore()
        site.web()  # With no worker, so no job that it orders is done.
        site.sign_in()
        (tmp_path / "schemathesis.toml").write_text(SETTINGS)
        options = [
            "--checks",
            CHECKS,
            "--max-examples",
            "4",
            "--seed",
            "0",
            "--phases",
            "coverage,fuzzing",
            "--no-color",
        ]
        options += [
            "--suppress-health-check",
            "all",
            "--header",
            f"Authorization: {site.http.headers['Authorization']}",
        ]
        for methods in (["--exclude-method", "DELETE"], ["--include-method", "DELETE"]):
            command = [
                Path(sys.executable).with_name("schemathesis"),
                "run",
                f"{site.address}/api/schema/",
                *options,
                *methods,
            ]
            done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
            assert done.returncode == 0, done.stdout[-6000:]
