"""What the import of a ledger does beyond reading it: looks it over, and joins it to the last version."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from ml.messages import InputError, Message, message, some
from ml.tunnels.checks import check_ledger
from ml.tunnels.ledger import SERIES
from planning.datasets.readers.headers import header_unit, vocabulary
from planning.datasets.readers.text import fold

PER_DAY = ("m/d", "m/day", "m/天", "米/天", "m/日", "米/日")
DAY = ["date", *SERIES]
ENDS = ["start_chainage", "end_chainage"]


def _unit(columns: Mapping[str, str]) -> str:
    unit = header_unit(columns.get("advance", ""))
    return "m" if not unit or unit in (*vocabulary()["length"], *PER_DAY) else unit


def find_doubts(rows: pd.DataFrame, columns: Mapping[str, str]) -> pd.DataFrame:
    return check_ledger(rows, in_metres=_unit(columns) == "m")


def look_over(rows: pd.DataFrame, columns: Mapping[str, str]) -> list[Message]:
    return [
        message(
            f"tunnels.found_{finding}",
            count=len(own),
            metres=round(own["metres"].abs().sum(), 1),
            rows=some(own["row"], 12),
        )
        for finding, own in find_doubts(rows, columns).groupby("finding")
    ]


def append_rows(
    old: pd.DataFrame, new: pd.DataFrame, old_columns: Mapping[str, str], columns: Mapping[str, str]
) -> tuple[pd.DataFrame, list[Message]]:
    """A row that both have counts once. One over chainage that its day already has is a correction."""
    if _unit(old_columns) != _unit(columns) or old["date"].isna().all() != new["date"].isna().all():
        raise InputError(
            "tunnels.append_unlike", field="date" if _unit(old_columns) == _unit(columns) else "advance"
        )
    for key in SERIES:
        if old[key].isna().all() != new[key].isna().all():
            raise InputError("tunnels.append_unlike", field=key)
        spelt = {fold(name).rstrip(".。"): name for name in old[key].dropna().unique()}
        new[key] = (
            new[key]
            .map(lambda name, spelt=spelt: spelt.get(fold(name).rstrip(".。"), name), "ignore")
            .astype("str")
        )
    shared = [key for key in old if key in new and old[key].notna().any() and new[key].notna().any()]
    for key in (key for key in shared if _is_number(old[key]) != _is_number(new[key])):
        raise InputError("tunnels.append_unlike", field=key.removeprefix("other:"))

    # Within a day, its work identifies a row. Undated rows have only their values.
    identity = [key for key in shared if key in (*DAY, *ENDS, "advance") or old["date"].isna().all()]
    (old_ids, old_days), (new_ids, new_days) = (_identify(own, identity) for own in (old, new))
    repeats, same_day = (
        new_ids.isin(old_ids),
        old_days.isin(new_days[~new_ids.isin(old_ids)]) & old["date"].notna(),
    )
    corrected = []
    for row in old.index[same_day & ~old_ids.isin(new_ids)]:
        rivals = new[(new_days == old_days[row]) & ~repeats]
        low, high = old.loc[row, ENDS].astype(float).agg(["min", "max"], skipna=False)
        if pd.isna(low) or rivals[ENDS].isna().any(axis=None):
            raise InputError(
                "tunnels.append_unclear", row=rivals.index[0], date=f"{old.at[row, 'date']:%Y-%m-%d}"
            )
        if ((rivals[ENDS].max(axis=1) > low) & (rivals[ENDS].min(axis=1) < high)).any():
            corrected.append(row)
    notices = [
        message("tunnels.appended", count=(~repeats).sum(), repeats=repeats.sum(), offset=old.index.max())
    ]
    if corrected:
        notices.append(
            message("tunnels.corrected", dates=some(old.loc[corrected, "date"].dt.strftime("%F"), 20))
        )
    kept, new = old[~old_ids.isin(new_ids)].drop(corrected), new.set_axis(new.index + old.index.max())
    # A repeated row takes its newer values, but keeps those that the new file leaves out.
    earlier = old.set_axis(old_ids).reindex(new_ids).set_axis(new.index)
    parts = [
        own.dropna(axis=1, how="all") for own in (kept, new.dropna(axis=1, how="all").combine_first(earlier))
    ]
    joined = pd.concat(parts)
    blank = {key: own[key].reindex(joined.index) for own in (old, new) for key in own if key not in joined}
    return joined.assign(**blank).sort_index(), notices


def _is_number(values: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(values)


def _identify(rows: pd.DataFrame, keys: list[str]) -> tuple[pd.Series, pd.Series]:
    """Text that is equal for equal rows, counting which of several it is; and text that is equal within a day."""

    def spell(own: Any) -> pd.Series:
        return (
            own.round(dict.fromkeys(own.select_dtypes("number"), 6))
            .astype(object)
            .fillna("")
            .map(str)
            .agg("\t".join, axis=1)
        )

    text = spell(rows[keys])
    return text + "#" + text.groupby(text).cumcount().astype("str"), spell(rows[DAY])
