"""GDAL's vector side, with every driver removed that could follow a file to another file or a server.

Import pyogrio from here. A VRT renamed to .shp would otherwise be opened as a VRT, whatever driver is
asked for. GeoJSON is read without GDAL, which fetches a linked coordinate system.
"""

import pyogrio
from pyogrio._ogr import _register_drivers

READING = {"ESRI Shapefile", "GPKG", "OSM", "OpenFileGDB", "LIBKML", "DXF"}
WRITING_TILES = {"MBTiles", "MVT", "MEM"}

# Registering again applies OGR_SKIP, whether or not geopandas loaded pyogrio first. As an option rather
# than an environment variable, it leaves rasterio's own copy of GDAL alone.
pyogrio.set_gdal_config_options({"OGR_SKIP": ",".join(set(pyogrio.list_drivers()) - READING - WRITING_TILES)})
_register_drivers()
# Blocks inserted in blocks can unfold into more shapes than any limit could count.
pyogrio.set_gdal_config_options({"DXF_INLINE_BLOCKS": "FALSE", "LIBKML_EXTERNAL_STYLE": "NO"})
if _left := set(pyogrio.list_drivers()) - READING - WRITING_TILES:
    raise ImportError(f"GDAL kept drivers that are unsafe on uploads: {sorted(_left)}")

__all__ = ["READING", "pyogrio"]
