"""Every address in the URL configuration, tried as everyone."""

import re

import pytest
from django.contrib.auth.models import User
from django.urls import URLResolver, get_resolver, resolve

from dashboard.first_visit import setup_token
from planning.jobs import lifecycle
from planning.jobs.work import perform
from planning.projects.models import Project

ANYONE = {"setup", "login", "set_language", "health"}
ANY_ACCOUNT = {
    "projects",
    "logout",
    "password",
    "tokens",
    "new_project",
    "status",
    "schema",
    "docs",
    "study-list",
}
LISTS = {"project-list", "dataset-list", "run-list", "job-list"}
ORDER = ["viewer", "planner", "admin"]
REQUESTS = {
    "viewer": """
        get /projects/{p}/ {P}data/ {P}studies/streets/ {P}photos/{digest}.jpg {P}map/ {P}map/find/ {P}reports/
        get {P}priorities/ ?{P}priorities/places/ {P}streets/surveys/ {P}tunnels/what-if/ {P}density/scenarios/
        get {P}density/scenarios/{s}/ {P}renewal/portfolio/ {P}renewal/rules/ {P}renewal/reliability/
        get {P}renewal/works/{r}/0/ /datasets/{d}/ /datasets/{d}/tiles/4/9/4.pbf /jobs/{j}/ /runs/{r}/
        get /runs/{r}/works/ /runs/{r}/works/0/ /runs/{r}/works/tiles/4/9/4.pbf /runs/{r}/works/selection/
        get /runs/{r}/compare/ /reports/{report}/ /reports/{report}/{picture}.png /api/reports/{report}.docx
        get /api/runs/{r}/ /api/runs/{r}/tables/works/ /api/runs/{r}/tables/works.csv ?/api/runs/{r}/files/model.zip
        get /api/runs/{r}/compare/{r}/ /api/jobs/{j}/ /api/datasets/{d}/ /api/datasets/{d}/original/
        get /api/datasets/{works}/faults/ {A} {A}templates/works {A}priorities/ {A}priorities.csv
        get {A}streets/photos/{digest}.jpg ?{A}streets/surveys/{r}/{r}/ {A}density/scenarios/ {A}renewal/entries/
        get {A}renewal/rules/
        post {P}reports/ {A}reports/ {A}renewal/works/{r}/0/what-if/ ?{A}tunnels/what-if/
    """,
    "planner": """
        get {P}streets/kinds/ {P}streets/rate/ {P}streets/rate/progress/ ?{A}streets/photos/ {A}streets/ratings/
        post /jobs/{j}/cancel/ /jobs/{j}/retry/ /api/jobs/{j}/cancel/ /api/jobs/{j}/retry/ {P}studies/renewal/
        post {P}streets/kinds/ {P}streets/rate/save/ {P}density/scenarios/ {P}density/scenarios/{s}/ {P}renewal/add/
        post {P}renewal/portfolio/ {P}renewal/rules/ {P}renewal/works/{r}/0/ /api/runs/ {A}streets/photos/
        post {A}streets/ratings/ {A}density/scenarios/ ?{A}density/scenarios/{s}/ ?{A}density/scenarios/{s}/changes/
        post {A}renewal/entries/ {A}renewal/rules/
        patch {A}renewal/works/{r}/0/
        put {A}renewal/works/{r}/0/adoption/
        delete ?{A}density/scenarios/{s}/changes/0/ {A}renewal/works/{r}/0/ {A}renewal/works/{r}/0/adoption/
        delete {A}density/scenarios/{s}/
    """,
    "admin": """
        get {P}members/ {P}log/ {A}members/ {A}log/ {P}delete/ /datasets/{d}/delete/ /runs/{r}/delete/
        post /jobs/{i}/cancel/ /jobs/{i}/retry/ /api/jobs/{i}/cancel/ /api/jobs/{i}/retry/ {P}streets/fetch/ {P}data/
        post /datasets/{d}/ /datasets/{d}/withdraw/ {P}members/ {P}delete/ /datasets/{d}/delete/ /runs/{r}/delete/
        post {A}members/ {A}streets/fetch/ {A}uploads
        patch {A} {A}uploads/00000000-0000-0000-0000-000000000000
        put /api/datasets/{d}/withdrawn/
        delete {A} /api/datasets/{d}/ /api/runs/{r}/
    """,
}
"""By the lowest member who may. `?` marks what this project lacks, which is a 404 even to a member."""


@pytest.fixture(scope="module")
def report(run, django_db_blocker):
    arguments = {"district": None, "language": "en", "weights": {}}
    with django_db_blocker.unblock():
        perform(job := lifecycle.create(run.project, "report", here=True, arguments=arguments))
    return job


