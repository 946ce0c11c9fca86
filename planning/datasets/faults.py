"""Rows that cannot be read: either they are listed and left out, or the file is refused."""

import pandas as pd

from ml.messages import InputError, Message, message, some

TOLD = 20
FEWEST_TO_DOUBT_A_COLUMN = 10


def describe(row: int, fault: pd.Series) -> Message:
    if fault["problem"]["code"] == "datasets.blank":
        return message("datasets.value_missing", row=row, column=fault["column"])
    return message("datasets.bad_value", row=row, **fault[["column", "value", "problem"]])


def settle_faults(
    found: list[pd.DataFrame], rows: int, *, may_skip: bool
) -> tuple[pd.DataFrame, list[Message]]:
    """The faults by row, and what to tell the user of them."""
    if not found:
        return pd.DataFrame(columns=["column", "value", "problem"]), []
    faults = pd.concat(found).sort_index(kind="stable")
    count, told = faults.index.nunique(), [describe(*own) for own in faults[:TOLD].iterrows()]
    # A column that is mostly wrong was probably mistaken for another, which is no fault of its rows.
    worst = faults["column"].value_counts().max()
    if not may_skip or count == rows or worst >= max(FEWEST_TO_DOUBT_A_COLUMN, rows / 2):
        if count == 1:
            raise InputError(told[0]["code"], **told[0]["values"])
        raise InputError("datasets.bad_rows", first=told[0], count=count, rows=some(faults.index, TOLD))
    return faults, [message("datasets.rows_skipped", count=count, rows=some(faults.index, TOLD)), *told]
