"""Ratings and labels from the site, as a run takes them."""

from typing import Any

import pandas as pd

from ml.streets.ratings import FACADE_INDICATORS, INDICATORS, STREET_INDICATORS, combine_ratings
from ml.streets.triage import BUILDING, STREET
from planning.projects.models import Project

SCALE = (1, 5)
ASKED = {STREET: STREET_INDICATORS, BUILDING: FACADE_INDICATORS}


def snapshot(project: Project) -> dict[str, Any]:
    return {
        "ratings": list(project.ratings.order_by("pk").values("digest", "rater", "values", "drawn")),
        "labels": dict(project.labels.values_list("digest", "kind")),
    }


def tabulate_votes(entries: dict[str, Any]) -> pd.DataFrame:
    """A row for each rating, but none that was given under a kind which has since been corrected."""
    labels = entries["labels"]
    votes = [
        {**own, **own["values"], "file": own["digest"]}
        for own in entries["ratings"]
        if set(own["values"])
        <= set(ASKED.get(labels[own["digest"]], ()) if own["digest"] in labels else INDICATORS)
    ]
    columns = ["file", "digest", "rater", "kind", "drawn", *INDICATORS]
    return pd.DataFrame(votes, columns=columns).astype(dict.fromkeys([*INDICATORS, "rater"], float))


def combine_entries(entries: dict[str, Any]) -> pd.DataFrame:
    """By digest: the indicators from 0 to 1, the `kind`, and whether the photo tests `fair`ly."""
    votes, labels = tabulate_votes(entries), pd.Series(entries["labels"], dtype=object)
    rated = combine_ratings(votes, *SCALE)
    rated = rated.reindex(rated.index.union(labels.index))
    fair = rated.index.isin(votes.loc[votes["drawn"].astype(bool), "digest"])
    return rated.assign(kind=labels.reindex(rated.index).fillna(rated["kind"]), fair=fair)