@pytest.fixture
def requests(db, run, report):
    """(method, address, the lowest member who may, whether it is there)."""
    project, datasets = run.project, {own.role: own for own in run.project.datasets.all()}
    names = {
        "p": project.pk,
        "r": run.pk,
        "j": run.job_id,
        "d": datasets["roads"].pk,
        "i": datasets["roads"].job_id,
    }
    names |= {
        "P": f"/projects/{project.pk}/",
        "A": f"/api/projects/{project.pk}/",
        "works": datasets["works"].pk,
    }
    names |= {
        "digest": datasets["photos"].frame()["digest"][0],
        "s": project.scenarios.create(name="Plan").pk,
    }
    names |= {"report": report.pk, "picture": next(report.folder.glob("*.png")).stem}
    return [
        (method, address.lstrip("?"), lowest, not address.startswith("?"))
        for lowest, text in REQUESTS.items()
        for method, *addresses in map(str.split, text.format(**names).strip().splitlines())
        for address in addresses
    ]


def answer(client, method, address):
    body = (
        {"project": Project.objects.get(name="Private").pk, "study": "renewal"}
        if address == "/api/runs/"
        else {}
    )
    options = {"content_type": "application/json"} if address.startswith("/api/") and method != "get" else {}
    return getattr(client, method)(address, body, **options)


def routes(patterns, before=""):
    for pattern in patterns:
        route = before + str(pattern.pattern).removeprefix("^" if before else "")
        yield from (
            routes(pattern.url_patterns, route)
            if isinstance(pattern, URLResolver)
            else [(route, pattern.name)]
        )


def test_the_list_covers_every_address(requests):
    tried = {resolve(address).route for _, address, _, _ in requests}
    left = {
        name
        for route, name in routes(get_resolver().url_patterns)
        if route not in tried and not route.startswith("admin/")
    }
    assert left <= ANYONE | ANY_ACCOUNT | LISTS


def test_nobody_signed_out_gets_anything(client, requests):
    plain = [
        f"/{route.removesuffix('$')}"
        for route, name in routes(get_resolver().url_patterns)
        if name in (ANY_ACCOUNT | LISTS) - {"logout"}
    ]
    for method, address, *_ in [*requests, *(("get", address) for address in plain)]:
        response = answer(client, method, address)
        assert response.status_code == 401 or response.url.startswith("/login/"), address


def test_no_member_gets_into_the_administration(sign_in):
    client = sign_in("admin")
    inside = [
        route
        for route, name in routes(get_resolver().url_patterns)
        if route.startswith("admin/") and name and name != "login"
    ]
    assert len(inside) > 30
    for route in (own for own in inside if "(?P" not in own):
        assert client.get("/" + re.sub("<.*?>", "1", route)).url.startswith("/admin/"), route


def test_to_a_stranger_the_project_does_not_exist(sign_in, requests):
    client = sign_in("stranger")
    assert [own for own in requests if answer(client, *own[:2]).status_code != 404] == []
    for kind in ("projects", "datasets", "runs", "jobs"):
        assert client.get(f"/api/{kind}/").json()["count"] == 0
    assert "Private" not in client.get("/").text


@pytest.mark.parametrize("member", [*ORDER, "stranger"])
def test_each_may_do_what_the_level_allows_and_no_more(sign_in, requests, member, monkeypatch):
    """A shared project makes a viewer of everyone."""
    monkeypatch.setattr(
        "planning.runs.deletion.Loss.delete", lambda loss, user: None
    )  # The project is shared by tests.
    Project.objects.update(shared=member == "stranger")
    client, level = sign_in(member), ORDER.index(member) if member in ORDER else 0
    for method, address, lowest, there in requests:
        allowed = {200, 202, 204, 302, 400, 409, 412} if there else {404}
        expected = allowed if level >= ORDER.index(lowest) else {403}
        assert answer(client, method, address).status_code in expected, (method, address)


def test_five_wrong_passwords_lock_that_name_at_that_address(db, client):
    User.objects.create_user("guessed", password="right")

    def sign_in(password, address):
        return client.post(
            "/login/", {"username": "guessed", "password": password}, REMOTE_ADDR=address
        ).status_code

    assert [sign_in("wrong", "127.0.0.2") for _ in range(5)] == [200] * 4 + [429]
    assert (sign_in("right", "127.0.0.2"), sign_in("right", "127.0.0.3")) == (429, 302)


def test_pages_may_reach_no_host_but_the_chosen_basemaps(sign_in, run):
    client, address = sign_in("admin"), f"/projects/{run.project.pk}/"

    def choose(tiles):
        return client.patch(
            f"/api{address}", {"basemap": "xyz", "basemap_address": tiles}, "application/json"
        ).status_code

    assert "connect-src 'self';" in client.get(f"{address}map/")["Content-Security-Policy"] + ";"
    assert [
        choose(own) for own in ("", "https://a;script-src */{z}/{x}/{y}", "https://tiles.test/{z}/{x}/{y}")
    ] == [400, 400, 200]
    policy = client.get(f"{address}map/")["Content-Security-Policy"].split("; ")
    assert {"default-src 'self'", "connect-src 'self' https://tiles.test"} <= set(policy)


def test_a_waiting_job_says_when_no_worker_serves_its_queue(sign_in, run):
    job = lifecycle.create(run.project, "run", queue="vision")
    assert "No worker is running" in sign_in("viewer").get(f"/jobs/{job.pk}/").text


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
    assert client.get("/admin/projects/event/").status_code == 200
    User.objects.filter(is_superuser=True).delete()
    assert client.get(link).status_code == 404
