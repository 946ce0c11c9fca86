from playwright.sync_api import expect


def test_the_api_page_and_tokens(page, site):
    page.get_by_role("link", name="API").click()
    page.get_by_role("button", name="Make a token").click()
    headers = {"Authorization": f"Token {page.inner_text('#token')}"}
    assert site.http.get(f"{site.address}/api/projects/", headers=headers).status_code == 200
    page.get_by_role("button", name="Revoke").click()
    assert site.http.get(f"{site.address}/api/projects/", headers=headers).status_code == 401
    page.get_by_role("link", name="API reference").click()
    expect(page.get_by_text("/api/datasets/", exact=True).first).to_be_visible()
