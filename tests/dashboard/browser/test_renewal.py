import re

import pandas as pd
from playwright.sync_api import expect

from tests.dashboard.browser.steps import MARKUP, click_a_result, download, run, send, upload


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
