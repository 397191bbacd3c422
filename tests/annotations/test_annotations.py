import pickle
from datetime import date, datetime

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_discourse import DiscourseError, Event, Timex, merge_docs, realign_spans
from tests.helpers import DATA, HOUSE, span_of, summary


@pytest.fixture
def doc(nlp):
    doc = nlp.make_doc(HOUSE)
    doc._.dct = "2024-03-22"
    doc = nlp(doc)
    assert doc._.tlinks and doc._.bridges
    return doc


def test_an_unprocessed_doc_has_nothing():
    doc = spacy.blank("en")(HOUSE)
    assert (doc._.tlinks, doc._.bridges, doc._.dct) == ([], [], None)
    assert (doc[1:2]._.event, doc[1:2]._.timex, doc[1]._.kg_vector) == (None, None, None)
    assert not doc.spans


@pytest.mark.parametrize(
    "value, expected",
    [
        ("2024-03-22", date(2024, 3, 22)),
        (date(2024, 3, 22), date(2024, 3, 22)),
        ("2024-03-22T09:30", datetime(2024, 3, 22, 9, 30)),
        (datetime(2024, 3, 22), datetime(2024, 3, 22)),
        (None, None),
    ],
)
def test_dct(value, expected):
    doc = spacy.blank("en")("Hi")
    doc._.dct = value
    assert doc._.dct == expected


@pytest.mark.parametrize("value", ["03/04/2024", "2024-02-30", 20240322])
def test_a_bad_dct_is_refused(value):
    with pytest.raises(DiscourseError, match="ISO"):
        spacy.blank("en")("Hi")._.dct = value


def through_docbin(doc):
    data = DocBin(docs=[doc]).to_bytes()
    return next(DocBin().from_bytes(data).get_docs(spacy.blank("en").vocab))


@pytest.mark.parametrize(
    "copy",
    [
        through_docbin,
        lambda doc: Doc(spacy.blank("en").vocab).from_bytes(doc.to_bytes()),
        lambda doc: pickle.loads(pickle.dumps(doc)),
        Doc.copy,
    ],
)
def test_annotations_survive_serialisation(doc, copy):
    doc.spans["timexes"][0]._.timex = Timex("2024-03-22", datetime(2024, 3, 22))
    assert summary(copy(doc)) == summary(doc)


def test_a_doc_stored_in_format_1_opens():
    stored = DocBin().from_disk(DATA / "format-1.spacy")
    (doc,) = stored.get_docs(spacy.blank("en").vocab)
    links = [(x.source.text, x.relation, x.target.text) for x in doc._.tlinks]
    assert ("bought", "AFTER", "sold") in links
    assert [(x.anaphor.text, x.antecedent.text) for x in doc._.bridges] == [("The roof", "a house")]
    assert doc.spans["events"][0]._.event == Event("PAST", "NONE", False, True, "BEFORE")
    assert doc._.dct == date(2024, 3, 22)
    assert span_of(doc, "a house")._.kg_vector.any()


def test_a_newer_format_is_refused(doc):
    doc.spans["discourse"].attrs["version"] = 99
    with pytest.raises(DiscourseError, match="Upgrade"):
        _ = doc._.tlinks


def test_links_and_bridges_survive_retokenize(doc):
    links = [(x.source.text, x.relation, x.target.text) for x in doc._.tlinks]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(span_of(doc, "a house"))
        retokenizer.merge(span_of(doc, "she sold"))
    with doc.retokenize() as retokenizer:
        retokenizer.split(doc[0], ["A", "na"], heads=[(doc[0], 1), doc[1]])
    grown = [tuple("she sold" if end == "sold" else end for end in link) for link in links]
    assert [(x.source.text, x.relation, x.target.text) for x in doc._.tlinks] == grown
    assert [(x.anaphor.text, x.antecedent.text) for x in doc._.bridges] == [("The roof", "a house")]
    assert span_of(doc, "she sold")._.event.tense == "PAST"


def test_a_doc_that_retokenizing_shortened_can_be_realigned_and_saved(doc):
    with doc.retokenize() as retokenizer:
        for phrase in ("a house", "she sold", "her flat", "The roof"):
            retokenizer.merge(span_of(doc, phrase))
    assert doc._.bridges[0].anaphor._.event is None
    saved = through_docbin(realign_spans(doc))
    events = [(span.text, span._.event.tense) for span in saved.spans["events"]]
    assert events == [("bought", "PAST"), ("she sold", "PAST"), ("leaked", "PAST")]


def test_filtering_events_keeps_their_attributes(doc):
    doc.spans["events"] = list(doc.spans["events"])[1:]
    assert doc.spans["events"][0]._.event.tense == "PAST"


def test_merging_keeps_what_from_docs_drops(nlp, doc):
    other = nlp("Bo found a bicycle. The saddle had split.")
    merged = merge_docs([other, nlp(""), doc])

    def read(*docs):
        return [
            [(x.source.text, x.relation, x.target.text) for d in docs for x in d._.tlinks],
            [(x.anaphor.text, x.antecedent._.kg_vector.sum()) for d in docs for x in d._.bridges],
            [(x.text, x._.event.tense) for d in docs for x in d.spans["events"]],
        ]

    assert read(merged) == read(other, doc)
    assert merged._.dct is None
    assert {span._.event.doc_time for span in merged.spans["events"]} == {None}
    assert merge_docs([doc, doc])._.dct == doc._.dct


def through_json(doc):
    return Doc(doc.vocab).from_json(doc.to_json())


@pytest.mark.parametrize("copy", [through_json, lambda doc: Doc.from_docs([doc, doc])])
@pytest.mark.parametrize(
    "read",
    [
        lambda doc: doc.spans["events"][0]._.event,
        lambda doc: doc.spans["timexes"][0]._.timex,
        lambda doc: doc._.tlinks,
        lambda doc: doc._.bridges,
        lambda doc: doc._.timeline,
        lambda doc: merge_docs([doc]),
    ],
)
def test_what_spacy_dropped_is_never_read_as_a_default(doc, copy, read):
    stripped = copy(doc)
    for _ in range(2):
        with pytest.raises(DiscourseError, match="to_json.*DocBin.*merge_docs"):
            read(stripped)
        stripped._.dct = "2024-03-22"


def test_a_doc_that_lost_its_annotations_can_be_processed_again(nlp):
    stripped = through_json(nlp("Ana did not sign the lease."))
    with pytest.warns(UserWarning, match="dct"):
        again = nlp(stripped)
    assert [row.status for row in again._.timeline.including()] == ["negated"]


def test_its_spans_can_be_taken_as_the_users_own(doc):
    stripped = through_json(doc)
    del stripped.spans["discourse"]
    assert stripped.spans["events"][0]._.event == Event()
