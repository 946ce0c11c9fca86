"""From the imported ledger to the rows that the models see, and the factors that they may use."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from ml.messages import InputError, Message, message, some
from ml.tunnels.checks import find_repeats
from ml.tunnels.ledger import SERIES, sum_days
from ml.tunnels.screening import screen
from planning.datasets.models import Dataset
from planning.datasets.readers.headers import header_unit, stem, vocabulary
from planning.datasets.readers.text import fold
from planning.datasets.roles import OTHER
from planning.tunnels.ledgers import PER_DAY

FEWEST_RECORDS, MOST_RECORDS = 30, 20_000
FIELD_FACTORS = ("rock_grade", "position", "face", "hours")


@dataclass(frozen=True)
class Ledger:
    days: pd.DataFrame
    """One row for each day, face and position; or the rows as they are, if they have no dates."""
    drift: pd.Series
    """By face, the median of end minus start chainage."""
    dated: bool
    daily: bool
    """The advance is in metres a day."""
    unit: str
    headers: dict[str, str]
    """What the user calls each candidate factor."""
    left_out: dict[str, str]
    notices: list[Message]

    @property
    def factors(self) -> list[str]:
        return [key for key in self.headers if key not in self.left_out]


def prepare(dataset: Dataset, parameters: dict[str, Any]) -> Ledger:
    rows, columns = dataset.frame(), dataset.report["columns"]
    rows = rows.assign(row=rows.index, **{key: rows[key].fillna("") for key in SERIES})
    lengths, written = vocabulary()["length"], header_unit(columns.get("advance", ""))
    unit = fold(parameters["advance_unit"]) or written or "m"
    moved = rows["end_chainage"] - rows["start_chainage"]
    in_metres = unit in lengths or unit in PER_DAY
    if in_metres:
        # The import converted by the header's unit, which the parameter overrules.
        rows["advance"] = (rows["advance"] * lengths.get(unit, 1) / lengths.get(written, 1)).fillna(
            moved.abs()
        )
    notices = []
    if (blank := rows["advance"].isna()).any():
        notices.append(message("tunnels.no_advance_rows", count=blank.sum(), rows=some(rows.index[blank])))
    rows = rows[~blank & ~find_repeats(rows.drop(columns="row"))]

    dated = bool(rows["date"].notna().any())
    others = [key for key in rows if key.startswith(OTHER)]
    days = sum_days(rows, others, is_rate=unit not in lengths) if dated else rows.reset_index(drop=True)
    for count in (len(days), days["date"].nunique() if dated else len(days)):
        if not FEWEST_RECORDS <= count <= MOST_RECORDS:
            raise InputError("tunnels.record_count", count=count, fewest=FEWEST_RECORDS, most=MOST_RECORDS)
    if not rows["advance"].any():
        raise InputError("tunnels.no_advance")

    headers = {
        key: columns.get(key, key) for key in FIELD_FACTORS if rows[key].replace("", None).notna().any()
    }
    headers |= ({"season": "season"} if dated else {}) | {key: key.removeprefix(OTHER) for key in others}
    included, excluded = (_resolve(parameters[name], headers) for name in ("include", "exclude"))
    left_out = {}
    for key, header in headers.items():
        if key in excluded:
            left_out[key] = "excluded"
        elif days[key].nunique(dropna=pd.api.types.is_numeric_dtype(days[key])) < 2:
            left_out[key] = "constant"
        elif key in [*others, "hours"] and key not in included and (why := screen(header, rows[key], rows)):
            left_out[key] = why
    if leaks := [headers[key] for key, why in left_out.items() if why in ("afterwards", "gives_target")]:
        notices.append(message("tunnels.left_out", headers=some(leaks, 20)))
    if risky := [headers[key] for key in others if key in included and screen(headers[key], rows[key], rows)]:
        notices.append(message("tunnels.included", headers=some(risky, 20)))
    shown = ("m/day" if dated else "m" if unit in lengths else unit) if in_metres else unit
    drift = moved[rows.index].replace(0, None).astype(float).groupby(rows["face"]).median()
    return Ledger(days, drift, dated, dated and in_metres, shown, headers, left_out, notices)


def _resolve(names: list[str], headers: dict[str, str]) -> set[str]:
    """The factors that `names` mean, by header or field, with or without the unit."""
    keys = set()
    for name in names:
        exact = [key for key, header in headers.items() if fold(name) in (fold(header), key)]
        if not (found := exact or [key for key, header in headers.items() if stem(name) == stem(header)]):
            raise InputError("tunnels.factor_unknown", name=name, headers=some(headers.values(), 40))
        keys.update(found)
    return keys
