import os
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from dashboard.management.processes import environment, make_queues, worker_command
from planning.jobs.workers import QUEUES


class Command(BaseCommand):
    help = "Take jobs from these queues."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("queues", nargs="+", choices=QUEUES)
        parser.add_argument("--jobs", type=int, default=1, help="How many at once.")

    def handle(self, *args: Any, queues: list[str], jobs: int, **options: Any) -> None:
        make_queues()
        command = worker_command(f"{queues[0]}-{os.getpid()}", ",".join(queues), jobs)
        os.execve(command[0], command, environment())
