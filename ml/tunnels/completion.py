"""Completion dates, by replaying runs of the ledger's own calendar days over the remaining geology."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ml.messages import InputError
from ml.tunnels.drives import Drive
from ml.tunnels.faces import Face

TRIALS = 2000
RUN_DAYS = 10
"""The mean length of a replayed run. Good and bad days come in runs, and independent days would cancel."""
FEWEST_DAYS, OWN_DAYS = 7, 30
LONGEST_DAYS = 30 * 365


@dataclass(frozen=True)
class Forecast:
    drive: Drive
    dates: np.ndarray
    """Of completion or breakthrough, in each trial."""
    end_chainages_m: np.ndarray
    arrivals: np.ndarray
    """As `Simulator.arrivals` gives them."""
    planned_grades: list[str]
    """The grades whose pace came from the planned rates."""

    def date(self, percentile: int) -> np.datetime64:
        return np.sort(self.dates)[len(self.dates) * percentile // 100]


def days_to_reach(pool: np.ndarray, targets_m: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """(trial, target): the days that a stationary bootstrap of `pool` takes to cover each rising distance."""
    # The pool's mean is itself uncertain: it rests on about one independent figure a run.
    runs = np.convolve(np.resize(pool, len(pool) + RUN_DAYS - 1), np.ones(RUN_DAYS) / RUN_DAYS, "valid")
    error = max(runs.std() * np.sqrt(RUN_DAYS), pool.std()) / np.sqrt(len(pool)) / pool.mean()
    level = np.exp(min(error, 0.7) * random.standard_normal(TRIALS))
    reached, covered = np.zeros(TRIALS, int), np.zeros(TRIALS)
    days, at = np.full((TRIALS, len(targets_m)), float(LONGEST_DAYS)), random.integers(len(pool), size=TRIALS)
    targets = np.append(targets_m, np.inf)
    for day in range(LONGEST_DAYS):
        advance = level * pool[at]
        covered += advance
        while len(passed := np.flatnonzero(covered >= targets[reached])):
            days[passed, reached[passed]] = (
                day + 1 - (covered[passed] - targets[reached[passed]]) / advance[passed]
            )
            reached[passed] += 1
        if reached.min() == len(targets_m):
            break
        at = np.where(
            random.random(TRIALS) < 1 / RUN_DAYS,
            random.integers(len(pool), size=TRIALS),
            (at + 1) % len(pool),
        )
    return days


class Simulator:
    def __init__(
        self, faces: list[Face], planned: dict[str, float], stops: pd.DatetimeIndex, seed: int
    ) -> None:
        self.planned, self.stops, self.random = planned, stops, np.random.default_rng(seed)
        # Past stops were planned too, so they are not replayed as ordinary idle days.
        self.calendars = {face.name: face.calendar[~face.calendar.index.isin(stops)] for face in faces}
        self.site = pd.concat(self.calendars.values())

    def pool(self, face: Face, grade: str) -> tuple[np.ndarray, bool]:
        """The days to replay in `grade`, and whether a planned rate set their level."""
        for calendar, fewest in ((self.calendars[face.name], OWN_DAYS), (self.site, FEWEST_DAYS)):
            days = calendar.loc[(calendar["grade"] == grade) | (not grade), "advance"].to_numpy()
            if len(days) >= fewest and days.any():
                return days, False
        days = self.site["advance"].to_numpy()
        if grade not in self.planned or not days.any():
            raise InputError("tunnels.grade_unmet", grade=grade or "—", fewest=FEWEST_DAYS)
        return days * self.planned[grade] / days.mean(), True

    def arrivals(self, drive: Drive) -> np.ndarray:
        """(trial, limit): when the face reaches each limit of its steps, in days since 1970."""
        working = np.zeros((TRIALS, len(drive.chainage_m)))
        for grade in sorted(set(drive.grades)):
            own, pool = drive.grades == grade, self.pool(drive.face, grade)[0]
            if drive.lengths_m[own].sum() / pool.mean() > LONGEST_DAYS / 2:
                raise InputError("tunnels.too_long", years=LONGEST_DAYS // 730)
            days = days_to_reach(pool, drive.lengths_m[own].cumsum(), self.random)
            working[:, 1:][:, own] = np.diff(days, prepend=0)
        working = working.cumsum(axis=1)
        first = drive.face.last_date + pd.Timedelta(days=1)
        open_days = pd.date_range(first, periods=int(working.max()) + len(self.stops) + 2).difference(
            self.stops
        )
        whole = np.maximum(0, np.ceil(working - 1e-9) - 1).astype(int)
        return open_days.to_numpy("datetime64[D]").astype(int)[whole] + (working - whole).clip(0, 1 - 1e-6)

    def forecast(self, drives: list[Drive]) -> list[Forecast]:
        arrivals = {drive.face.name: self.arrivals(drive) for drive in drives}
        forecasts = []
        for drive in drives:
            times, end_m = arrivals[drive.face.name][:, -1], drive.chainage_m[-1:]
            if drive.meets in arrivals:
                both = np.maximum(arrivals[drive.face.name], arrivals[drive.meets][:, ::-1])
                times, end_m = both.min(axis=1), drive.chainage_m[both.argmin(axis=1)]
            planned = [grade for grade in sorted(set(drive.grades)) if self.pool(drive.face, grade)[1]]
            forecasts.append(
                Forecast(
                    drive,
                    times.astype(int).astype("datetime64[D]"),
                    end_m,
                    arrivals[drive.face.name],
                    planned,
                )
            )
        return forecasts
