"""From a ledger's rows to one row for each day, face and position."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np
import pandas as pd

from ml.tables import load_toml

SERIES = ["face", "position"]
RECENT = ["pace", "last", "fortnight", "working_pace", "days_since"]
RECENT_WEIGHT, FEW_DAYS = 0.4, 3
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


def grade_groups(days: pd.DataFrame) -> pd.Series:
    return main_grades(days["rock_grade"]) + "/" + days["position"]


def _earlier_totals(days: pd.DataFrame, keys: list[pd.Series]) -> tuple[pd.Series, pd.Series]:
    """The sum and count of the advances on earlier dates, among the rows with the same `keys`."""
    by_date = days["advance"].groupby([*keys, days["date"]]).agg(["sum", "count"])
    levels = list(range(len(keys)))
    earlier = by_date.groupby(level=levels).shift(fill_value=0).groupby(level=levels).cumsum()
    own = earlier.reindex(pd.MultiIndex.from_arrays([*keys, days["date"]])).set_axis(days.index)
    return own["sum"], own["count"]


def recent_pace(days: pd.DataFrame) -> pd.DataFrame:
    """What each day knows of earlier days: RECENT of its own face and position, and its grade's mean so far."""
    series = [days[key] for key in SERIES]
    earlier = days.groupby(SERIES)["advance"].shift()

    def smooth(values: pd.Series, weight: float) -> pd.Series:
        return values.groupby(series).transform(lambda own: own.ewm(alpha=weight, ignore_na=True).mean())

    total, count = _earlier_totals(days, [pd.Series(0, days.index)])
    site = (total / count).fillna(0)
    total, count = _earlier_totals(days, [grade_groups(days)])
    # A grade that has hardly been met is taken to be like the rest.
    grade_pace = (total + FEW_DAYS * site) / (count + FEW_DAYS)
    paces = {
        "pace": smooth(earlier, RECENT_WEIGHT),
        "last": earlier,
        "fortnight": earlier.groupby(series).transform(lambda own: own.rolling(14, min_periods=1).mean()),
        "working_pace": smooth(earlier.where(earlier > 0), RECENT_WEIGHT / 2),
    }
    return pd.DataFrame({key: own.fillna(grade_pace) for key, own in paces.items()}).assign(
        days_since=np.log(days.groupby(SERIES)["date"].diff().dt.days).fillna(0), grade_pace=grade_pace
    )
