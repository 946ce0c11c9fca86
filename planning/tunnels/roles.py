"""The files that the tunnels study reads."""

import pandas as pd
from django.utils.translation import gettext_lazy as _

from ml.messages import InputError
from planning.datasets.readers.dates import date
from planning.datasets.readers.numbers import number
from planning.datasets.roles import LINES, Field, Role
from planning.tunnels import notation
from planning.tunnels.ledgers import append_rows, look_over


def _split_ranges(rows: pd.DataFrame) -> pd.DataFrame:
    pairs = rows.pop("chainage").dropna()
    ends = pd.DataFrame(pairs.tolist(), pairs.index, ["start_chainage", "end_chainage"], dtype=float)
    return rows.fillna(ends)


def _finish_ledger(rows: pd.DataFrame) -> pd.DataFrame:
    rows = _split_ranges(rows)
    shift = ((rows.pop("end_time") - rows.pop("start_time")) % 24).replace(0, 24)
    rows["hours"] = rows["hours"].fillna(shift)
    worked = rows["advance"].notna() | (rows["end_chainage"] - rows["start_chainage"]).notna()
    if not worked.any():
        raise InputError("tunnels.no_advance")
    for key in ("date", "face"):
        if rows[key].notna().any() and (blank := worked & rows[key].isna()).any():
            raise InputError(f"tunnels.{key}_missing", row=blank.idxmax())
    return rows


def _finish_geology(rows: pd.DataFrame) -> pd.DataFrame:
    rows = _split_ranges(rows)
    if (blank := rows[["start_chainage", "end_chainage"]].isna().any(axis=1)).any():
        raise InputError("tunnels.stretch_open", row=blank.idxmax())
    return rows


def _finish_rates(rows: pd.DataFrame) -> pd.DataFrame:
    if (blank := ~(rows[["m_per_day", "m_per_month"]] > 0).any(axis=1)).any():
        raise InputError("tunnels.rate_missing", row=blank.idxmax())
    return rows


def _finish_stops(rows: pd.DataFrame) -> pd.DataFrame:
    rows["end"] = rows["end"].fillna(rows["start"])
    if (backwards := rows["end"] < rows["start"]).any():
        raise InputError("tunnels.stop_backwards", row=backwards.idxmax())
    return rows


FACE = Field("face", _("Face"), notation.label, spans=True)
GRADE = Field("rock_grade", _("Rock grade"), notation.grade, spans=True)
START = Field("start_chainage", _("Start chainage"), notation.chainage)
END = Field("end_chainage", _("End chainage"), notation.chainage)
RANGE = Field("chainage", _("Chainage range"), notation.chainage_range)
ROLES = (
    Role(
        "ledger",
        _("Site ledger"),
        _("A row for each day or shift, with its advance or chainages. Other columns are candidate factors."),
        ("table",),
        (
            Field("date", _("Date"), date, spans=True),
            Field("advance", _("Advance"), number("length", least=0), quantity="length"),
            *(START, END, RANGE, FACE, GRADE),
            Field("position", _("Position"), notation.label, spans=True),
            Field("hours", _("Planned hours"), notation.hours),
            Field("start_time", _("Shift starts"), notation.clock),
            Field("end_time", _("Shift ends"), notation.clock),
        ),
        keeps_other_columns=True,
        finish=_finish_ledger,
        look_over=look_over,
        append=append_rows,
    ),
    Role(
        "geology",
        _("Remaining geology"),
        _("Stretches of chainage with their rock grade. It gives the completion date."),
        ("table",),
        (START, END, RANGE, Field("rock_grade", GRADE.label, notation.grade, True, True, True), FACE),
        finish=_finish_geology,
    ),
    Role(
        "planned_rates",
        _("Planned rates"),
        _("Your rate for each rock grade, by day or by month."),
        ("table",),
        (
            Field("rock_grade", GRADE.label, notation.grade, required=True),
            Field("m_per_day", _("m/day"), number(least=0)),
            Field("m_per_month", _("m/month"), number(least=0)),
        ),
        finish=_finish_rates,
    ),
    Role(
        "stops",
        _("Planned stops"),
        _("The first and last day of each stop, such as Spring Festival."),
        ("table",),
        (Field("start", _("First day"), date, required=True), Field("end", _("Last day"), date)),
        finish=_finish_stops,
    ),
    Role(
        "alignment",
        _("Alignment"),
        _("The centreline, with the chainage at its first vertex. It puts progress on the map."),
        ("vector",),
        (Field("start_chainage", START.label, notation.chainage, required=True), END),
        (LINES,),
    ),
)
