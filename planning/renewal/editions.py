"""Which rule book holds: the paper's, an edited version, or either with an uploaded table of rules."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.db import IntegrityError, transaction

from ml.messages import InputError, Message, message
from ml.renewal.book import PAPER_BOOK, Book
from ml.renewal.rules import make_rules
from planning.datasets.models import Dataset
from planning.projects.models import Project


def book_in_force(edition: Mapping[str, Any] | None, uploaded: Dataset | None) -> tuple[Book, list[Message]]:
    """Of an edition, as in a run's entries, and an uploaded table, the later gives the rules."""
    book = Book.from_json(edition["book"]) if edition else PAPER_BOOK
    notices = (
        [message("renewal.book_edited", version=edition["version"])] if edition and book != PAPER_BOOK else []
    )
    if uploaded and uploaded.job and (not edition or uploaded.job.created_at.timestamp() > edition["at"]):
        book = replace(book, rules=make_rules(uploaded.frame().to_dict("records")))
        notices.append(message("renewal.rules_uploaded", file=uploaded.name))
    return book, notices


def save_edition(project: Project, book: Book, *, after: int, **fields: Any) -> None:
    """`after` is the latest version that its editor had seen, or 0."""
    try:
        with transaction.atomic():
            if project.editions.count() != after:
                raise InputError("renewal.book_changed")
            project.editions.create(version=after + 1, book=book.to_json(), **fields)
    except IntegrityError as error:
        raise InputError("renewal.book_changed") from error
