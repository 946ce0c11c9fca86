"""Two runs of a study, place by place."""

import pandas as pd
import shapely

from ml.messages import InputError
from planning.runs.columns import shapes_of, values_of
from planning.runs.declaration import Table
from planning.runs.models import Run


def _keyed(run: Run, table: Table, side: str) -> pd.DataFrame:
    assert table.compared is not None
    shapes = shapes_of(run, table.name)
    keys = [values_of(run, table.name, key) for key in table.compared.identity] or [
        pd.Series(shapely.to_wkb(shapes))
    ]
    rows = pd.DataFrame({side: values_of(run, table.name, table.compared.key)})
    rows[f"{side}_position"] = rows.index.astype("Int64")
    twin = rows.groupby(keys, dropna=False).cumcount()
    return rows.set_index([*keys, twin])[~shapely.is_missing(shapes)]


def compare_places(earlier: Run, later: Run) -> tuple[Table, pd.DataFrame] | None:
    """`earlier` and `later` values, and each one's `_position`, which is missing where a run lacks the place."""
    if earlier.study != later.study or not (earlier.job.done and later.job.done):
        raise InputError("runs.not_comparable")
    for table in later.tables:
        if table.compared and earlier.bounds(table.name) and later.bounds(table.name):
            sides = [_keyed(earlier, table, "earlier"), _keyed(later, table, "later")]
            return table, pd.concat(sides, axis=1).reset_index(drop=True)
    return None
