"""One column of a source, and the plain ways to give it a type."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from ml.messages import InputError, Message, message, some
from planning.datasets.readers.headers import vocabulary
from planning.datasets.readers.text import fold


@dataclass(frozen=True)
class Cells:
    values: pd.Series
    header: str
    decimal_mark: str | None = "."
    faults: list[pd.DataFrame] = field(default_factory=list)
    """Gathers the `column`, `value` and `problem` of each cell that was rejected, by row."""
    unit: str = ""
    dates: str = ""
    """As the user chose them, over what the header and the values say."""

    def present(self) -> pd.Series:
        """The folded text of the cells that hold a value rather than a dash, N/A or nothing."""
        values = self.values.dropna()
        folded = values.map({text: fold(text) for text in values.unique()}).astype("str")
        return folded[~folded.isin(vocabulary()["missing"])]

    def refuse(self, row: int, problem: Message) -> NoReturn:
        """For a doubt that hangs over the whole column."""
        value = str(self.values[row])[:80]
        raise InputError("datasets.bad_value", row=row, column=self.header, value=value, problem=problem)

    def reject(self, rows: pd.Index, problem: Message) -> None:
        if len(rows):
            values = self.values[rows].fillna("").str[:80]
            self.faults.append(
                pd.DataFrame({"column": self.header, "value": values, "problem": [problem] * len(rows)})
            )

    def convert(self, parse: Callable[[str], Any], problem: Message) -> pd.Series:
        """Apply `parse` to each distinct value; it raises ValueError or KeyError to reject one."""
        present = self.present()
        number, distinct = pd.factorize(present)
        parsed, wrong = np.full(len(distinct), np.nan, object), np.zeros(len(distinct), bool)
        for at, value in enumerate(distinct.tolist()):
            try:
                parsed[at] = parse(value)
            except (ValueError, KeyError, OverflowError):
                wrong[at] = True
        self.reject(present.index[wrong[number]], problem)
        return pd.Series(parsed[number], present.index, object).reindex(self.values.index)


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
