import zlib
from argparse import ArgumentParser
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from django.core.management import BaseCommand, CommandError

from dashboard.management.archive import restore_backup


class Command(BaseCommand):
    help = "Load a backup into an installation that has no users or projects yet."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            restore_backup(file)
        except OSError as error:
            raise CommandError(f"{error.filename or file}: {error.strerror}") from error
        except (BadZipFile, zlib.error, KeyError) as error:
            raise CommandError(f"{file} is damaged, or no CityStrata backup ({error}).") from error
        self.stdout.write("Restored.")
