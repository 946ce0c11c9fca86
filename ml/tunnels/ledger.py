"""From a ledger's rows to one row for each day, face and position."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np
import pandas as pd

from ml.tables import load_toml

SERIES = ["face", "position"]
RECENT_WEIGHT = 0.4
SEASONS = np.array(["winter", "spring", "summer", "autumn"])


def mentions(text: str, stems: str) -> bool:
    """Whether `text` holds one of the list `stems` in words.toml."""
    words = f" {re.sub(r'[^a-z一-鿿]+', ' ', unicodedata.normalize('NFKC', text).casefold())} "
    return any(
        (f" {stem}" if stem.isascii() else stem) in words
        for stem in load_toml("ml.tunnels", "words.toml")[stems]
    )


def is_leading(positions: pd.Series) -> pd.Series:
    return ~positions.map(lambda position: mentions(position, "trailing"))


def main_grades(grades: pd.Series) -> pd.Series:
    """`IV` of `IV+加`; empty where there is none."""
    return grades.fillna("").str.replace(r"\+.*", "", regex=True)


def sum_days(rows: pd.DataFrame, factors: Iterable[str], *, is_rate: bool) -> pd.DataFrame:
    """Shifts are summed, in order of date. `row` is that of the day's first shift."""
    how = {key: "mean" if pd.api.types.is_numeric_dtype(rows[key]) else "first" for key in factors}
    by_day = rows.groupby(["date", *SERIES])
    days = by_day.agg({**how, "row": "first", "rock_grade": "first", "advance": "mean" if is_rate else "sum"})
    chainages = rows.melt(["date", *SERIES], ["start_chainage", "end_chainage"]).groupby(["date", *SERIES])[
        "value"
    ]
    days = days.assign(
        hours=by_day["hours"].sum(min_count=1), lowest=chainages.min(), highest=chainages.max()
    )
    days = days.reset_index()
    return days.assign(season=SEASONS[days["date"].dt.month % 12 // 3])


def recent_pace(days: pd.DataFrame) -> pd.DataFrame:
    """What each day knows of the earlier days of its own face and position."""
    earlier = days.groupby(SERIES)["advance"].shift().groupby([days[key] for key in SERIES])
    return pd.DataFrame(
        {
            "pace": earlier.transform(lambda own: own.ewm(alpha=RECENT_WEIGHT).mean()),
            "last": earlier.transform(lambda own: own),
            "fortnight": earlier.transform(lambda own: own.rolling(14, min_periods=1).mean()),
            "days_since": np.log(days.groupby(SERIES)["date"].diff().dt.days),
        }
    )
