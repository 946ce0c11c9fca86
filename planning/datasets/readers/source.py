from dataclasses import dataclass, field

import geopandas as gpd
import pandas as pd

from ml.messages import Message


@dataclass(frozen=True)
class Source:
    """A table or layer as it stands in the file, before any column has a meaning."""

    cells: pd.DataFrame
    """Text or missing, under the file's headers, indexed by the row number that the user sees."""
    decimal_mark: str | None = "."
    """None where the file does not show which it uses."""
    geometry: gpd.GeoSeries | None = None
    notices: list[Message] = field(default_factory=list)
    merged: pd.DataFrame = field(default_factory=pd.DataFrame)
    """Like `cells`, but only what a cell merged downward says of the rows under its first."""

    def spanning(self, header: str) -> pd.Series:
        return self.cells[header].fillna(self.merged[header]) if header in self.merged else self.cells[header]
