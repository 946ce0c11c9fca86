"""The street-view services. Written from their published descriptions; no live service was tried."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NoReturn
from urllib.parse import urlsplit

import numpy as np
import requests

from ml.geo.china import shift, unshift
from ml.messages import InputError

TRIES, PAUSE_S, TIMEOUT_S, MOST_BYTES = 4, 1.0, 30, 30 * 2**20
REACH_M, METRES_A_DEGREE = 50, 111_320


class Busy(Exception):
    """The service may answer if asked again."""


@dataclass(frozen=True)
class Shot:
    """A photo that can be asked for, with its place in WGS84."""

    lon: float
    lat: float
    heading: float | None
    credit: str
    source: str = ""


class Service:
    """One provider's address and key, with its rate limit. The key never leaves in an exception."""

    def __init__(self, name: str, address: str, key: str, per_second: float) -> None:
        self.name, self.address, self.key, self.gap_s = name, address, key, 1 / per_second
        self.session, self.ready_at = requests.Session(), 0.0

    def ask(self, url: str, judge: Callable[[Any], Any], **options: Any) -> Any:
        """What `judge` makes of the reply, which is an image's bytes or else its JSON."""
        for attempt in range(TRIES):
            time.sleep(max(0, self.ready_at - time.monotonic()))
            self.ready_at = time.monotonic() + self.gap_s
            try:
                return judge(self._get(url, **options))
            except Busy:
                self.ready_at += PAUSE_S * 2**attempt
        raise InputError("streets.unreachable", provider=self.name) from None

    def _get(self, url: str, **options: Any) -> Any:
        with _as_busy(), self.session.get(url, timeout=TIMEOUT_S, stream=True, **options) as reply:
            content = b""
            for chunk in reply.iter_content(2**20):
                if len(content := content + chunk) > MOST_BYTES:
                    raise Busy
            # Errors come as JSON under any HTTP status, so only the body tells.
            return content if content.startswith((b"\xff\xd8", b"\x89PNG")) else dict(json.loads(content))

    def refuse(
        self, status: Any, *, key: tuple[int, ...], quota: tuple[int, ...], busy: tuple[int, ...]
    ) -> NoReturn:
        code = int(status) if str(status).isdigit() else None
        if code is None or code in busy:
            raise Busy
        if code in key:
            raise InputError("streets.bad_key", provider=self.name, status=code)
        if code in quota:
            raise InputError("streets.quota_spent", provider=self.name, status=code)
        raise InputError("streets.provider_refused", provider=self.name, status=code)


@contextmanager
def _as_busy() -> Iterator[None]:
    try:
        yield
    except (requests.RequestException, ValueError, TypeError):
        raise Busy from None  # Their text holds the address, and so the key.


def _field(reply: Any, *keys: str) -> Any:
    for key in keys:
        reply = reply.get(key) if isinstance(reply, dict) else None
    return reply


class Baidu(Service):
    LOOK_UPS = 0

    def find(self, lon: float, lat: float, headings: list[float]) -> list[Shot]:
        return [Shot(lon, lat, heading, "© Baidu") for heading in headings]

    def photo(self, shot: Shot) -> bytes | None:
        def judge(reply: Any) -> bytes | None:
            if isinstance(reply, bytes):
                return reply
            if str(reply.get("status")) == "402":
                return None
            self.refuse(reply.get("status"), key=(508, 509), quota=(), busy=(401, 601))

        view = {"width": 1024, "height": 512, "fov": 90, "heading": f"{shot.heading:.0f}"}
        place = {"location": f"{shot.lon:.7f},{shot.lat:.7f}", "coordtype": "wgs84ll"}
        return self.ask(f"{self.address}/panorama/v2", judge, params={"ak": self.key, **place, **view})


class Tencent(Service):
    LOOK_UPS = 1

    def judge(self, reply: Any) -> Any:
        if isinstance(reply, bytes) or str(reply.get("status")) == "0":
            return reply
        if str(reply.get("status")) == "347":
            return None
        self.refuse(reply.get("status"), key=(110, 111, 112, 113, 190, 311), quota=(121,), busy=(120,))

    def find(self, lon: float, lat: float, headings: list[float]) -> list[Shot]:
        query = {"key": self.key, "location": "{1:.7f},{0:.7f}".format(*shift(lon, lat)), "radius": REACH_M}
        panorama = _field(
            self.ask(f"{self.address}/ws/streetview/v1/getpano", self.judge, params=query), "detail"
        )
        if not _field(panorama, "id"):
            return []
        if place := _field(panorama, "location"):
            lon, lat = unshift(np.array([[place["lng"], place["lat"]]], float), "gcj02")[0].tolist()
        return [Shot(lon, lat, heading, "© Tencent", str(panorama["id"])) for heading in headings]

    def photo(self, shot: Shot) -> bytes | None:
        query = {
            "key": self.key,
            "pano": shot.source,
            "size": "960x640",
            "heading": f"{shot.heading:.0f}",
            "pitch": 0,
        }
        reply = self.ask(f"{self.address}/ws/streetview/v1/image", self.judge, params=query)
        return reply if isinstance(reply, bytes) else None


class Mapillary(Service):
    """Photos come as they were shot. Those nearest the point are taken, and count as taken at it."""

    LOOK_UPS = 1

    def graph(self, path: str, **query: Any) -> Any:
        def judge(reply: Any) -> Any:
            if not (error := _field(reply, "error")):
                return reply
            if (_field(error, "code"), _field(error, "error_subcode")) == (100, 33):
                return None
            self.refuse(_field(error, "code"), key=(190,), quota=(4,), busy=(1, 2))

        return self.ask(
            f"{self.address}/{path}", judge, params=query, headers={"Authorization": f"OAuth {self.key}"}
        )

    def find(self, lon: float, lat: float, headings: list[float]) -> list[Shot]:
        here, reach = np.array([lon, lat]), REACH_M / METRES_A_DEGREE / np.array([np.cos(np.radians(lat)), 1])
        box = ",".join(f"{degrees:.6f}" for degrees in (*(here - reach), *(here + reach)))
        found = self.graph("images", bbox=box, is_pano="false", fields="id,geometry,compass_angle,creator")
        images = sorted(
            _field(found, "data") or [],
            key=lambda own: np.hypot(*(own["geometry"]["coordinates"] - here) / reach),
        )
        credit = "{}, CC BY-SA, https://www.mapillary.com/app/?pKey={}"
        return [
            Shot(
                lon,
                lat,
                own.get("compass_angle"),
                credit.format(_field(own, "creator", "username") or "Mapillary", own["id"]),
                str(int(own["id"])),
            )
            for own in images[: len(headings)]
        ]

    def photo(self, shot: Shot) -> bytes | None:
        # Thumbnail addresses expire, so each is asked for just before its use. They need no key.
        url = _field(self.graph(shot.source, fields="thumb_1024_url"), "thumb_1024_url")
        if not url or urlsplit(url).scheme != urlsplit(self.address).scheme:
            return None
        return self.ask(url, lambda reply: reply if isinstance(reply, bytes) else None)


PROVIDERS: dict[str, type[Baidu | Tencent | Mapillary]] = {
    "Baidu": Baidu,
    "Tencent": Tencent,
    "Mapillary": Mapillary,
}


def count_requests(provider: str, points: int, views: int) -> int:
    """At most; points with no image take fewer."""
    return points * (PROVIDERS[provider].LOOK_UPS + views * (2 if provider == "Mapillary" else 1))
