"""Every address that belongs to a project, tried as everyone."""

import pytest
from django.contrib.auth.models import User
from django.urls import get_resolver, resolve

from dashboard.first_visit import setup_token
from planning.projects.models import Project

OPEN_TO_ALL = {"projects", "setup", "login", "logout", "password", "tokens", "set_language", "new_project"}
ORDER = ["viewer", "planner", "admin"]


@pytest.fixture
def addresses(db, run):
    """(method, address, body, the lowest member who may)."""
    p, r, job = run.project.pk, run.pk, run.job.pk
    roads = run.project.datasets.get(role="roads")
    digest = run.project.datasets.get(role="photos").frame()["digest"][0]
    scenario = f"/projects/{p}/density/scenarios/{run.project.scenarios.create(name='Plan').pk}/"
    renewal = [f"/projects/{p}/renewal/{tail}/" for tail in ("portfolio", "rules", f"works/{r}/0")]
    reads = [
        *(*renewal, f"/projects/{p}/renewal/reliability/", f"/projects/{p}/tunnels/what-if/"),
        *(f"/projects/{p}/density/scenarios/", scenario),
        *(
            f"/projects/{p}/{tail}"
            for tail in ("", "data/", "data/templates/works/", "studies/streets/", f"photos/{digest}.jpg")
        ),
        *(f"/datasets/{roads.pk}/{tail}" for tail in ("", "original/", "tiles/4/9/4.pbf")),
        *(f"/runs/{r}/{tail}" for tail in ("", "works/", "works/0/", "works/tiles/4/9/4.pbf")),
        *(f"/api/runs/{r}/{tail}" for tail in ("", "tables/works/", "tables/works.csv")),
        *(f"/jobs/{job}/", f"/api/jobs/{job}/", f"/api/projects/{p}/", f"/api/datasets/{roads.pk}/"),
    ]
    steering = [f"{api}/jobs/{{}}/{action}/" for api in ("", "/api") for action in ("cancel", "retry")]
    return [
        *(("get", address, {}, "viewer") for address in reads),
        *(("post", address.format(job), {}, "planner") for address in steering),
        *(("post", address.format(roads.job_id), {}, "admin") for address in steering),
        ("post", f"/projects/{p}/studies/renewal/", {"seed": 0}, "planner"),
        ("post", "/api/runs/", {"project": p, "study": "renewal"}, "planner"),
        ("get", f"/projects/{p}/streets/surveys/", {}, "viewer"),
        *(
            ("get", f"/projects/{p}/streets/{tail}/", {}, "planner")
            for tail in ("kinds", "rate", "rate/progress")
        ),
        ("post", f"/projects/{p}/streets/kinds/", {}, "planner"),
        ("post", f"/projects/{p}/streets/rate/save/", {}, "planner"),
        ("post", f"/projects/{p}/streets/fetch/", {}, "admin"),
        *(("post", address, {}, "planner") for address in (f"/projects/{p}/density/scenarios/", scenario)),
        *(("post", address, {}, "planner") for address in (*renewal, f"/projects/{p}/renewal/add/")),
        ("get", f"/projects/{p}/members/", {}, "admin"),
        ("patch", f"/api/projects/{p}/", {}, "admin"),
        ("post", f"/projects/{p}/data/", {}, "admin"),
        ("post", f"/datasets/{roads.pk}/", {}, "admin"),
        ("post", f"/datasets/{roads.pk}/withdraw/", {}, "admin"),
    ]


def status(client, method, address, body):
    options = {"content_type": "application/json"} if method == "patch" else {}
    return getattr(client, method)(address, body, **options).status_code


def test_the_list_covers_every_page(addresses):
    named = {name for name in get_resolver().reverse_dict if isinstance(name, str)}
    assert named - OPEN_TO_ALL <= {resolve(address).url_name for _, address, _, _ in addresses}


def test_nobody_signed_out_gets_anything(client, addresses):
    for method, address, body, _ in addresses:
        response = getattr(client, method)(address, body)
        assert response.status_code == 401 or response.url.startswith("/login/"), address


def test_to_a_stranger_the_project_does_not_exist(sign_in, addresses):
    client = sign_in("stranger")
    assert {status(client, *request[:3]) for request in addresses} == {404}
    for kind in ("projects", "datasets", "runs", "jobs"):
        assert client.get(f"/api/{kind}/").json()["count"] == 0
    assert "Private" not in client.get("/").text


@pytest.mark.parametrize("member", ORDER)
def test_a_member_may_do_what_the_level_allows_and_no_more(sign_in, addresses, member):
    client = sign_in(member)
    for *request, lowest in addresses:
        allowed = {200, 202, 302, 400, 409} if ORDER.index(member) >= ORDER.index(lowest) else {403}
        assert status(client, *request) in allowed, request


def test_a_shared_project_can_be_read_but_not_changed_by_everyone(sign_in, addresses):
    Project.objects.update(shared=True)
    client = sign_in("stranger")
    for *request, lowest in addresses:
        assert status(client, *request) == (200 if lowest == "viewer" else 403), request


def test_the_last_admin_cannot_leave(sign_in, run):
    client, address = sign_in("admin"), f"/projects/{run.project.pk}/members/"
    assert "needs an admin" in client.post(address, {"user": "admin"}).text
    client.post(address, {"user": "stranger", "level": 3})
    client.post(address, {"user": "admin"})
    assert client.get(address).status_code == 404


def test_the_setup_link_works_once(db, client):
    link = f"/setup/{setup_token()}/"
    account = {"username": "first", "password1": "nine-river-stones", "password2": "nine-river-stones"}
    assert client.post("/setup/guess/", account).status_code == 404
    client.post(link, account)
    client.post(link, account | {"username": "second"})
    assert [user.username for user in User.objects.filter(is_superuser=True)] == ["first"]
    assert client.get("/admin/projects/project/").status_code == 200
    User.objects.filter(is_superuser=True).delete()
    assert client.get(link).status_code == 404
