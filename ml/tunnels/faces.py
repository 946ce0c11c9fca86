"""Each face's progress by calendar day. Unrecorded is not idle: across a gap, the chainage tells."""

from bisect import bisect_right
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ml.tunnels.ledger import is_leading, main_grades

FASTEST = 3
"""No face moves this many times faster than on its best recorded day."""


@dataclass(frozen=True)
class Face:
    name: str
    direction: int
    """1 where chainage rises as it advances, else -1."""
    start_m: float
    front_m: float
    """Chainages; NaN where the ledger has none."""
    calendar: pd.DataFrame
    """`advance` and `grade` by date, without the days of which nothing is known."""
    last_date: pd.Timestamp
    jumps: list[int]
    """The ledger rows whose chainage cannot be right."""


def longest_rise(values: np.ndarray) -> np.ndarray:
    """A mask of the most values that never fall."""
    tails: list[float] = []
    lengths = np.zeros(len(values), int)
    for at, value in enumerate(values):
        lengths[at] = place = bisect_right(tails, value)
        tails[place : place + 1] = [value]
    keep, wanted = np.zeros(len(values), bool), len(tails) - 1
    for at in reversed(range(len(values))):
        if lengths[at] == wanted:
            keep[at], wanted = True, wanted - 1
    return keep


def trace_face(name: str, days: pd.DataFrame, drift: float) -> Face:
    """`drift` is the face's usual end minus start chainage, which settles its direction where the trend cannot."""
    leading = is_leading(days["position"])
    dates = pd.DatetimeIndex(days["date"].unique())
    days = days[leading] if leading.any() else days
    best = days.sort_values("advance", kind="stable").drop_duplicates("date", keep="last").set_index("date")
    advance = best["advance"].reindex(dates, fill_value=0)
    grade = main_grades(best["rock_grade"]).reindex(dates).ffill().bfill()

    placed = days.dropna(subset="highest")
    trend = placed.groupby("position")["highest"].diff().map(np.sign).sum()
    direction = int(np.sign(trend) or np.sign(np.nan_to_num(drift)) or 1)
    placed = placed.assign(reach=direction * placed["highest" if direction > 0 else "lowest"])
    sound = pd.Series(False, placed.index)
    for _, own in placed.groupby("position"):
        sound[own.index] = longest_rise(own["reach"].to_numpy())
    jumps, placed = placed.loc[~sound, "row"].tolist(), placed[sound]
    if placed.empty:
        return Face(
            name, direction, np.nan, np.nan, pd.DataFrame({"advance": advance, "grade": grade}), dates[-1], []
        )

    front = placed.groupby("date")["reach"].max().cummax()
    leaps = front.diff() / front.index.to_series().diff().dt.days > FASTEST * max(advance.max(), 1)
    jumps += placed.loc[placed["date"].isin(front.index[leaps]), "row"].tolist()
    if leaps.iloc[-1]:  # Nothing later confirms it.
        front, leaps = front[:-1], leaps[:-1]
    calendar = _fill_gaps(advance, front, leaps)
    return Face(
        name,
        direction,
        placed["lowest"].min() if direction > 0 else placed["highest"].max(),
        direction * (front.iloc[-1] + advance[advance.index > front.index[-1]].sum()),
        pd.DataFrame({"advance": calendar, "grade": grade.reindex(calendar.index, method="bfill")}),
        dates[-1],
        sorted(jumps),
    )


def _fill_gaps(advance: pd.Series, front: pd.Series, leaps: pd.Series) -> pd.Series:
    """Between two chainages, the unrecorded days share what the recorded ones do not explain."""
    days = pd.date_range(advance.index[0], advance.index[-1])
    calendar = advance.reindex(days).to_numpy(copy=True)
    at = days.get_indexer(front.index)
    for start, end, moved, leap in zip(at, at[1:], np.diff(front), leaps[1:], strict=False):
        span = calendar[start + 1 : end + 1]
        unknown, recorded = np.isnan(span), np.nansum(span)
        if leap:
            continue
        if unknown.any() and moved >= recorded:
            span[unknown] = (moved - recorded) / unknown.sum()
        else:
            span[:] = np.nan_to_num(span) * moved / recorded if recorded else moved / len(span)
    return pd.Series(calendar, days).dropna()
