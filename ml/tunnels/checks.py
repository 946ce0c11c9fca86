"""What looks wrong in a ledger's rows, for the user to see before it is used."""

import numpy as np
import pandas as pd

from ml.tunnels.faces import trace_face
from ml.tunnels.ledger import SERIES, sum_days

SLACK_M = 0.5


def find_repeats(rows: pd.DataFrame) -> pd.Series:
    """Two shifts can advance alike, but not over the same chainage."""
    return rows.duplicated() & ((rows["end_chainage"] - rows["start_chainage"]).abs() > 0)


def check_ledger(rows: pd.DataFrame, *, in_metres: bool) -> pd.DataFrame:
    """`row`, `date`, `finding` and `metres`, for the typed rows of a ledger."""
    repeated, moved = find_repeats(rows), rows["end_chainage"] - rows["start_chainage"]
    difference = (rows["advance"] - moved.abs()) if in_metres else moved * np.nan
    found = {"repeated": moved.abs()[repeated], "disagrees": difference[difference.abs() > SLACK_M]}
    # Without chainages, equal rows may be two shifts, and so both count.
    found["twin"] = rows["advance"][
        rows.duplicated() & moved.isna() & rows["date"].notna() & (rows["advance"] > 0)
    ]
    own = rows.assign(row=rows.index, advance=rows["advance"].fillna(moved.abs()), **rows[SERIES].fillna(""))
    own = own[~repeated & own["advance"].notna() & own["date"].notna()]
    jumps: list[int] = []
    steps = [pd.Series(dtype=float)]
    for name, face_rows in own.groupby("face") if in_metres else ():
        face = trace_face(name, sum_days(face_rows, [], is_rate=False), moved[face_rows.index].mean())
        jumps += face.jumps
        ends = face.direction * face_rows[["start_chainage", "end_chainage"]]
        # Shifts of one day may be listed in any order.
        placed = face_rows.assign(first=ends.min(axis=1, skipna=False), last=ends.max(axis=1))
        placed = placed.drop(face.jumps).dropna(subset="last").sort_values(["date", "last"], kind="stable")
        steps.append(placed["first"] - placed.groupby("position")["last"].shift())
    step = pd.concat(steps)
    found |= {"jump": moved[jumps] * np.nan, "gap": step[step > SLACK_M], "overlap": -step[step < -SLACK_M]}
    findings = pd.concat(found, names=["finding", "row"]).rename("metres").reset_index()
    return findings.join(rows["date"], on="row").sort_values("row", kind="stable")
