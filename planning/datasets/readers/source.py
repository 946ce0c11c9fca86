import hashlib
from dataclasses import dataclass, field

import geopandas as gpd
import pandas as pd


@dataclass(frozen=True)
class Source:
    """A table or layer as it stands in the file, before any column has a meaning."""

    cells: pd.DataFrame
    """Text or missing, under the file's headers, indexed by the row number that the user sees."""
    decimal_mark: str | None = "."
    """None where the file does not show which it uses."""
    geometry: gpd.GeoSeries | None = None
    skipped: dict[int, str] = field(default_factory=dict)
    """By row, the text of totals, footnotes and repeated headers."""
    merged: pd.DataFrame = field(default_factory=pd.DataFrame)
    """Like `cells`, but only what a cell merged downward says of the rows under its first."""

    @property
    def shape(self) -> str:
        """Equal for files with the same headers and the same declared coordinate system."""
        crs = None if self.geometry is None else self.geometry.crs
        return hashlib.sha256(repr([sorted(self.cells), crs and crs.name]).encode()).hexdigest()

    def spanning(self, header: str) -> pd.Series:
        return self.cells[header].fillna(self.merged[header]) if header in self.merged else self.cells[header]
