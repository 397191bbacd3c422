import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_discourse import merge_docs, realign_spans
from spacy_discourse.annotations.entities import entity_of, set_entities, speaker_of, sure_name
from spacy_discourse.annotations.gold import to_record
from spacy_discourse.annotations.types import Bridge, Entity
from spacy_discourse.errors import DiscourseError


@pytest.fixture
def doc():
    doc = Doc(
        spacy.blank("en").vocab,
        words=["Ann", "Lee", "and", "Bo", "say", "we", "thanked", "her"],
        heads=[4, 0, 3, 0, 4, 6, 4, 6],
        deps=["nsubj", "flat", "cc", "conj", "ROOT", "nsubj", "ccomp", "obj"],
    )
    entities = [
        Entity("Bo", "person", [doc[3:4]]),
        Entity("Ann Lee", "person", [doc[7:8], doc[0:2]]),
        Entity("Ann Lee and Bo", "person", [doc[0:4], doc[5:6]]),
    ]
    set_entities(doc, entities, {(30, 33): "Ann Lee"}, {(19, 21): (12, 14)})
    return doc


def described(doc):
    return [(x.name, x.kind, [span.text for span in x.mentions]) for x in doc._.entities]


def clusters(doc):
    return {key: [x.start for x in group] for key, group in doc.spans.items() if "coref" in key}


def test_entities_and_their_mentions_are_in_reading_order(doc):
    assert described(doc) == [
        ("Ann Lee and Bo", "person", ["Ann Lee and Bo", "we"]),
        ("Ann Lee", "person", ["Ann Lee", "her"]),
        ("Bo", "person", ["Bo"]),
    ]
    assert clusters(doc) == {"coref_clusters_1": [0, 5], "coref_clusters_2": [0, 7]}
    assert doc._.entities[1].mentions == (doc[0:2], doc[7:8])
    assert not doc.ents


def test_words_find_the_mention_that_they_are_or_head(doc):
    both, ann, _ = doc._.entities
    assert [entity_of(x) for x in (doc[0:4], doc[0:2], doc[0], doc[1], doc[4])] == [
        both,
        ann,
        ann,
        ann,
        None,
    ]
    assert len({entity_of(doc[7]), ann}) == 1


def test_a_docbin_keeps_them(doc):
    (copy,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(doc.vocab)
    assert described(copy) == described(doc)
    assert (sure_name(copy[7]), sure_name(copy[5]), speaker_of(copy[5]).name) == (
        "Ann Lee",
        None,
        "Bo",
    )


def test_merged_docs_keep_their_clusters_apart(doc):
    merged = merge_docs([doc, doc])
    assert described(merged) == 2 * described(doc)
    assert list(clusters(merged).values()) == [[0, 5], [0, 7], [8, 13], [8, 15]]
    assert speaker_of(merged[13]).mentions[0].start == 11


def test_they_outlast_retokenizing(doc):
    before = described(doc)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])
    assert described(realign_spans(doc)) == before
    assert clusters(doc)["coref_clusters_2"] == [0, 6]
    assert entity_of(doc[0]).name == sure_name(doc[6]) == "Ann Lee"


def test_a_record_has_each_mentions_entity_and_each_entitys_name(doc):
    record = to_record(doc)
    names = {x.id: x.name for x in record.entities}
    found = {record.text[x.start : x.end]: (names[x.entity], x.label) for x in record.mentions}
    assert found["her"] == found["Ann Lee"] == ("Ann Lee", "person")


def test_a_bridge_has_its_antecedents_entity(doc):
    doc._.bridges = [Bridge(doc[3:4], doc[7:8])]
    assert doc._.bridges[0].entity.name == "Ann Lee"


def test_setting_them_again_leaves_no_old_cluster(doc):
    doc._.entities = [Entity("Bo", mentions=[doc[3:4]])]
    assert clusters(doc) == {}
    assert sure_name(doc[7]) is None


def test_two_entities_cannot_share_a_mention(doc):
    with pytest.raises(DiscourseError, match="'B' needs mentions that no other has"):
        doc._.entities = [Entity(name, mentions=[doc[3:4]]) for name in "AB"]
