"""What `make run` starts: the web server and two workers."""

import shlex
import socket
import sys
import threading
import time
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import connection
from django.urls import reverse
from honcho.manager import Manager

from dashboard.first_visit import setup_token
from dashboard.management.database import migrate
from dashboard.management.processes import environment, make_queues, web_command, worker_command
from planning.demo.project import queue_demo_once

HOST = "127.0.0.1"
WORKERS = {"worker": ("default", 2), "models": ("vision,forecast", 1)}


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

        commands = {"web": web_command(f"{HOST}:{port}")}
        commands |= {name: worker_command(name, *options) for name, options in WORKERS.items()}
        manager = Manager()
        for name, command in commands.items():
            manager.add_process(name, f"exec {shlex.join(command)}", env=environment())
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
