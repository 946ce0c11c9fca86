from playwright.sync_api import expect

from tests.dashboard.browser.steps import click_a_result, download, run, upload


def test_density(page, demo_files):
    for role, year in (("roads", 2020), ("landcover", 2010), ("landcover", 2020), ("population", 2020)):
        upload(page, role, demo_files[role, year], year)
    run(page, "Road density", built_classes="2", block_m="120")
    page.select_option("#map-view", label="Forecast density, 2030")
    detail = click_a_result(page)
    block = download(page, "blocks.csv").set_index("block_id").loc[detail.locator("h2").inner_text().strip()]
    expect(detail.get_by_role("row", name="Measured density")).to_contain_text(f"{block['observed']:.2f}")
    expect(page.locator("#errors svg")).to_contain_text("Random forest")
