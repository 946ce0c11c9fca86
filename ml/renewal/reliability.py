"""The checks on the paper's 24 real cases (Table 8), on which nothing is trained or tuned, and on the samples."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ml.renewal.book import PAPER_BOOK, Book
from ml.renewal.rules import FACTORS, read_paper_table
from ml.renewal.works import Works, holding

Chances = dict[str, tuple[np.ndarray, np.ndarray]]
"""By category: the mode of each sample, and its probabilities over the category's modes in sorted order."""


def real_cases(book: Book) -> list[tuple[dict[str, str], Works]]:
    def works(case: dict[str, str]) -> Works:
        own = {key: tuple(case[key].split("/")) for key in FACTORS if key in case}
        return Works(
            own["land_use"],
            section=own["section"],
            depth_layer=own["depth_layer"],
            location=holding(own["location"]),
            book=book,
        )

    return [(case, works(case)) for case in read_paper_table("cases.csv")]


def check_cases(decide: Callable[[Works, str], dict[str, float]], book: Book = PAPER_BOOK) -> dict[str, Any]:
    """How often the real mode is first, in the first two, and ruled out. Ties share their places.

    `leaders` has each case's most probable modes.
    """
    cases, leaders = real_cases(book), []
    counts = {"cases": len(cases), "first": 0.0, "first_two": 0.0, "ruled_out": 0.0}
    for case, works in cases:
        chances = decide(works, case["category"])
        leaders.append(
            [mode for mode, chance in chances.items() if np.isclose(chance, max(chances.values()))]
        )
        if not chances.get(case["actual_mode"]):
            counts["ruled_out"] += 1
            continue
        lead = np.round(np.array(list(chances.values())) - chances[case["actual_mode"]], 9)
        for key, places in (("first", 1), ("first_two", 2)):
            counts[key] += float(np.clip((places - np.sum(lead > 0)) / np.sum(lead == 0), 0, 1))
    return counts | {"leaders": leaders}


def check_samples(chances: Chances) -> dict[str, Any]:
    """Accuracy, Brier score, and the `confusion` as (true mode, chosen mode, samples). Ties are shared."""
    squared, confusion = [], []
    for modes, own in chances.values():
        names = np.unique(modes)
        true, leading = modes[:, None] == names, np.isclose(own, own.max(axis=1, keepdims=True))
        counts = true.T @ (leading / leading.sum(axis=1, keepdims=True))
        confusion += [(str(names[a]), str(names[b]), float(counts[a, b])) for a, b in np.argwhere(counts)]
        squared.append(((own - true) ** 2).sum(axis=1))
    errors = np.concatenate(squared)
    right = sum(count for true_mode, chosen, count in confusion if true_mode == chosen)
    return {"accuracy": right / len(errors), "brier": float(errors.mean()), "confusion": confusion}
