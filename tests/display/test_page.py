"""The page of one Doc, in a real browser."""

import pytest

from spacy_discourse import DiscourseError, merge_timelines, render
from spacy_discourse.formats import read_jsonl
from tests.helpers import HOUSE, SAMPLE, annotate


def lit(page, pane):
    return page.locator(f"{pane} .lit").all_inner_texts()


def test_pointing_at_one_side_lights_the_other(nlp, show):
    page = show(render(annotate(nlp, HOUSE, "2024-03-25")))
    page.locator("#timeline .summary", has_text="bought").hover()
    assert lit(page, "#text") == ["bought", "Friday"]
    page.locator("#text").get_by_text("sold").hover()
    assert ["sold" in text for text in lit(page, "#timeline")] == [True]
    page.locator("#text p").get_by_text("The roof").hover()
    assert lit(page, "#text p") == ["a house", "The roof"]


def test_the_users_text_stays_text(nlp, show):
    text = 'Bo <script>alert(1)</script> sold "><img src=x onerror=alert(1)> & {{ 7 * 7 }} today.'
    text += " The mill closed in 1987."
    page = show(render(nlp(text), title="</title><b>x"))
    assert page.locator("#text p").text_content() == text
    assert page.title() == "</title><b>x"
    page.locator("#timeline li:visible").first.click()
    assert page.locator("#text p").text_content() == text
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
    doc = annotate(nlp, "\n\n".join(stories[:12]), "2024-03-22")
    assert len(doc.text.split()) > 500
    page = show(render(doc))
    assert page.evaluate("document.documentElement.scrollWidth") == 1200
    page.locator("#text .event.actual").last.hover()
    assert 0 < page.locator("#timeline .lit").bounding_box()["y"] < 700


def test_a_notebook_gets_a_working_frame(nlp, show):
    frame = show(render(nlp(HOUSE))._repr_html_()).frame_locator("iframe")
    frame.locator("#timeline .summary", has_text="leaked").hover()
    assert lit(frame, "#text")[-1] == "leaked"


def test_every_kind_of_timeline_has_a_page(nlp, show):
    doc = annotate(nlp, HOUSE, "2024-03-25")
    merged = merge_timelines([doc, annotate(nlp, "The mill closed in 1987.")])
    for timeline in (doc._.timeline, merged, merged.key_events(1), merged.before("2000")):
        summaries = show(render(timeline)).locator("#timeline .summary").all_inner_texts()
        assert summaries == [row.summary for row in timeline] != []
    for empty in (nlp(""), merge_timelines([])):
        assert show(render(empty)).inner_text("#empty") == "No events were found."
    with pytest.raises(DiscourseError, match="merge_timelines"):
        render([doc])
