"""What each face has left to dig."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ml.messages import InputError, some
from ml.tunnels.faces import Face
from ml.tunnels.ledger import main_grades

WIDEST_GAP_M = 50
STEPS = 200


@dataclass(frozen=True)
class Drive:
    face: Face
    chainage_m: np.ndarray
    """The limits of short steps, from the face onward."""
    grades: np.ndarray
    """Of each step; empty where unknown."""
    meets: str | None = None
    """The face that comes the other way over the same steps."""

    @property
    def lengths_m(self) -> np.ndarray:
        return np.abs(np.diff(self.chainage_m))


def plan_drives(faces: list[Face], geology: pd.DataFrame) -> list[Drive]:
    """A row of `geology` with no face is any face's. A face with nothing ahead of it gets no drive."""
    named = (
        geology["face"] if faces[0].name or len(faces) > 1 else pd.Series(index=geology.index, dtype="str")
    )
    if len(faces) == 1 and not faces[0].name and geology["face"].nunique() > 1:
        raise InputError("tunnels.face_unknown", faces=some(geology["face"].dropna()), known=["—"])
    if strange := set(named.dropna()).difference(face.name for face in faces):
        raise InputError(
            "tunnels.face_unknown", faces=some(sorted(strange)), known=some(f.name for f in faces)
        )
    ends = geology[["start_chainage", "end_chainage"]]
    stretches = pd.DataFrame({"low": ends.min(axis=1), "high": ends.max(axis=1), "face": named})
    stretches["grade"] = main_grades(geology["rock_grade"])
    stretches = stretches[stretches["high"] > stretches["low"]].sort_values("low")
    drives = []
    for face in faces:
        own = stretches[stretches["face"].isna() | (stretches["face"] == face.name)]
        if own.empty:
            continue
        if np.isnan(face.front_m):
            if len(faces) > 1 and own["face"].isna().any():
                raise InputError("tunnels.geology_needs_face")
            drives.append(_drive(face, own, own["low"].min(), own["high"].max()))
            continue
        end_m, meets = own["high"].max() if face.direction > 0 else own["low"].min(), None
        for other in faces if own["face"].isna().all() else []:
            opposed = other.direction != face.direction
            # Another face's work begins at its front if it comes this way, and at its start if it goes away.
            limit_m = other.front_m if opposed else other.start_m
            ahead = (other.start_m - face.start_m) * face.direction > 0
            if ahead and (end_m - limit_m) * face.direction >= -WIDEST_GAP_M:
                end_m, meets = limit_m, other.name if opposed else None
        if (end_m - face.front_m) * face.direction > 0:
            drives.append(_drive(face, own, face.front_m, end_m, meets))
    if not drives:
        fronts = some(f"{face.front_m:.1f}" for face in faces)
        raise InputError("tunnels.geology_behind", chainages=fronts)
    return drives


def _drive(
    face: Face, stretches: pd.DataFrame, start_m: float, end_m: float, meets: str | None = None
) -> Drive:
    low, high = sorted((start_m, end_m))
    own = stretches[(stretches["high"] > low) & (stretches["low"] < high)]
    reached, next_start = np.append(low, own["high"]), np.append(own["low"], high)
    if (overlap := (next_start - reached)[1:-1] < -0.5).any():
        raise InputError("tunnels.geology_overlaps", row=own.index[1 + overlap.argmax()])
    if (gap := next_start - reached > WIDEST_GAP_M).any() or own.empty:
        raise InputError("tunnels.geology_gap", start=reached[gap.argmax()], end=next_start[gap.argmax()])
    limits = np.union1d(np.linspace(low, high, STEPS + 1), own["high"].clip(low, high))
    grades = own["grade"].to_numpy()[
        np.searchsorted(own["high"], (limits[1:] + limits[:-1]) / 2).clip(max=len(own) - 1)
    ]
    step = 1 if end_m > start_m else -1
    return Drive(face, limits[::step], grades[::step], meets)
