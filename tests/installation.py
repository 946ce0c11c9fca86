"""A real installation in a folder of its own, driven from outside as an operator and a script would."""

import os
import socket
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import requests

from tests.needs import ROOT

PATIENCE_S = 400
STORED = ROOT / "tests" / "stored" / "0.1.0"
MAKE_TOKEN = """
from django.contrib.auth.models import User
from knox.models import AuthToken
print(AuthToken.objects.create(User.objects.get_or_create(username="script", is_superuser=True)[0])[1])
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not (found := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.25)
    return found


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Installation:
    def __init__(self, home, *, program=(sys.executable, str(ROOT / "manage.py")), cwd=ROOT, **environment):
        self.home, self.program, self.cwd, self.port = home, list(program), cwd, free_port()
        self.address = f"http://127.0.0.1:{self.port}"
        self.environment = {**os.environ, "DJANGO_SETTINGS_MODULE": "dashboard.settings"}
        self.environment |= {"CITYSTRATA_HOME": str(home), **environment}
        self.started = []
        self.http = requests.Session()
        self.http.trust_env = False

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.stop(*self.started)
        print(self.log)

    @property
    def log(self):
        return "".join(path.read_text(errors="replace") for path in sorted(self.home.glob("*.log")))

    def manage(self, *arguments):
        command = [*self.program, *map(str, arguments)]
        return subprocess.run(command, env=self.environment, cwd=self.cwd, capture_output=True, text=True)

    def python(self, code):
        done = self.manage("shell", "--no-imports", "-c", code)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def start(self, command):
        with (self.home / f"{len(self.started):02}.log").open("w") as log:
            process = psutil.Popen(command, env=self.environment, cwd=self.cwd, stdout=log, stderr=log)
        self.started.append(process)
        return process

    def stop(self, *processes):
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                for each in [process, *process.children(recursive=True)]:
                    with suppress(psutil.NoSuchProcess):
                        each.kill()
                process.wait()

    def serve(self, *options):
        before = self.log.count("CityStrata is at")
        server = self.start([*self.program, "serve", "--port", str(self.port), *options])
        wait_for(lambda: self.log.count("CityStrata is at") > before or server.poll() is not None)
        assert listening(self.port), self.log
        return server

    def restore(self, backup=STORED / "backup.zip"):
        done = self.manage("restore", backup)
        assert done.returncode == 0, done.stderr

    def web(self):
        server = self.start([*self.program, "web", "--listen", f"127.0.0.1:{self.port}"])
        wait_for(lambda: listening(self.port) or server.poll() is not None)
        return server

    def sign_in(self):
        self.http.headers["Authorization"] = f"Token {self.python(MAKE_TOKEN)}"

    def api(self, method, path, **options):
        response = self.http.request(method, f"{self.address}/api/{path}", **options)
        assert response.ok, response.text
        return response.json()

    def ended(self, job):
        """Waits for the job to end, and returns it."""
        wait_for(lambda: self.api("get", f"jobs/{job['id']}/")["finished_at"])
        return self.api("get", f"jobs/{job['id']}/")
