"""Each study from upload to download, in Chromium, against `manage.py serve`."""

import io
import re
import shutil

import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.installation import PATIENCE_S, Installation
from tests.needs import program

JOB_MS, SAVED = 1000 * PATIENCE_S, "#entries[aria-busy=false]"
PASSWORD = "nine-river-stones"
MARKUP = '<img src=x onerror="console.error(1)">{{ 7|add:7 }}'
A_RESULT = """() => {
  const map = document.getElementById("map").map;
  const kinds = ["Point", "Polygon", "LineString"];
  const drawn = map.queryRenderedFeatures().filter((feature) => feature.source.startsWith("result"));
  const own = kinds.map((kind) => drawn.filter((f) => f.geometry.type === kind)).find((list) => list.length);
  const pixels = [own[Math.floor(own.length / 2)].geometry.coordinates].flat(9)
    .flatMap((value, at, all) => (at % 2 ? [] : [map.project([value, all[at + 1]])]));
  const middle = (axis) => pixels.reduce((sum, pixel) => sum + pixel[axis], 0) / pixels.length;
  return { x: middle("x"), y: middle("y") };
}"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"))


@pytest.fixture(scope="module")
def site(tmp_path_factory, browser):
    with Installation(tmp_path_factory.mktemp("home")) as site:
        site.serve("--no-demo")
        page = browser.new_page()
        page.goto(re.search(r"http\S+/setup/\S+", site.log)[0])
        for name, value in (("username", "planner"), ("password1", PASSWORD), ("password2", PASSWORD)):
            page.fill(f"[name={name}]", value)
        page.get_by_role("button", name="Save").click()
        page.close()
        yield site


@pytest.fixture
def page(site, browser):
    """Signed in, in a new project. The test fails on any console error or outside request."""
    faults = []

    def keep_outside_requests_in(route):
        faults.append(route.request.url)
        route.abort()

    context = browser.new_context(base_url=site.address, viewport={"width": 1360, "height": 900}, locale="en")
    context.route(lambda url: not url.startswith(site.address), keep_outside_requests_in)
    context.on("console", lambda said: said.type == "error" and faults.append(said.text))
    context.on("weberror", lambda error: faults.append(str(error.error)))
    context.set_default_timeout(60_000)
    expect.set_options(timeout=60_000)
    page = context.new_page()
    page.goto("/")
    page.fill("[name=username]", "planner")
    page.fill("[name=password]", PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("link", name="New project").click()
    page.fill("[name=name]", MARKUP)
    page.get_by_role("button", name="Save").click()
    yield page
    context.close()
    assert faults == []


def send(page, role, path, year=None):
    page.get_by_role("link", name="Data", exact=True).click()
    page.select_option("[name=role]", role)
    page.set_input_files("[name=file]", path)
    page.fill("[name=year]", str(year or ""))
    page.get_by_role("button", name="Upload").click()


def upload(page, role, path, year=None, **choices):
    send(page, role, path, year)
    if role != "photos":
        for name, value in choices.items():
            page.select_option(f"[name={name}]", value)
        page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("heading", name="Imported")).to_be_visible()


def run(page, study, **parameters):
    page.get_by_role("link", name=study).first.click()
    for name, value in parameters.items():
        page.fill(f"[name={name}]", value)
    page.get_by_role("button", name="Run").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.wait_for_selector("#map[data-drawn], .alert-danger", timeout=JOB_MS)
    assert page.locator(".alert-danger").all_inner_texts() == []


def click_a_result(page):
    page.locator("#map").scroll_into_view_if_needed()
    page.locator("#map canvas").click(position=page.evaluate(A_RESULT))
    page.wait_for_selector("#detail h2")
    return page.locator("#detail")


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("link", name=name, exact=True).first.click()
    return pd.read_csv(io.BytesIO(started.value.path().read_bytes()))


def test_streets(page, demo_files, tmp_path):
    roads = tmp_path / "roads.geojson"
    text = demo_files["roads", 2020].read_text(encoding="utf-8")
    roads.write_text(text.replace("Unioninkatu", MARKUP.replace('"', "'")), encoding="utf-8")
    upload(page, "roads", roads)
    upload(page, "photos", shutil.make_archive(tmp_path / "photos", "zip", demo_files["photos", None]))
    upload(page, "ratings", demo_files["ratings", None])
    upload(page, "locations", demo_files["locations", None], crs="EPSG:4326")
    run(page, "Street quality")
    photos = click_a_result(page).locator("img")
    expect(photos).to_have_count(2)
    expect(photos.first).to_have_js_property("naturalWidth", 400)
    expect(page.locator("#grades svg")).to_contain_text("Grade")
    expect(page.locator("#ranking svg")).to_contain_text("<img src=x")
    page.locator("#ranking svg").get_by_text("(5)").first.hover()
    points = download(page, "points.csv")
    assert len(points) == 30
    assert points["grade"].isin([1, 2, 3, 4]).all()


def test_streets_rated_on_the_site(page, demo_files, tmp_path):
    upload(page, "roads", demo_files["roads", 2020])
    run(page, "Street quality")
    expect(click_a_result(page)).to_contain_text("Heading")
    samples = download(page, "samples.csv")
    page.get_by_role("link", name="Fetch photos").click()
    expect(page.get_by_role("row", name="Baidu")).to_contain_text(str(4 * len(samples)))

    upload(page, "photos", shutil.make_archive(tmp_path / "photos", "zip", demo_files["photos", None]))
    upload(page, "locations", demo_files["locations", None])
    page.get_by_role("link", name="Street quality").click()
    page.get_by_role("link", name="Kinds of photo").click()
    page.get_by_role("button", name="Sort the photos").click()
    page.wait_for_selector(SAVED, timeout=JOB_MS)
    page.locator("figure").last.get_by_role("button", name="Unusable").click()

    def leave_for(link):
        page.wait_for_selector(SAVED)
        page.get_by_role("link", name=link).click()

    leave_for("Rate photos")
    page.wait_for_selector("#entries[aria-busy=false] #photo[src]")
    for key in ["b", "3", "3", "Backspace", "u", "Backspace", "1", "Backspace", "ArrowRight", "Backspace"]:
        page.keyboard.press(key)  # All of it is taken back.
    expect(page.locator("#done")).to_have_text("0")
    given = {}
    while len(given) < 40:
        file = page.locator("#photo").get_attribute("alt")
        given[file] = 1 + (int(file.removesuffix(".jpg")) - 1) // 10 % 5
        page.keyboard.type(str(given[file]) * 4)
    leave_for("Rating progress")
    expect(page.get_by_role("row", name="Openness")).to_have_text(re.compile("Openness4010"))
    expect(page.locator("#learning svg")).to_contain_text("Tidiness")
    page.get_by_role("link", name="New run").click()
    page.get_by_role("button", name="Run").click()
    page.wait_for_selector("#map[data-drawn]", timeout=JOB_MS)
    photos = download(page, "photos.csv").set_index("file")
    assert (1 + 4 * photos["rated"].dropna()).to_dict() == given
    assert photos["kind"].value_counts().to_dict() == {"street": 59, "unusable": 1}
    assert len(download(page, "validation.csv")) == 4 * 10
    page.select_option("#map-view", label="Upkeep")
    click_a_result(page).locator("img").first.click()
    expect(page.locator(".photos").last.locator("img")).to_have_count(3)
    page.get_by_role("link", name="Compare surveys").click()
    page.select_option("[name=earlier]", index=1)
    page.get_by_role("button", name="Compare").click()
    expect(page.get_by_role("row", name="Fabianinkatu")).to_contain_text("0.00")


def test_density(page, demo_files):
    for role, year in (("roads", 2020), ("landcover", 2010), ("landcover", 2020), ("population", 2020)):
        upload(page, role, demo_files[role, year], year)
    run(page, "Road density", built_classes="2", block_m="120")
    page.select_option("#map-view", label="Forecast density, 2030")
    detail = click_a_result(page)
    block = download(page, "blocks.csv").set_index("block_id").loc[detail.locator("h2").inner_text().strip()]
    expect(detail.get_by_role("row", name="Measured density")).to_contain_text(f"{block['observed']:.2f}")
    expect(page.locator("#errors svg")).to_contain_text("Random forest")


def test_renewal_after_a_failed_import_and_in_chinese(page, demo_files, tmp_path):
    works = pd.read_csv(demo_files["works", None]).rename(columns={"lon": "first", "lat": "second"})
    works.assign(name=MARKUP).to_csv(tmp_path / "works.csv", index=False)
    send(page, "works", tmp_path / "works.csv")
    page.select_option("[name=column_lon]", "first")
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("alert")).to_contain_text("No column was recognised as “lat”")
    page.select_option("[name=column_lat]", "second")
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("heading", name="Imported")).to_be_visible()
    upload(page, "pois", demo_files["pois", None])
    run(page, "Underground renewal")
    detail = click_a_result(page)
    expect(detail).to_contain_text(re.compile("First decision: the tree.*Secondary decision.*%", re.DOTALL))
    expect(detail.locator("h2")).to_contain_text(MARKUP)
    expect(page.locator("#modes svg")).to_contain_text("Survey first")
    assert len(download(page, "works.csv")) == len(works)
    page.get_by_role("button", name="简体中文").click()
    expect(page.locator("#modes svg")).to_contain_text("先行勘测")


def test_tunnels_after_cancel_and_retry(page, demo_files):
    for role in ("ledger", "geology", "alignment"):
        upload(page, role, demo_files[role, None])
    page.get_by_role("link", name="Tunnel advance").click()
    page.get_by_role("button", name="Run").click()
    page.get_by_role("button", name="Cancel").click()
    page.get_by_role("button", name="Retry").click()
    page.wait_for_selector("#map[data-drawn]", timeout=JOB_MS)
    expect(click_a_result(page)).to_contain_text("Start chainage")
    expect(page.locator("#importance svg")).to_contain_text("rock_grade")
    expect(page.locator("#predicted svg")).to_contain_text("Predicted while held out")
    [completion] = download(page, "completion.csv").to_dict("records")
    assert completion["p10"] < completion["p50"] < completion["p90"]


def test_the_api_page_and_tokens(page, site):
    page.get_by_role("link", name="API").click()
    page.get_by_role("button", name="Make a token").click()
    headers = {"Authorization": f"Token {page.inner_text('#token')}"}
    assert site.http.get(f"{site.address}/api/projects/", headers=headers).status_code == 200
    page.get_by_role("button", name="Revoke").click()
    assert site.http.get(f"{site.address}/api/projects/", headers=headers).status_code == 401
    page.get_by_role("link", name="API reference").click()
    expect(page.get_by_text("/api/datasets/", exact=True).first).to_be_visible()
