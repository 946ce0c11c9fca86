"""Brings the Chinese catalog up to date with the strings in the code and the templates."""

import io
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.pofile import read_po, write_po
from django.conf import settings
from django.utils.translation import templatize

ROOT = Path(__file__).parent.parent
CATALOG = ROOT / "dashboard" / "locale" / "zh_Hans" / "LC_MESSAGES" / "django.po"


def find_strings() -> Catalog:
    found = Catalog()
    for pattern in ("dashboard/**/*.py", "planning/**/*.py", "templates/**/*.html"):
        for path in sorted(ROOT.glob(pattern)):
            source = path.read_text(encoding="utf-8")
            if path.suffix == ".html":
                # Django turns the tags into calls; Python's tokenizer then objects to the indentation.
                source = "\n".join(line.strip() for line in templatize(source).splitlines())
            for _, text, comments, _ in extract(
                "python", io.BytesIO(source.encode()), DEFAULT_KEYWORDS, ["Translators:"]
            ):
                found.add(text, auto_comments=comments)
    return found


def main() -> None:
    settings.configure()
    with CATALOG.open("rb") as file:
        catalog = read_po(file)
    catalog.update(find_strings(), no_fuzzy_matching=True, update_creation_date=False)
    for entry in catalog:
        entry.flags.discard("python-format")  # Babel takes "80% range" for one; the code uses str.format.
    with CATALOG.open("wb") as file:
        write_po(file, catalog, width=110, ignore_obsolete=True)


if __name__ == "__main__":
    main()
