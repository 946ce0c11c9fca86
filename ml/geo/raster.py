from dataclasses import dataclass

import numpy as np
from affine import Affine
from pyproj import CRS


@dataclass(frozen=True)
class Raster:
    """One band, as float32 with NaN for nodata."""

    values: np.ndarray
    transform: Affine
    crs: CRS
