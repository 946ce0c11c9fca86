from playwright.sync_api import expect

from tests.dashboard.browser.steps import JOB_MS, click_a_result, download, upload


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
