import pandas as pd
from django import forms
from django.utils.translation import gettext_lazy as _

from ml.messages import InputError
from planning.datasets.readers.dates import date
from planning.datasets.readers.numbers import number
from planning.datasets.roles import LINES, Field, Role
from planning.runs.declaration import Column, Study, Table
from planning.runs.parameters import ListField, Parameters
from planning.tunnels import notation

MODEL_NAMES = {
    "constant": _("Constant guess"),
    "grade_mean": _("Mean by grade"),
    "recent_pace": _("Recent pace"),
    "linear": _("Linear"),
    "svm": _("SVM"),
    "bp_network": _("BP network"),
    "xgboost": _("XGBoost"),
    "linear_recent": _("Linear with recent pace"),
    "xgboost_recent": _("XGBoost with recent pace"),
    "blend": _("Blend"),
}
LEFT_OUT_NAMES = {
    "afterwards": _("Known only after the day"),
    "gives_target": _("Nearly gives the advance"),
    "bookkeeping": _("Bookkeeping"),
    "labels": _("Too many different labels"),
    "constant": _("Never varies"),
    "excluded": _("Excluded by you"),
}


class TunnelsParameters(Parameters):
    exclude = ListField(
        label=_("Columns to leave out"), required=False, help_text=_("Headers, separated by commas.")
    )
    include = ListField(
        label=_("Columns to use after all"),
        required=False,
        help_text=_("Only those that are really known before the day."),
    )
    contract_date = forms.DateField(
        label=_("Contract date"),
        required=False,
        input_formats=["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y%m%d", "%Y年%m月%d日"],
        widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
    )
    advance_unit = forms.CharField(
        label=_("Unit of advance"),
        required=False,
        max_length=20,
        help_text=_("Left blank, the header's unit, or else metres a row."),
    )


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


FACE = Field("face", _("Face"), notation.label)
GRADE = Field("rock_grade", _("Rock grade"), notation.grade)
START = Field("start_chainage", _("Start chainage"), notation.chainage)
END = Field("end_chainage", _("End chainage"), notation.chainage)
RANGE = Field("chainage", _("Chainage range"), notation.chainage_range)
FACE_COLUMN, GRADE_COLUMN = Column("face", _("Face"), "text"), Column("rock_grade", _("Rock grade"), "text")
POSITION_COLUMN = Column("position", _("Position"), "text")
RANGE_COLUMNS = Column("low", _("80% range, low")), Column("high", _("80% range, high"))

STUDY = Study(
    name="tunnels",
    title=_("Tunnel advance"),
    question=_("How fast will the tunnel advance, and when will it be through?"),
    roles=(
        Role(
            "ledger",
            _("Site ledger"),
            _(
                "A row for each day or shift, with its advance or chainages. Other columns are candidate factors."
            ),
            ("table",),
            (
                Field("date", _("Date"), date),
                Field("advance", _("Advance"), number("length", least=0)),
                *(START, END, RANGE, FACE, GRADE),
                Field("position", _("Position"), notation.label),
                Field("hours", _("Planned hours"), notation.hours),
                Field("start_time", _("Shift starts"), notation.clock),
                Field("end_time", _("Shift ends"), notation.clock),
            ),
            keeps_other_columns=True,
            finish=_finish_ledger,
        ),
        Role(
            "geology",
            _("Remaining geology"),
            _("Stretches of chainage with their rock grade. It gives the completion date."),
            ("table",),
            (START, END, RANGE, Field("rock_grade", GRADE.label, notation.grade, True, True), FACE),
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
    ),
    needs=(("ledger",),),
    parameters=TunnelsParameters,
    tables=(
        Table(
            "completion",
            _("Completion"),
            (
                FACE_COLUMN,
                Column("p10", _("Early (P10)"), "date"),
                Column("p50", _("Middle (P50)"), "date"),
                Column("p90", _("Late (P90)"), "date"),
                Column("remaining_m", _("Remaining (m)"), digits=0),
                Column("meets", _("Meets"), "text"),
                Column("end_chainage", _("End chainage"), digits=0),
                Column("p_contract", _("Chance of meeting the contract date")),
            ),
        ),
        Table(
            "rates",
            _("Rates"),
            (
                *(GRADE_COLUMN, POSITION_COLUMN),
                Column("records", _("Records"), "integer"),
                Column("mean", _("Mean of a record")),
                *RANGE_COLUMNS,
                Column("m_per_day", _("m/day"), listed=False),
                Column("m_per_month", _("m/month of recorded days"), digits=0),
                Column("calendar_m_per_month", _("m/month by chainage"), digits=0),
                Column("planned_m_per_month", _("m/month as planned"), digits=0),
            ),
        ),
        Table(
            "factors",
            _("Factors"),
            (
                Column(
                    "factor",
                    _("Factor"),
                    "text",
                    {"season": _("Season"), "hours": _("Planned hours")},
                    choosable=False,
                ),
                Column("importance", _("Importance"), digits=3),
                Column("selected", _("Selected"), "boolean"),
                Column("left_out", _("Left out because"), "text", LEFT_OUT_NAMES),
            ),
        ),
        Table(
            "validation",
            _("Validation"),
            (
                Column("row", _("Row in the file"), "integer"),
                Column("date", _("Date"), "date"),
                Column("actual", _("Actual")),
                Column("predicted", _("Predicted while held out")),
                *(*RANGE_COLUMNS, FACE_COLUMN, POSITION_COLUMN),
            ),
        ),
        Table(
            "progress",
            _("Progress"),
            (
                FACE_COLUMN,
                Column(
                    "state", _("State"), "text", {"dug": _("Excavated"), "ahead": _("Remaining")}, on_map=True
                ),
                GRADE_COLUMN,
                Column("start_chainage", START.label, digits=1),
                Column("end_chainage", END.label, digits=1),
            ),
        ),
    ),
    run="planning.tunnels.run.run",
)
