import os
import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="package")
def browser():
    path = os.environ.get("CHROMIUM") or shutil.which("chromium")
    if path is None:
        pytest.skip("chromium is not on the PATH, and CHROMIUM names no other")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def show(browser):
    """Opens HTML. The test fails if it asks for anything, or breaks its own security policy."""
    page = browser.new_page(viewport={"width": 1200, "height": 700})
    page.set_default_timeout(10_000)
    complaints = []
    for event in ("request", "pageerror", "console", "dialog"):
        page.on(event, lambda what: complaints.append(what))

    def show(html):
        # A policy lasts as long as its document.
        page.goto("about:blank")
        page.set_content(html)
        return page

    yield show
    page.close()
    assert complaints == []
