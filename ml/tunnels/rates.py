"""The advance to plan with, by rock grade and position."""

import pandas as pd

from ml.tunnels.faces import Face
from ml.tunnels.ledger import is_leading, main_grades

MONTH_DAYS = 30


def tabulate_rates(
    days: pd.DataFrame, faces: list[Face], planned: dict[str, float], *, daily: bool
) -> pd.DataFrame:
    """Without `daily`, a row is no day, and only `mean` is given, in the ledger's own unit."""
    own = days.groupby([main_grades(days["rock_grade"]), "position"])["advance"]
    rates = own.agg(
        records="count", mean="mean", low=lambda a: a.quantile(0.1), high=lambda a: a.quantile(0.9)
    )
    rates = rates.reset_index()
    if not daily:
        return rates
    rates = rates.assign(m_per_day=rates["mean"], m_per_month=MONTH_DAYS * rates["mean"])
    calendars = [face.calendar for face in faces if pd.notna(face.front_m)]
    by_grade = pd.concat(calendars).groupby("grade")["advance"].mean() if calendars else {}
    leading = is_leading(rates["position"])
    return rates.assign(
        calendar_m_per_month=(MONTH_DAYS * rates["rock_grade"].map(by_grade)).where(leading),
        planned_m_per_month=MONTH_DAYS * rates["rock_grade"].map(planned),
    )
