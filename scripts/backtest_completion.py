"""How often the completion band held on a real drive: `python -m scripts.backtest_completion LEDGER.csv`.

From each recorded day after the 60th, it forecasts when the face will be 300 m further on, knowing the
geology ahead but no later advance. The ledger has one face, with dates, grades and rising chainage.
"""

import sys
from pathlib import Path

import django
import numpy as np
import pandas as pd

from ml.tunnels.completion import FEWEST_DAYS, Simulator
from ml.tunnels.drives import plan_drives
from ml.tunnels.faces import trace_face
from ml.tunnels.ledger import sum_days

AHEAD_M, FIRST_CUT = 300, 60


def read_days(path: Path) -> pd.DataFrame:
    import dashboard  # noqa: F401  (It names the settings.)

    django.setup()
    from planning.datasets.reading import read_rows
    from planning.registry import roles

    rows = read_rows(path, roles()["ledger"], chosen={}).frame.dropna(subset="advance")
    return sum_days(rows.assign(row=rows.index, face="", position=""), [], is_rate=False)


def main() -> None:
    days = read_days(Path(sys.argv[1]))
    whole = trace_face("", days, 1)
    reached = whole.start_m + whole.calendar["advance"].cumsum()
    geology = pd.DataFrame(
        {"start_chainage": reached - whole.calendar["advance"], "end_chainage": reached, "face": None}
    ).assign(rock_grade=whole.calendar["grade"])
    trials = []
    for cut in range(FIRST_CUT, len(days)):
        face = trace_face("", days[:cut], 1)
        if (goal_m := face.front_m + AHEAD_M) > whole.front_m:
            break
        ahead = geology[geology["start_chainage"] < goal_m]
        # A user would give a planned rate for a grade not yet met; here it goes at the site's pace.
        met = face.calendar["grade"].value_counts().loc[lambda counts: counts >= FEWEST_DAYS].index
        ahead = ahead.assign(
            end_chainage=ahead["end_chainage"].clip(upper=goal_m),
            rock_grade=ahead["rock_grade"].where(ahead["rock_grade"].isin(met)),
        )
        [forecast] = Simulator([face], {}, pd.DatetimeIndex([]), 0).forecast(plan_drives([face], ahead))
        real = reached.index[reached >= goal_m - 1e-6][0].to_datetime64().astype("datetime64[D]")
        trials.append(np.quantile((forecast.dates - real).astype(int), [0.1, 0.5, 0.9], method="nearest"))
    early, middle, late = np.transpose(trials)
    print(f"{len(trials)} cut-offs: the band held {np.mean((early <= 0) & (late >= 0)):.0%}")
    print(f"median width {np.median(late - early):.0f} days; median P50 error {np.median(middle):+.0f} days")
    print(f"later than P90: {np.mean(late < 0):.0%}, by at most {max(0, -late.min())} days")


if __name__ == "__main__":
    main()
