"""Against a loopback mock that answers as the providers' pages say."""

import io
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest
from PIL import Image

from planning.jobs import lifecycle
from planning.streets import providers
from planning.streets.fetching import key_path, start_fetch
from tests.studies import add_text, finish, refused, run_study, table

KEY = "SECRET-KEY"
ROAD = '{"type": "LineString", "coordinates": [[116.3900, 39.9], [116.3935, 39.9]]}'  # 300 m, eastward


class Provider(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        query, server = dict(parse_qsl(address.query)), self.server
        server.asked.append({"path": address.path, "token": self.headers["Authorization"], **query})
        reply = server.faults.get(len(server.asked)) or self.answer(address.path, query)
        if reply is None:
            Image.new("RGB", (32, 16), (len(server.asked), 9, 9)).save(picture := io.BytesIO(), "PNG")
        self.send_response(200)
        self.end_headers()
        self.wfile.write(picture.getvalue() if reply is None else json.dumps(reply).encode())

    def answer(self, path, query):
        if path.endswith("getpano"):
            lat, lng = map(float, query["location"].split(","))
            return {"status": 0, "detail": {"id": query["location"], "location": {"lat": lat, "lng": lng}}}
        if path == "/images":
            corner = list(map(float, query["bbox"].split(",")[:2]))
            image = {"id": len(self.server.asked), "geometry": {"coordinates": corner}, "compass_angle": 12}
            return {"data": [image | {"creator": {"username": "walker"}}]}
        if "fields" in query:
            return {"thumb_1024_url": f"http://127.0.0.1:{self.server.server_port}/thumb"}

    def log_message(self, *arguments):
        pass


@pytest.fixture
def mock(settings, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setattr(providers, "PAUSE_S", 0)
    with HTTPServer(("127.0.0.1", 0), Provider) as server:
        server.asked, server.faults = [], {}
        settings.STREET_VIEW_ADDRESSES = dict.fromkeys(
            providers.PROVIDERS, f"http://127.0.0.1:{server.server_port}"
        )
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def samples(project):
    add_text(project, "roads", ROAD, suffix=".geojson")
    return run_study(project, "streets")


def fetch(samples, provider):
    job = lifecycle.claim(start_fetch(samples, KEY, provider=provider, views=2, per_second=100).job_id)
    finish(job)
    return job


def located(project):
    return project.datasets.filter(role="locations").first().frame()


@pytest.mark.parametrize("provider", ["Baidu", "Tencent"])
def test_photos_land_on_their_sample_points_with_credit_and_no_key_is_left(project, samples, mock, provider):
    assert fetch(samples, provider).result == {"photos": 6, "points_without": 0}
    assert len(mock.asked) == providers.count_requests(provider, 3, 2)
    places, points = located(project), table(samples, "samples")
    assert places.geometry.x[::2].tolist() == pytest.approx(points["lon"].tolist(), abs=1e-6)
    assert places["heading"].tolist() == [90, 270] * 3
    assert set(places["credit"]) == {f"© {provider}"}
    assert not any(KEY.encode() in path.read_bytes() for path in project.folder.rglob("*") if path.is_file())


def test_each_provider_gets_its_own_datum_and_order(samples, mock):
    fetch(samples, "Baidu"), fetch(samples, "Tencent")
    baidu, tencent = mock.asked[0], mock.asked[6]
    lon, lat = map(float, baidu["location"].split(","))
    assert (baidu["coordtype"], lat) == ("wgs84ll", pytest.approx(39.9))
    # In central Beijing GCJ-02 lies about 0.0014° north and 0.0062° east of WGS84.
    assert list(map(float, tencent["location"].split(","))) == pytest.approx(
        [lat + 0.0014, lon + 0.0062], abs=1e-4
    )


def test_mapillary_credits_each_photographer_and_keeps_the_token_from_the_image_host(project, samples, mock):
    fetch(samples, "Mapillary")
    assert located(project)["credit"].str.startswith("walker, CC BY-SA").all()
    assert {asked["token"] for asked in mock.asked if asked["path"] == "/thumb"} == {None}
    assert mock.asked[0]["token"] == f"OAuth {KEY}"


def test_a_spent_quota_resumes_without_paying_twice(project, samples, mock):
    mock.faults = {1: {"status": 347}, 2: {"status": 120}, 5: {"status": 121}}
    with refused("quota", "Tencent"):
        fetch(samples, "Tencent")
    assert key_path(project).stat().st_mode & 0o077 == 0
    job = project.jobs.get(kind="fetch_photos")
    lifecycle.retry(job)
    finish(job := lifecycle.claim(job.pk))
    assert job.result == {"photos": 4, "points_without": 1}
    assert len(mock.asked) == 3 + 4 + 2  # Three look-ups, four photos, and the two refusals.


@pytest.mark.parametrize(
    ("provider", "reply", "phrase"),
    [
        ("Baidu", {"status": "508", "message": KEY}, "refused the key"),
        ("Baidu", {"status": 402}, "no image"),
        ("Baidu", {"status": 302}, "status 302"),
        ("Baidu", ["not", "an", "object"], "cannot be reached"),
        ("Tencent", {"status": 190}, "refused the key"),
        ("Mapillary", {"error": {"code": 190}}, "refused the key"),
        ("Mapillary", {"error": {"code": 4}}, "quota"),
        ("Mapillary", {"data": []}, "no image"),
    ],
)
def test_failures_are_told_apart_and_never_show_the_key(
    project, samples, mock, caplog, provider, reply, phrase
):
    mock.faults = dict.fromkeys(range(1, 20), reply)
    with refused(phrase):
        fetch(samples, provider)
    assert KEY not in caplog.text + str(list(project.jobs.values()))


def test_the_rate_limit_spaces_requests(mock, settings, monkeypatch):
    pauses = []
    monkeypatch.setattr(
        providers, "time", type("Clock", (), {"monotonic": lambda: 7.0, "sleep": pauses.append})
    )
    service = providers.Baidu("Baidu", settings.STREET_VIEW_ADDRESSES["Baidu"], KEY, per_second=4)
    for shot in service.find(116.39, 39.9, [0, 90, 180]):
        service.photo(shot)
    assert pauses == [0, 0.25, 0.25]
