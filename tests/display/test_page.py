"""The HTML page, in a real browser."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from spacy_discourse import render
from spacy_discourse.formats import read_jsonl
from tests.helpers import HOUSE, SAMPLE, annotate


@pytest.fixture(scope="module")
def browser():
    path = os.environ.get("CHROMIUM") or shutil.which("chromium")
    if path is None:
        pytest.skip("chromium is not on the PATH, and CHROMIUM names no other")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def show(browser):
    page = browser.new_page(viewport={"width": 1200, "height": 700})
    complaints = []
    for event in ("request", "pageerror", "console", "dialog"):
        page.on(event, lambda what: complaints.append(what))

    def show(html):
        page.set_content(html)
        return page

    yield show
    page.close()
    assert complaints == []


def lit(page, pane):
    return page.locator(f"{pane} .lit").all_inner_texts()


def test_pointing_at_one_side_lights_the_other(nlp, show):
    page = show(render(annotate(nlp, HOUSE, "2024-03-25")))
    page.locator("#timeline li", has_text="Ana bought a house").hover()
    assert lit(page, "#text") == ["bought", "Friday"]
    page.locator("#text").get_by_text("sold").hover()
    assert ["she sold her flat" in text for text in lit(page, "#timeline")] == [True]
    page.locator("#text").get_by_text("The roof").hover()
    assert lit(page, "#text") == ["a house", "The roof"]


def test_the_users_text_stays_text(nlp, show):
    text = 'Bo <script>alert(1)</script> sold "><img src=x onerror=alert(1)> & {{ 7 * 7 }} today.'
    page = show(render(nlp(text), title="</title><b>x"))
    assert page.locator("#text p").text_content() == text
    assert page.title() == "</title><b>x"
    assert page.locator("img, b").count() == 0


def test_planned_events_are_a_click_away(nlp, show):
    page = show(
        render(annotate(nlp, "Lena quit on Monday. She will move on Friday.", "2024-03-20"))
    )
    row = page.locator("#timeline li", has_text="will move")
    assert not row.is_visible()
    page.locator("#all").check()
    assert row.is_visible() and "planned" in row.inner_text()


def test_a_long_text_scrolls_to_what_is_pointed_at(nlp, show):
    stories = [record.text for record in read_jsonl(SAMPLE / "stories.jsonl")]
    doc = annotate(nlp, "\n\n".join(stories[:42]), "2024-03-22")
    assert len(doc.text.split()) > 2000
    page = show(render(doc))
    assert page.evaluate("document.documentElement.scrollWidth") == 1200
    page.locator("#text .event.actual").last.hover()
    assert 0 < page.locator("#timeline .lit").bounding_box()["y"] < 700


def test_a_notebook_gets_a_working_frame(nlp, show):
    frame = show(render(nlp(HOUSE))._repr_html_()).frame_locator("iframe")
    frame.locator("#timeline li", has_text="leaked").hover()
    assert lit(frame, "#text")[-1] == "leaked"
