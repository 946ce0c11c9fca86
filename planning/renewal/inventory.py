"""The list of works: the file's, with what planners have entered, each under a key that outlives uploads."""

from collections import defaultdict

import geopandas as gpd
import numpy as np
import pandas as pd
from pyproj import Geod
from shapely.geometry import shape

from ml.geo.projection import WGS84
from ml.messages import InputError, Message, message, some
from planning.datasets.models import blank_fields
from planning.runs.interface import RunInputs

SAME_PLACE_M = 25
LONGEST_NAME = 150


def assign_keys(table: gpd.GeoDataFrame, digest: str, known: set[str]) -> pd.Series:
    """By ID, else by name and place, else by the row of this very file.

    A works that has moved a little keeps the key that it is `known` under.
    """
    centre = table.geometry.representative_point()
    names = table["name"].fillna("").str[:LONGEST_NAME]
    places = (centre.x.map("{:.6f}".format) + "," + centre.y.map("{:.6f}".format)).where(centre.notna(), "")
    by_id = table["id"].notna() & ~table["id"].str[:LONGEST_NAME].duplicated(keep=False)
    keys = ("id:" + table["id"].str[:LONGEST_NAME]).where(by_id, "name:" + names + "@" + places)
    unclear = keys.duplicated(keep=False) | (keys == "name:@")
    keys = keys.mask(unclear, pd.Series([f"row:{row}@{digest[:12]}" for row in table.index], table.index))

    lost = defaultdict(list)
    for key in sorted(known - set(keys)):
        name, _, place = key.rpartition("@")
        if name.startswith("name:") and place:
            lon, lat = map(float, place.split(","))
            lost[name].append((key, lon, lat))
    for row in keys.index[~by_id & ~unclear & centre.notna() & ~keys.isin(known)] if lost else ():
        if near := lost.get(f"name:{names[row]}"):
            metres = [Geod(ellps="WGS84").inv(centre[row].x, centre[row].y, *own[1:])[2] for own in near]
            if min(metres) <= SAME_PLACE_M:
                keys[row] = near.pop(int(np.argmin(metres)))[0]
    return keys


def gather_inventory(inputs: RunInputs) -> tuple[gpd.GeoDataFrame, list[Message]]:
    """The fields of the role, `key`, and `row` in the file. `geometry` is missing where there is no place."""
    entries, parts = inputs.entries["works"], []
    known = {entry["key"] for entry in (*entries, *inputs.entries["adopted"])}
    if dataset := inputs.dataset("works"):
        listed = dataset.frame()
        listed = gpd.GeoDataFrame(listed, geometry=listed.get("geometry", [None] * len(listed)), crs=WGS84)
        parts.append(listed.assign(row=listed.index, key=assign_keys(listed, dataset.digest, known)))
    if added := [entry for entry in entries if entry["geometry"]]:
        shapes = [shape(entry["geometry"]) for entry in added]
        drawn = gpd.GeoDataFrame(
            {"key": [entry["key"] for entry in added], "row": np.nan}, geometry=shapes, crs=WGS84
        )
        parts.append(blank_fields(drawn, "works"))
    if not parts:
        raise InputError("renewal.no_works")
    table = pd.concat(parts, ignore_index=True)
    typed = pd.DataFrame([entry["values"] for entry in entries], [entry["key"] for entry in entries])
    overruled = pd.Series(False, table.index)
    for field in typed:
        given = table["key"].map(typed[field])
        overruled |= given.notna() & table[field].notna() & (given != table[field].astype(object).fillna(""))
        table[field] = table[field].astype(object).mask(given.notna(), given).astype(table[field].dtype)
    notices = [message("renewal.overruled", count=overruled.sum())] if overruled.any() else []
    if orphans := sorted(known - set(table["key"])):
        notices.append(
            message("renewal.orphans", count=len(orphans), names=some(k.partition(":")[2] for k in orphans))
        )
    return table.assign(hold=table["hold"].replace("", None)), notices
