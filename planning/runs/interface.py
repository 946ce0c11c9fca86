"""What a study's run function takes and returns."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from ml.messages import Message
from planning.datasets.models import Dataset, newest
from planning.jobs.models import Job


@dataclass
class RunInputs:
    datasets: list[Dataset]
    parameters: dict[str, Any]
    job: Job
    entries: dict[str, Any] = field(default_factory=dict)

    @property
    def files(self) -> Path:
        """What the run writes here is offered for download."""
        return self.job.folder / "files"

    def dataset(self, role: str) -> Dataset | None:
        return newest(self.datasets, role)

    def required(self, role: str) -> Dataset:
        """The dataset of a role that the study declares it needs."""
        dataset = self.dataset(role)
        assert dataset is not None
        return dataset

    def frame(self, role: str) -> pd.DataFrame | None:
        dataset = self.dataset(role)
        return dataset.frame() if dataset else None

    def by_year(self, role: str) -> dict[int, Dataset]:
        dated = {d.year: d for d in self.datasets if d.role == role and d.year is not None}
        return dict(sorted(dated.items()))


@dataclass(frozen=True)
class Outcome:
    tables: dict[str, pd.DataFrame]
    """By the declared names. A GeoDataFrame is mapped."""
    figures: dict[str, Any]
    """`metrics` by model, and whatever else the summary should hold."""
    notices: list[Message] = field(default_factory=list)
    painted: dict[str, pd.DataFrame] = field(default_factory=dict)
    """By table, on its index: more values for the map alone, such as one for each year of a slider."""
