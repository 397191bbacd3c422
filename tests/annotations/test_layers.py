"""A new layer needs only its own declaration to merge, realign and export."""

import pytest
import spacy

from spacy_discourse import merge_docs, realign_spans
from spacy_discourse.annotations import attributes, layers, store
from spacy_discourse.annotations.layer import DocValue, RowLayer, SpanLayer
from spacy_discourse.formats import Record


@pytest.fixture
def make_doc(monkeypatch):
    added = (
        DocValue(name="author"),
        SpanLayer(name="places", relative_to=["author"], detached={"is_home": None}),
        RowLayer(name="visits", spans=["who", "where"]),
    )
    monkeypatch.setattr(layers, "LAYERS", layers.LAYERS + added)
    nlp = spacy.blank("en")

    def make(author):
        doc = nlp(f"{author} saw New York")
        doc.spans["places"] = [doc[3:]]
        store.write(doc, "author", author)
        attributes.update(doc[3:], "places", {"is_home": True, "size": 8})
        visit = {"who": store.pack_span(doc[:1]), "where": store.pack_span(doc[3:])}
        store.write(doc, "visits", [visit])
        return doc

    return make


@pytest.mark.parametrize("second, author, is_home", [("Ana", "Ana", True), ("Bo", None, None)])
def test_new_layers_merge(make_doc, second, author, is_home):
    merged = merge_docs([make_doc("Ana"), make_doc(second)])
    assert store.read(merged, "author") == author
    found = [attributes.stored(span, "places") for span in merged.spans["places"]]
    assert found == [{"is_home": is_home, "size": 8}] * 2
    visits = store.read(merged, "visits")
    assert [store.unpack_span(merged, visit["who"]).start for visit in visits] == [0, 4]


def test_a_new_layer_realigns(make_doc):
    doc = make_doc("Ana")
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[2:])
    (place,) = realign_spans(doc).spans["places"]
    assert (place.text, attributes.stored(place, "places")["size"]) == ("New York", 8)


def test_the_record_has_a_field_for_each_exported_layer():
    assert {layer.name for layer in layers.LAYERS if layer.export} <= set(Record.model_fields)
