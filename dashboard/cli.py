"""`manage.py`, and the `citystrata` command of an installed wheel."""

from django.core.management import execute_from_command_line


def main() -> None:
    execute_from_command_line()
