"""The lines of a time-chainage diagram. Where a ledger has no chainage, they are in metres from its first day."""

import numpy as np
import pandas as pd

from ml.tunnels.completion import LONGEST_DAYS, Forecast
from ml.tunnels.faces import Face

FAN_DATES = 40
DAY = pd.Timedelta(days=1)


def as_built(face: Face) -> pd.Series:
    """Chainage by date, counted back from the front, which is the best known place."""
    dug = face.calendar["advance"].cumsum()
    return (
        face.direction * dug
        if np.isnan(face.front_m)
        else face.front_m - face.direction * (dug.iloc[-1] - dug)
    )


def _ahead(face: Face, forecast: Forecast) -> np.ndarray:
    """The limits of the drive's steps on the same scale."""
    return as_built(face).iloc[-1] + forecast.drive.chainage_m - forecast.drive.chainage_m[0]


def stretches(face: Face, forecast: Forecast | None) -> pd.DataFrame:
    """`rock_grade`, `start_chainage` and `end_chainage`, from the first day to the end of the drive."""
    built = as_built(face).to_numpy()
    limits = np.append(built[0] - face.direction * face.calendar["advance"].iloc[0], built)
    grades = face.calendar["grade"].to_numpy()
    if forecast:
        limits, grades = (
            np.append(limits, _ahead(face, forecast)[1:]),
            np.append(grades, forecast.drive.grades),
        )
    steps = pd.DataFrame({"rock_grade": grades, "start_chainage": limits[:-1], "end_chainage": limits[1:]})
    steps = steps[steps["start_chainage"] != steps["end_chainage"]]
    runs = steps.groupby((steps["rock_grade"] != steps["rock_grade"].shift()).cumsum())
    return runs.agg({"rock_grade": "first", "start_chainage": "first", "end_chainage": "last"})


def as_planned(
    face: Face, rock: pd.DataFrame, planned: dict[str, float], stops: pd.DatetimeIndex
) -> pd.Series:
    """The planned rates, from the ledger's first day. Empty unless every known grade has one."""
    rates = rock["rock_grade"].replace("", None).ffill().bfill().map(planned).astype(float)
    working = np.append(0, ((rock["end_chainage"] - rock["start_chainage"]).abs() / rates).cumsum())
    if rock.empty or rates.isna().any() or working[-1] > LONGEST_DAYS:
        return pd.Series(index=pd.DatetimeIndex([]), dtype=float)
    dates = pd.date_range(face.calendar.index[0] - DAY, periods=int(working[-1]) + len(stops) + 2)
    worked = np.append(0, np.cumsum(~dates[1:].isin(stops)))
    chainages = np.interp(worked, working, [rock["start_chainage"].iloc[0], *rock["end_chainage"]])
    return pd.Series(chainages, dates)[: np.searchsorted(worked, working[-1] - 1e-9) + 1]


def fan(face: Face, forecast: Forecast) -> pd.DataFrame:
    """By date, where the face stands in the early (`p10`), middle and late (`p90`) cases."""
    first, shares = np.datetime64(face.last_date, "D").astype(int), (10, 50, 90)
    ends = [forecast.date(share).astype(int) for share in shares]
    days = np.union1d(np.linspace(first, ends[-1], FAN_DATES).round().astype(int), ends)
    times, ahead = np.percentile(forecast.arrivals, shares, axis=0), _ahead(face, forecast)
    # Each case stops where it ends, which for two faces is where they meet.
    lines = {
        f"p{share}": np.interp(np.minimum(days, end) + 1, own, ahead)
        for share, own, end in zip(shares, times, ends, strict=True)
    }
    return pd.DataFrame(lines, pd.DatetimeIndex(days.astype("datetime64[D]")))
