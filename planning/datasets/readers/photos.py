"""Photos, stored once by digest as upright RGB JPEGs, so that people and models see the same pixels."""

import hashlib
import io
import uuid
import warnings
from collections.abc import Iterator
from itertools import islice
from pathlib import Path, PurePosixPath

import pandas as pd
from PIL import ExifTags, Image, ImageOps

from ml.messages import InputError, Progress, message
from planning.datasets.readers import limits
from planning.datasets.readers.archives import list_members, open_zip

PICTURES = (".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff")
SUFFIXES = (".zip", *PICTURES)
FORMATS = ["JPEG", "PNG", "WEBP", "BMP", "TIFF"]
LONGEST_SIDE = 1024


def photo_path(folder: Path, digest: str) -> Path:
    return folder / "photos" / digest[:2] / f"{digest}.jpg"


def read_photos(
    path: Path, name: str, folder: Path | None, progress: Progress, *, most: int | None = None
) -> tuple[pd.DataFrame, dict[int, str]]:
    """Each photo's `file`, `digest` and EXIF `lon` and `lat`; and by its place in the zip, each other file.

    The photos are stored under `folder`, if there is one.
    """
    photos, unreadable = [], {}
    for number, (file, content) in enumerate(islice(_contents(path, name, progress), most), 1):
        digest = hashlib.sha256(content).hexdigest()
        try:
            photos.append((file, digest, *_store(content, folder and photo_path(folder, digest))))
        except InputError:
            if path.suffix != ".zip":
                raise
            unreadable[number] = file
    if not photos and not most:
        raise InputError("datasets.no_photos")
    frame = pd.DataFrame(photos, columns=["file", "digest", "lon", "lat"])
    return frame.astype({"lon": float, "lat": float}), unreadable


def _contents(path: Path, name: str, progress: Progress) -> Iterator[tuple[str, bytes]]:
    if path.suffix != ".zip":
        limits.check_bytes(path.stat().st_size, limits.PHOTO_BYTES)
        yield name, path.read_bytes()
        return
    with open_zip(path) as archive:
        members = list_members(archive)
        # Zipping a folder adds its name to every path; the photos are the same.
        tops = {member.partition("/")[0] + "/" for member in members}
        prefix = tops.pop() if len(tops) == 1 else ""
        for done, (member, entry) in enumerate(members.items()):
            progress(done / len(members), message("datasets.reading_photos", done=done, count=len(members)))
            usable = (
                PurePosixPath(member).suffix.lower() in PICTURES and entry.file_size <= limits.PHOTO_BYTES
            )
            yield member.removeprefix(prefix), archive.read(entry) if usable else b""


def _store(content: bytes, target: Path | None) -> tuple[float | None, float | None]:
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(content), formats=FORMATS) as image,
        ):
            if image.width * image.height > limits.PHOTO_PIXELS:
                raise InputError("datasets.too_many_pixels", most=limits.PHOTO_PIXELS)
            place = _exif_place(image)
            if target is None or target.exists():
                return place
            image.draft("RGB", (LONGEST_SIDE, LONGEST_SIDE))
            upright = ImageOps.exif_transpose(image).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError("datasets.no_photos") from error
    upright.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    flat = Image.new("RGB", upright.size, "white")
    flat.paste(upright, mask=upright)
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(uuid.uuid4().hex)
    flat.save(draft, "JPEG", quality=92)
    draft.replace(target)
    return place


def _exif_place(image: Image.Image) -> tuple[float | None, float | None]:
    gps, tag = image.getexif().get_ifd(ExifTags.IFD.GPSInfo), ExifTags.GPS
    try:
        lon, lat = (
            sum(float(part) / 60**rank for rank, part in enumerate(gps[key]))
            for key in (tag.GPSLongitude, tag.GPSLatitude)
        )
    except (KeyError, TypeError, ValueError, ZeroDivisionError):
        return None, None
    if not (lon <= 180 and lat <= 90) or lon == lat == 0:
        return None, None
    return -lon if gps.get(tag.GPSLongitudeRef) == "W" else lon, -lat if gps.get(
        tag.GPSLatitudeRef
    ) == "S" else lat
