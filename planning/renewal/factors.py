"""Gathers each works' factors from its own row and from the map. A typed value wins over a derived one."""

import geopandas as gpd
import pandas as pd

from ml.geo.projection import local_crs
from ml.geo.roads import road_kinds
from ml.messages import Message, message, some
from ml.renewal.rules import FACTORS
from ml.renewal.surroundings import ROAD, location_strengths, zone_of
from ml.renewal.vocabulary import location_cases, main_land_uses
from ml.renewal.works import Works
from planning.datasets.importing import blaming
from planning.datasets.models import Dataset
from planning.runs.interface import RunInputs


def gather_works(table: pd.DataFrame, inputs: RunInputs) -> tuple[dict[int, Works], list[Message]]:
    """By row in the file."""
    notices: list[Message] = []
    land_use = _read_land_uses(inputs.required("works"), table["land_use"], notices)
    strengths = pd.DataFrame()
    if isinstance(table, gpd.GeoDataFrame):
        places = table.geometry.dropna()
        places = places.to_crs(local_crs(places))
        if zoning := inputs.dataset("land_use"):
            zones = zoning.frame().to_crs(places.crs)
            zones["land_use"] = _read_land_uses(zoning, zones["code"], notices)
            derived = zone_of(places, zones.dropna(subset="land_use")).reindex(table.index)
            land_use = land_use.where(table["land_use"].notna(), derived)
        strengths = _read_surroundings(places, inputs, notices)
    elif inputs.dataset("pois") or inputs.dataset("land_use"):
        notices.append(message("renewal.no_places"))

    def classes(text: object) -> tuple[str, ...]:
        return tuple(text.split("/")) if isinstance(text, str) else ()

    nearby = strengths.to_dict("index")
    works = {}
    for row, own in table.to_dict("index").items():
        typed = classes(own["location"])
        works[row] = Works(
            classes(land_use[row]),
            *(own[key] for key in ("height_m", "width_m", "area_m2", "depth_m")),
            level_entry=own["level_entry"] is True,  # type: ignore[misc]
            section=classes(own["section"]),
            depth_layer=classes(own["depth_layer"]),
            location={case: float(case in typed) for case in FACTORS["location"]}
            if typed
            else nearby.get(row, {}),
        )
    if count := sum(not own.land_use for own in works.values()):
        notices.append(message("renewal.land_use_unknown", count=count))
    if count := sum(not own.location for own in works.values()):
        notices.append(message("renewal.location_unknown", count=count))
    return works, notices


def _read_land_uses(dataset: Dataset, codes: pd.Series, notices: list[Message]) -> pd.Series:
    with blaming(dataset):
        classes = main_land_uses(codes)
    if len(unmapped := codes[classes.isna()].dropna()):
        problem = message("renewal.land_uses_unmapped", values=some(unmapped, 20))
        notices.append(dataset.about(problem))
    return classes


def _read_surroundings(places: gpd.GeoSeries, inputs: RunInputs, notices: list[Message]) -> pd.DataFrame:
    pois, roads = inputs.frame("pois"), inputs.frame("roads")
    if roads is not None:
        roads = roads.geometry[road_kinds(roads["road_class"]) != "not_a_road"].to_crs(places.crs)
    if pois is not None:
        mapping = inputs.frame("poi_map")
        given = {} if mapping is None else dict(mapping.dropna(subset="category").fillna("").to_numpy())
        pois = pois.to_crs(places.crs).assign(location=location_cases(pois["category"], given))
        if len(unmapped := pois.loc[pois["location"].isna(), "category"].dropna()):
            names = some(unmapped.value_counts().index, 20)
            notices.append(message("renewal.pois_unmapped", count=len(unmapped), categories=names))
    strengths = location_strengths(places, pois, roads)
    if strengths.empty:
        return strengths
    if unknown := [case for case in FACTORS["location"] if case not in strengths]:
        notices.append(message("renewal.cases_unknown", cases=unknown))
    if ROAD in strengths and (count := (strengths[ROAD] == 0).sum()):
        notices.append(message("renewal.no_road", count=count))
    return strengths
