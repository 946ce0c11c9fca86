"""Which columns a forecast may use: only what is known before the day."""

import re

import numpy as np
import pandas as pd

from ml.tables import load_toml
from ml.tunnels.ledger import SERIES, mentions

GIVES_TARGET = 0.95
MOST_LABELS = 30


def screen(header: str, values: pd.Series, rows: pd.DataFrame) -> str | None:
    """Why the column should be left out, or None."""
    if mentions(header, "afterwards"):
        return "afterwards"
    if re.sub(r"\W", "", header.casefold()) in load_toml("ml.tunnels", "words.toml")["bookkeeping"]:
        return "bookkeeping"
    if not pd.api.types.is_numeric_dtype(values):
        return "labels" if values.nunique() > min(MOST_LABELS, len(values) / 2) else None
    return "gives_target" if _gives_target(values, rows) else None


def _gives_target(values: pd.Series, rows: pd.DataFrame) -> bool:
    """Tried as it is, as a running total, and per position, since volume is each bench's section times advance."""
    advance, series = rows["advance"], [rows[key] for key in SERIES]

    def within(column: pd.Series) -> pd.Series:
        own = column.groupby([*series, rows["rock_grade"].fillna("")])
        return (column - own.transform("mean")) / own.transform("std")

    trials = [(values, advance), (values.rank(), advance.rank()), (within(values), within(advance))]
    trials += [(steps, advance) for steps in (values.diff(), values.groupby(series).diff())]
    with np.errstate(all="ignore"):
        return any(abs(a.corr(b, min_periods=10)) > GIVES_TARGET for a, b in trials)
