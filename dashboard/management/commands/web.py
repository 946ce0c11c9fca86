import os
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand
from django.urls import reverse

from dashboard.first_visit import setup_token
from dashboard.management.database import migrate
from dashboard.management.processes import environment, make_queues, web_command


class Command(BaseCommand):
    help = "Migrate, then serve the site, with no workers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--listen", default="127.0.0.1:8000", metavar="HOST:PORT")

    def handle(self, *args: Any, listen: str, **options: Any) -> None:
        migrate()
        make_queues()
        if token := setup_token():
            self.stdout.write(
                f"Create the administrator at this one-time path: {reverse('setup', args=[token])}"
            )
            self.stdout.flush()
        command = web_command(listen)
        os.execve(command[0], command, environment())
