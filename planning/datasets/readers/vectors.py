"""GeoJSON, GeoPackage, zipped shapefiles and OpenStreetMap extracts."""

import json
import re
import shutil
import tempfile
import warnings
from pathlib import Path, PurePosixPath
from typing import Any

import geopandas as gpd
import pandas as pd
import shapely
from pyogrio.errors import DataLayerError, DataSourceError
from pyproj.exceptions import CRSError

from ml.geo.projection import WGS84
from ml.messages import InputError, some
from planning.datasets.readers import limits
from planning.datasets.readers.archives import list_members, open_zip
from planning.datasets.readers.gdal import READING, pyogrio
from planning.datasets.readers.source import Source
from planning.datasets.readers.tables import as_text
from planning.datasets.readers.text import decode

GEOJSON = (".geojson", ".json")
OSM = (".osm", ".pbf")
SUFFIXES = (*GEOJSON, ".gpkg", ".zip", *OSM)
SHAPEFILE_PARTS = (".shp", ".shx", ".dbf", ".prj", ".cpg")
OSM_LAYERS = {0: "points", 1: "lines", 2: "multipolygons"}


def read_vector(path: Path, *, dimension: int, layer: str = "", most_rows: int | None = None) -> Source:
    """One layer. `dimension` is that of the wanted geometry, and picks the layer of an OSM extract."""
    if path.suffix in GEOJSON:
        frame = _read_geojson(path, most_rows)
    elif path.suffix == ".zip":
        frame = _read_shapefile(path, _pick(list_layers(path), layer), most_rows)
    elif path.suffix in OSM:
        frame = _read_osm(path, layer or OSM_LAYERS[dimension], most_rows)
    else:
        frame = _read_layer(path, layer=_pick(list_layers(path), layer), max_features=most_rows)
    if frame.empty:
        raise InputError("datasets.empty")
    if shapely.get_num_coordinates(frame.geometry.values).sum() > limits.VERTICES:
        raise InputError("datasets.too_many_vertices", most=limits.VERTICES)
    frame.index = pd.RangeIndex(1, len(frame) + 1)
    attributes = pd.DataFrame(frame.drop(columns=frame.geometry.name)).astype(object)
    cells = attributes.map(as_text, na_action="ignore").astype("str").replace("", None)
    return Source(cells.rename(columns=as_text), geometry=frame.geometry)


def list_layers(path: Path) -> list[str]:
    if path.suffix == ".zip":
        with open_zip(path) as archive:
            return [name[:-4] for name in list_members(archive) if name.lower().endswith(".shp")]
    if path.suffix != ".gpkg":
        return []
    try:
        with warnings.catch_warnings(action="ignore"):
            return [name for name, geometry in pyogrio.list_layers(path) if geometry]
    except (DataSourceError, DataLayerError) as error:
        raise InputError("datasets.vector_damaged") from error


def _pick(layers: list[str], layer: str) -> str:
    if not layers:
        raise InputError("datasets.no_layer")
    if layer and layer not in layers:
        raise InputError("datasets.layer_absent", layer=layer, layers=some(layers))
    if not layer and len(layers) > 1:
        raise InputError("datasets.layer_ambiguous", layers=some(layers))
    return layer or layers[0]


def _read_layer(path: Path, *, max_features: int | None, **options: Any) -> gpd.GeoDataFrame:
    limits.check_bytes(path.stat().st_size, limits.LAYER_BYTES)
    try:
        with warnings.catch_warnings(action="ignore"):
            about = pyogrio.read_info(path, layer=options.get("layer"))
            if about["driver"] not in READING:
                raise InputError("datasets.vector_damaged")
            limits.check_table(about["features"], len(about["fields"]))
            frame = pyogrio.read_dataframe(
                path, max_features=max_features or limits.ROWS + 1, force_2d=True, on_invalid="fix", **options
            )
    except (DataSourceError, DataLayerError, CRSError, UnicodeError) as error:
        raise InputError("datasets.vector_damaged") from error
    limits.check_table(*frame.shape)
    if not isinstance(frame, gpd.GeoDataFrame):
        raise InputError("datasets.no_layer")
    return frame


def _read_shapefile(path: Path, layer: str, most_rows: int | None) -> gpd.GeoDataFrame:
    with open_zip(path, most_bytes=limits.LAYER_BYTES) as archive, tempfile.TemporaryDirectory() as scratch:
        shapes = Path(scratch, "layer.shp")
        for name, entry in list_members(archive).items():
            suffix = PurePosixPath(name).suffix.lower()
            if name[:-4].lower() == layer.lower() and suffix in SHAPEFILE_PARTS:
                with archive.open(entry) as packed, shapes.with_suffix(suffix).open("wb") as unpacked:
                    shutil.copyfileobj(packed, unpacked)
        if missing := [part for part in SHAPEFILE_PARTS[:3] if not shapes.with_suffix(part).exists()]:
            raise InputError("datasets.shapefile_incomplete", parts=missing)
        if shapes.with_suffix(".cpg").exists():
            return _read_layer(shapes, max_features=most_rows)
        # Latin-1 hands over the bytes as they are, to be decoded like any other text.
        frame = _read_layer(shapes, max_features=most_rows, encoding="latin1")
    words = [name for name in frame if pd.api.types.is_string_dtype(frame[name].dtype)]
    words = [name for name in words if name != frame.geometry.name]
    texts = [*frame.columns, *(text for name in words for text in frame[name].dropna().unique())]
    raw = [text for text in dict.fromkeys(texts) if not text.isascii() and "\r" not in text]
    proper = dict(zip(raw, decode("\r".join(raw).encode("latin1")).split("\r"), strict=False))
    for name in words:
        frame[name] = frame[name].map(lambda text: proper.get(text, text))
    return frame.rename(columns=proper)


def _read_osm(path: Path, layer: str, most_rows: int | None) -> gpd.GeoDataFrame:
    where = "highway IS NOT NULL" if layer == "lines" else None
    frame = _read_layer(path, layer=layer, where=where, max_features=most_rows)
    tags = frame.pop("other_tags").astype("str")
    return frame.assign(oneway=tags.str.extract('"oneway"=>"([^"]*)"')[0])


def _read_geojson(path: Path, most_rows: int | None) -> gpd.GeoDataFrame:
    limits.check_bytes(path.stat().st_size, limits.TEXT_BYTES)
    try:
        document = json.loads(decode(path.read_bytes()))
        if "coordinates" in document:
            document = {"geometry": document}
        features = document.get("features", [document])[:most_rows]
        properties = [feature.get("properties") or {} for feature in features]
        limits.check_table(len(features), len(set().union(*properties)))
        shapes = [json.dumps(feature["geometry"]) if feature["geometry"] else None for feature in features]
        named = (document.get("crs") or {}).get("properties", {}).get("name", "")
        code = re.search(r"EPSG\D+(\d+)$", named)
        return gpd.GeoDataFrame(
            pd.DataFrame(properties, dtype=object).drop(columns="geometry", errors="ignore"),
            geometry=shapely.from_geojson(shapes, on_invalid="ignore") if shapes else [],
            crs=f"EPSG:{code[1]}" if code else WGS84,
        )
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError, CRSError) as error:
        raise InputError("datasets.vector_damaged") from error
