"""What `make run` starts: the web server and two workers."""

import os
import shlex
import socket
import sys
import threading
import time
from argparse import ArgumentParser
from typing import Any

from celery import current_app
from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import connection
from django.urls import reverse
from honcho.manager import Manager

from dashboard.first_visit import setup_token
from dashboard.management.database import migrate
from planning.datasets.readers.limits import UPLOAD_BYTES
from planning.demo.project import queue_demo_once

HOST = "127.0.0.1"
WORKERS = {"worker": ("default", 2), "models": ("vision,forecast", 1)}


def worker_command(name: str, queues: str, jobs: int) -> list[str]:
    options = ["-Q", queues, "-c", str(jobs), "-n", f"{name}@%h", "--without-mingle", "--without-gossip"]
    return [sys.executable, "-m", "celery", "-q", "-A", "dashboard.celery", "worker", *options]


def make_queues() -> None:
    """The SQLite broker makes tables and queues on first use, and kills the loser if two processes race."""
    if settings.CELERY_BROKER_URL.startswith("sqla+"):
        with current_app.connection_for_write() as broker:
            for queues, _ in WORKERS.values():
                for queue in queues.split(","):
                    broker.default_channel.queue_declare(queue)


class Command(BaseCommand):
    help = "Migrate, then start the site and its workers on this machine. Ctrl-C stops them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--no-demo", action="store_true", help="Do not load the demo project.")

    def handle(self, *args: Any, port: int, no_demo: bool, **options: Any) -> None:
        try:
            socket.create_server((HOST, port)).close()
        except (OSError, OverflowError) as error:
            raise CommandError(
                f"Port {port} cannot be used ({error}). Try another: make run PORT=8001"
            ) from error
        migrate()
        make_queues()
        if not no_demo:
            queue_demo_once()
        token = setup_token()
        connection.close()

        web = [f"--listen={HOST}:{port}", "--threads=8", f"--max-request-body-size={UPLOAD_BYTES + 2**20}"]
        commands = {"web": [sys.executable, "-m", "waitress", *web, "dashboard.wsgi:application"]}
        commands |= {name: worker_command(name, *options) for name, options in WORKERS.items()}
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
        manager = Manager()
        for name, command in commands.items():
            manager.add_process(name, f"exec {shlex.join(command)}", env=environment)
        threading.Thread(target=self.announce, args=(port, token), daemon=True).start()
        manager.loop()
        # 130 and 143 are honcho's codes for Ctrl-C and SIGTERM, which are the usual ways to stop.
        sys.exit(0 if manager.returncode in (130, 143) else manager.returncode)

    def announce(self, port: int, token: str | None) -> None:
        while True:
            with socket.socket() as probe:
                if probe.connect_ex((HOST, port)) == 0:
                    break
            time.sleep(0.1)
        address = f"http://{HOST}:{port}"
        lines = [f"CityStrata is at {address}/ (Ctrl-C stops it)"]
        if token:
            lines.append(
                f"Create the administrator at this one-time link: {address}{reverse('setup', args=[token])}"
            )
        self.stdout.write("\n" + "\n".join(lines) + "\n\n")
        self.stdout.flush()
