"""One column of a source, and the plain ways to give it a type."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NoReturn

import pandas as pd

from ml.messages import InputError, Message, message, some
from planning.datasets.readers.headers import vocabulary
from planning.datasets.readers.text import fold


@dataclass(frozen=True)
class Cells:
    values: pd.Series
    header: str
    decimal_mark: str | None = "."

    def present(self) -> pd.Series:
        """The folded text of the cells that hold a value rather than a dash, N/A or nothing."""
        values = self.values.dropna()
        folded = values.map({text: fold(text) for text in values.unique()}).astype("str")
        return folded[~folded.isin(vocabulary()["missing"])]

    def refuse(self, row: int, problem: Message) -> NoReturn:
        value = str(self.values[row])[:80]
        raise InputError("datasets.bad_value", row=row, column=self.header, value=value, problem=problem)

    def convert(self, parse: Callable[[str], Any], problem: Message) -> pd.Series:
        """Apply `parse` to each distinct value; it raises ValueError or KeyError to refuse one."""
        present = self.present()
        parsed = {}
        for row, value in present.drop_duplicates().items():
            try:
                parsed[value] = parse(value)
            except (ValueError, KeyError, OverflowError):
                self.refuse(row, problem)
        converted = pd.Series([parsed[value] for value in present], index=present.index, dtype=object)
        return converted.reindex(self.values.index)


Parser = Callable[[Cells], pd.Series]


def text(cells: Cells) -> pd.Series:
    return cells.values


def yes_or_no(cells: Cells) -> pd.Series:
    answers = dict.fromkeys(vocabulary()["yes"], True) | dict.fromkeys(vocabulary()["no"], False)
    return cells.convert(lambda value: answers[value.rstrip(".")], message("datasets.not_yes_or_no")).astype(
        "boolean"
    )


def codes(spellings: Mapping[str, list[str]], *, several: bool = False) -> Parser:
    """A parser for a closed list of codes, each with its other spellings. Several are joined with `/`."""
    known = {fold(name): code for code, names in spellings.items() for name in [code, *names]}

    def parse(value: str) -> str:
        value = value.rstrip(".")
        parts = value.translate(str.maketrans("、,;", "///")).split("/") if several else [value]
        return "/".join(dict.fromkeys(known[part.strip()] for part in parts if part.strip()))

    problem = message("datasets.not_a_code", codes=some(spellings, 25))
    return lambda cells: cells.convert(parse, problem).astype("str")
