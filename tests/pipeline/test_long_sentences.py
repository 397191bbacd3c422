"""A text with no punctuation costs what prose does."""

import re

import pytest

from spacy_discourse.formats import read_jsonl
from spacy_discourse.pipeline.long_sentences import LONGEST_SENTENCE
from spacy_discourse.pipeline.temporal_linker.candidates import build_nearby_pairs_v1
from tests.helpers import SAMPLE

PROSE = " ".join(record.text for record in read_jsonl(SAMPLE / "stories.jsonl")[:20])
CLAUSES = "we ate lunch and then we walked home and tom called his sister "


def parse(nlp, doc):
    names = nlp.pipe_names
    return nlp(doc, disable=names[names.index("parser") + 1 :])


@pytest.mark.parametrize(
    "text",
    [re.sub(r"[^\w ]", "", PROSE.lower()), CLAUSES * 60, "ran, fell, " * 200, "= " * 600],
    ids=["transcript", "clauses", "list", "marks"],
)
def test_no_sentence_is_overlong(nlp, text):
    doc = parse(nlp, text)
    assert len(doc) > 2 * LONGEST_SENTENCE
    assert max(map(len, doc.sents)) <= LONGEST_SENTENCE


def test_cuts_fall_between_clauses(nlp):
    openers = {sentence[0].text for sentence in parse(nlp, CLAUSES * 40).sents}
    assert openers <= {"we", "and", "then", "tom"}


def test_a_sentence_that_the_user_set_stays_whole(nlp):
    doc = nlp.make_doc(CLAUSES * 30)
    for token in doc[1:]:
        token.is_sent_start = False
    assert len(list(parse(nlp, doc).sents)) == 1


@pytest.mark.parametrize("words, reach", [(LONGEST_SENTENCE, 240), (1000, 70)])
def test_only_in_an_overlong_sentence_are_events_paired_by_distance(nlp, words, reach):
    doc = nlp.make_doc("ran " * words)
    doc.spans["events"] = [doc[i : i + 1] for i in range(0, words, 10)]
    assert max(b.start - a.start for a, b in build_nearby_pairs_v1()(doc) if b) == reach
