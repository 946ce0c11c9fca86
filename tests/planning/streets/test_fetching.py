import pytest

from planning.jobs import lifecycle
from planning.streets import providers
from planning.streets.fetching import key_path, start_fetch
from tests.street_view import ROAD, mock_provider
from tests.studies import add_text, finish, refused, run_study, table

KEY = "SECRET-KEY"


@pytest.fixture
def mock(settings, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setattr(providers, "PAUSE_S", 0)
    with mock_provider() as server:
        settings.STREET_VIEW_ADDRESSES = dict.fromkeys(providers.PROVIDERS, server.address)
        yield server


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
