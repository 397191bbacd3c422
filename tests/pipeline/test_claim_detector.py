from dataclasses import replace

import pytest
from spacy.tokens import DocBin

from spacy_discourse import DiscourseError, merge_docs, realign_spans
from spacy_discourse.annotations.gold import to_record
from spacy_discourse.annotations.record import Record
from spacy_discourse.timeline.claims import claimant_of
from spacy_discourse.timeline.status import status_of
from tests.helpers import annotate, span_of

DISPUTE = (
    "Mr Quist alleges that his landlord changed the locks on 2 May 2021. The landlord denies it."
)


def verdicts(doc):
    """The status and the claimant of each event's word."""
    return {
        event.text: (row.status, row.claimed_by and row.claimed_by.name)
        for row in doc._.timeline.including()
        for event in row.mentions
    }


@pytest.fixture(scope="module")
def dispute(nlp):
    return annotate(nlp, DISPUTE, "2022-01-10")


def test_an_allegation_is_no_fact(dispute):
    assert verdicts(dispute)["changed"] == ("alleged", "Mr Quist")
    assert "changed" not in [row.event.text for row in dispute._.timeline]


def test_key_events_have_an_allegation_only_if_asked(dispute):
    def words(timeline):
        return [event.text for row in timeline.key_events() for event in row.mentions]

    assert "changed" not in words(dispute._.timeline)
    assert "changed" in words(dispute._.timeline.including("alleged"))


@pytest.mark.parametrize(
    ("text", "word", "status", "claimant"),
    [
        ("Police said that the road closed at noon.", "closed", "actual", "police"),
        ("The mill flooded on Monday, according to Ida Berg.", "flooded", "actual", "Ida Berg"),
        ("The ferry sank on Monday. The storm claimed six lives.", "sank", "actual", None),
        ("The treasurer allegedly forged two cheques in 2019.", "forged", "alleged", None),
        ("It is rumoured that the owner sold the club.", "sold", "alleged", None),
        ("Dov Perl falsely claimed that he served in the navy.", "served", "alleged", "Dov Perl"),
        ("Ms Roy claims that the firm never paid her.", "paid", "alleged", "Ms Roy"),
        ("The defence must be filed by 4 June 2030.", "filed", "planned", None),
    ],
)
def test_who_stands_behind_an_event(nlp, text, word, status, claimant):
    assert verdicts(annotate(nlp, text, "2024-05-14"))[word] == (status, claimant)


def test_what_is_denied_is_told_only_by_its_denial(nlp):
    doc = annotate(nlp, "The keeper denies that he poisoned the birds.", "2024-05-14")
    (row,) = doc._.timeline.including()
    (denied,) = row.embedded
    assert (row.summary, row.status) == ("The keeper denies that he poisoned the birds", "actual")
    assert (denied.text, status_of(denied), claimant_of(denied)) == ("poisoned", "alleged", None)


def test_an_account_runs_on_until_a_finding(nlp):
    text = (
        "Mrs Oake's case is as follows. The builder arrived on 3 June. He removed a supporting "
        "wall. The ceiling fell that night.\n\nI find that a pipe burst in the loft."
    )
    found = verdicts(annotate(nlp, text))
    assert {found[word][0] for word in ("arrived", "removed", "fell")} == {"alleged"}
    assert found["burst"] == ("actual", None)


def test_a_claimant_needs_no_entities(nlp):
    doc = nlp(DISPUTE, disable=["mention_detector", "bridging_resolver"])
    assert verdicts(doc)["changed"] == ("alleged", "Mr Quist")


def test_without_the_detector_there_are_no_claims(nlp):
    doc = nlp(DISPUTE, disable=["claim_detector"])
    assert to_record(doc).claims is None
    assert all(status != "alleged" and not who for status, who in verdicts(doc).values())


def test_a_users_correction_stands(nlp):
    doc = nlp("The bridge opened in 1932.")
    event = span_of(doc, "opened")
    event._.event = replace(event._.event, actual=False)
    assert verdicts(doc)["opened"][0] == "hypothetical"


def test_claims_and_salience_survive_saving_merging_and_retokenizing(nlp, dispute):
    (doc,) = DocBin().from_bytes(DocBin(docs=[dispute]).to_bytes()).get_docs(nlp.vocab)
    merged = merge_docs([annotate(nlp, "It rained.", "2022-01-10"), doc])
    with merged.retokenize() as retokenizer:
        retokenizer.merge(span_of(merged, "Mr Quist"))
    assert verdicts(realign_spans(merged))["changed"] == ("alleged", "Mr Quist")
    before, after = ([x.score for x in to_record(own).salience] for own in (dispute, merged))
    assert after[-len(before) :] == before


def test_a_record_has_the_claims(dispute):
    record = Record.model_validate_json(to_record(dispute).model_dump_json())
    (claim,) = (x for x in record.claims if DISPUTE[x.start : x.end] == "changed")
    assert claim.stance == "alleged"
    assert DISPUTE[claim.source.start : claim.source.end] in ("Mr", "Quist")


def test_the_threshold_is_a_probability(nlp):
    with pytest.raises(DiscourseError, match="threshold is from 0 to 1"):
        nlp.create_pipe("discourse_claim_detector", config={"threshold": 2.0})


def test_what_the_author_does_not_find_is_no_fact(nlp):
    doc = nlp("Ms Roy alleges that the porter pushed her. I do not find that he kicked her.")
    assert verdicts(doc)["kicked"][0] != "actual"


def test_a_new_report_has_its_own_source(nlp):
    text = (
        "Ida Berg said that the pier collapsed. Shops have lost half their trade, according to "
        "the local traders' association."
    )
    assert "association" in verdicts(nlp(text))["lost"][1]
