"""Tools for building and maintaining the project; not part of the wheel."""
