"""How often the completion band held on Boshulaling: `python -m scripts.backtest_completion DATA`."""

import sys
import tempfile
from pathlib import Path

import pandas as pd

from ml.messages import silent
from ml.tunnels.backtest import backtest, summarise_backtest, try_cut_off
from ml.tunnels.faces import trace_face
from scripts.installation import load_ledger, start_django

AHEAD_M = 300
SLOW_FROM = pd.Timestamp("2024-08-03")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        start_django(Path(scratch))
        days = load_ledger(Path(sys.argv[1], "tunnels/boshulaling/ledger.csv")).days
    face, no_stops = trace_face("", days, 1), pd.DatetimeIndex([])
    print(
        summarise_backtest(backtest(face, days, AHEAD_M, no_stops, most=len(days), seed=0, progress=silent))
    )
    left_m = face.calendar["advance"][face.calendar.index > SLOW_FROM].sum()
    trial = try_cut_off(face, days[days["date"] <= SLOW_FROM], left_m, no_stops, 0)
    assert trial is not None
    taken = {key: (trial[key] - SLOW_FROM).days for key in ("p10", "p50", "p90", "actual")}
    print(f"The slow spell, {left_m:.0f} m, in days: {taken}")


if __name__ == "__main__":
    main()
