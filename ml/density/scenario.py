"""A planner's areas, painted over the city of the forecast year."""

from dataclasses import replace

import geopandas as gpd
import numpy as np
import pandas as pd
from rasterio.windows import from_bounds, transform

from ml.density.fusion import City, State
from ml.geo.coverage import covered_share
from ml.messages import InputError


def paint_areas(city: City, year: int, areas: gpd.GeoDataFrame) -> City:
    """Each area may set `land_cover`, a class code, and `population`, the persons who will live in it.

    A later area lies over an earlier one.
    """
    grid, codes, state = city.grid, city.landcover.codes, city.state(year)
    classes, inside = grid.join(state.classes).copy(), grid.join(city.inside_share)
    people = None if state.people is None else grid.join(state.people).copy()
    for number, area in areas.iterrows():
        window = from_bounds(*area.geometry.buffer(2 * grid.cell_m).bounds, grid.transform)
        window = window.crop(*grid.shape).round_offsets().round_lengths()
        cells = window.toslices()
        share = covered_share(area.geometry, inside[cells].shape, transform(window, grid.transform))
        if not (share * inside[cells]).any():
            raise InputError("density.change_outside", number=number)
        if pd.notna(area["land_cover"]):
            if area["land_cover"] not in codes:
                raise InputError("density.class_absent", number=number, classes=codes)
            painted = (share >= 0.5) & (classes[cells] >= 0)
            if not painted.any():
                raise InputError("density.change_too_small", number=number, side=round(grid.cell_m))
            classes[cells][painted] = codes.index(area["land_cover"])
        if pd.notna(area["population"]):
            if people is None:
                raise InputError("density.no_population", number=number)
            per_cell = area["population"] * grid.cell_m**2 / area.geometry.area
            people[cells] = (1 - share) * people[cells] + per_cell * np.minimum(share, inside[cells])
    return replace(city, plan=(year, State(grid.cut(classes), None if people is None else grid.cut(people))))
