"""The tagger's second head, in the installed pipelines."""

import pytest
import spacy
from spacy.tokens import Doc

from spacy_discourse import DiscourseError
from spacy_discourse.formats import read_jsonl
from spacy_discourse.pipeline.event_tagger.extra_events import in_new_phrases
from tests.helpers import SAMPLE, annotate

PIPELINES = ["en_discourse", "en_discourse_sm"]
LOG = "10:02 Cache eviction storm\n10:09 Root cause identified\n10:15 Drained the node\n10:40 Rerun"


def events(doc):
    return {span.text for span in doc.spans["events"]}


@pytest.mark.parametrize(
    "text, expected",
    [
        ("Tsunami hits coast\n\nOn Saturday a tsunami struck the island.", {"tsunami", "hits"}),
        ("She was in hospital from 3 to 12 May.", {"hospital"}),
        ("He was a nurse from 1920 to 1924.", {"nurse"}),
        ("The tunnel was closed for nine days.", {"closed"}),
        (LOG, {"storm", "identified", "Drained"}),
    ],
)
def test_nouns_states_and_terse_lines_are_events_that_happened(nlp, text, expected):
    assert expected <= {event.text for row in nlp(text)._.timeline for event in row.mentions}


def test_headings_and_descriptions_get_no_event(nlp):
    text = "Impact\n\nThe hospital is large. A nurse is on the poster.\n\nSupport and training"
    assert events(nlp(text)) == set()


@pytest.mark.parametrize("name", PIPELINES)
def test_the_second_head_only_adds(load, name, monkeypatch):
    nlp = load(name)
    texts = [LOG, "Two dead in warehouse blaze", "He was a nurse from 1920 to 1924."]
    texts += [record.text for record in read_jsonl(SAMPLE / "messages.jsonl")[:4]]

    def tagged(extra_threshold):
        monkeypatch.setattr(nlp.get_pipe("event_tagger"), "extra_threshold", extra_threshold)
        return {
            (i, group, span.start, span.end, span.label_)
            for i, doc in enumerate(nlp.pipe(texts, disable=["temporal_linker"]))
            for group in ("events", "timexes")
            for span in doc.spans[group]
        }

    without, with_it = tagged(1), tagged(0.6)
    assert without < with_it
    assert {group for _, group, *_ in with_it - without} == {"events"}


def test_the_threshold_holds_for_both_heads(nlp, monkeypatch):
    monkeypatch.setattr(nlp.get_pipe("event_tagger"), "threshold", 1)
    assert events(nlp(LOG, disable=["section_events"])) == set()


def test_a_phrase_gets_one_event(nlp):
    words = ["She", "took", "maternity", "leave", "after", "the", "flood"]
    deps = ["nsubj", "ROOT", "compound", "obj", "case", "det", "obl"]
    doc = Doc(nlp.vocab, words, heads=[1, 1, 3, 1, 6, 6, 1], deps=deps)
    maternity, leave, flood = doc[2:3], doc[3:4], doc[6:7]
    assert in_new_phrases([maternity, leave, flood], []) == [leave, flood]
    assert in_new_phrases([maternity, flood], [leave]) == [flood]
    assert in_new_phrases([leave], [maternity]) == []


def test_a_state_keeps_its_preposition(nlp):
    (row,) = nlp("She was in hospital from 3 to 12 May 2020.")._.timeline
    assert row.clause == "She was in hospital"
    assert (row.began.value, row.ended.value) == ("2020-05-03", "2020-05-12")


def test_a_wrong_threshold_is_named():
    with pytest.raises(DiscourseError, match="extra_threshold is from 0 to 1, not 60"):
        spacy.blank("en").add_pipe("discourse_event_tagger", config={"extra_threshold": 60})


def test_what_goes_on_at_the_time_of_writing_is_not_said_to_begin_then(nlp):
    text = "The lights are out and the heat is off. A powerful ice storm maintains its grip."
    rows = annotate(nlp, text, "1998-01-11")._.timeline
    assert len(rows) > 1 and [row.began for row in rows] == [None] * len(rows)
