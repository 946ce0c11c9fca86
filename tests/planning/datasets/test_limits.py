"""Each stated limit, at its real size, in a process whose memory and processor time are capped."""

import io
import json
import struct
import subprocess
import sys
import zlib
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import rasterio
from affine import Affine
from PIL import Image

from planning.datasets.readers import limits
from tests.needs import ROOT

CAPPED = """
import json, resource, sys
from pathlib import Path
import django, psutil
django.setup()
from ml.messages import InputError, silent
from planning.datasets.choices import Choices
from planning.datasets.readers import photos, rasters
from planning.datasets.reading import open_source
from planning.datasets.services import store_draft
from planning.registry import roles

room = psutil.Process().memory_info().vms + 2**30
resource.setrlimit(resource.RLIMIT_AS, (room, room))
resource.setrlimit(resource.RLIMIT_CPU, (120, 120))
READERS = {
    "upload": lambda path: store_draft(None, roles()["photos"], path.open("rb"), path.name),
    "photos": lambda path: photos.read_photos(path, path.name, path.parent, silent),
    "raster": lambda path: rasters.read_window(path, "", (110, 20, 119, 29)),
    "works": lambda path: open_source(path, roles()["works"], Choices()),
}
codes = {}
for path in Path(sys.argv[1]).iterdir():
    try:
        READERS[path.name.partition("-")[0]](path)
    except InputError as error:
        codes[path.name] = error.message["code"].removeprefix("datasets.")
print(json.dumps(codes))
"""


def sparse(path, size):
    with path.open("wb") as file:
        file.truncate(size)


def claiming(path, size, count):
    """A zip whose members each claim to unpack to `size`."""
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for at in range(count):
            archive.writestr(f"{at}.shp", "x")
            archive.getinfo(f"{at}.shp").file_size = size


def test_past_each_limit_the_refusal_is_clear_and_cheap(tmp_path):
    sparse(tmp_path / "upload-bytes.zip", limits.UPLOAD_BYTES + 1)
    sparse(tmp_path / "works-bytes.csv", limits.TEXT_BYTES + 1)
    sparse(tmp_path / "works-bytes.gpkg", limits.LAYER_BYTES + 1)
    claiming(tmp_path / "photos-unpacked.zip", limits.GB, 41)
    claiming(tmp_path / "works-unpacked.zip", limits.GB, 3)
    claiming(tmp_path / "works-unpacked.xlsx", limits.GB, 3)
    count = limits.MEMBERS + 1
    (tmp_path / "photos-members.zip").write_bytes(
        struct.pack("<4sQ2H2L4Q", b"PK\x06\x06", 44, 45, 45, 0, 0, count, count, 0, 0)
        + struct.pack("<4sLQL", b"PK\x06\x07", 0, 0, 1)
        + struct.pack("<4s4H2LH", b"PK\x05\x06", 0, 0, 0xFFFF, 0xFFFF, 0, 0, 0)
    )
    (tmp_path / "works-rows.csv").write_text("id\n" + "1\n" * (limits.ROWS + 1))
    (tmp_path / "works-columns.csv").write_text("id,name\n" + "1," * 20_000_000)
    (book := openpyxl.Workbook()).active["A1"] = "id"
    book.active["XFD1048576"] = 1
    book.save(tmp_path / "works-corner.xlsx")
    (tmp_path / "works-vertices.geojson").write_bytes(b'{"coordinates":[' + b"[0,0]," * (limits.VERTICES + 9))
    Image.new("L", (1, 1)).save(picture := io.BytesIO(), "PNG")
    header = b"IHDR" + struct.pack(">2L", 10_000, 9000) + picture.getvalue()[24:29]
    (tmp_path / "photos-pixels.png").write_bytes(
        picture.getvalue()[:12] + header + struct.pack(">L", zlib.crc32(header)) + picture.getvalue()[33:]
    )
    huge = {"width": 90_000, "height": 90_000, "transform": Affine(1e-4, 0, 110, 0, -1e-4, 29), "crs": 4326}
    rasterio.open(
        tmp_path / "raster-pixels.tif", "w", count=1, dtype="uint8", tiled=True, sparse_ok=True, **huge
    ).close()

    done = subprocess.run([sys.executable, "-c", CAPPED, tmp_path], capture_output=True, text=True, cwd=ROOT)
    expected = {"members": "too_many_members", "vertices": "too_many_vertices", "pixels": "too_many_pixels"}
    expected |= dict.fromkeys(["bytes", "unpacked"], "too_many_bytes")
    names = [path for path in tmp_path.iterdir() if path.is_file()]
    for path in names:
        path.unlink()
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == {
        path.name: expected.get(path.stem.partition("-")[2], "table_too_large") for path in names
    }
