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
