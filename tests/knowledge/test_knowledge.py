import numpy
import pytest

from spacy_discourse import FormatError
from spacy_discourse.knowledge.graph import read_graph
from spacy_discourse.knowledge.table import VectorTable
from spacy_discourse.knowledge.walks import embed_by_walks
from tests.helpers import SAMPLE, span_of


def test_walks_put_neighbours_together_and_repeat():
    graph = read_graph(SAMPLE / "lexicon.xml")
    table = VectorTable.from_bytes(embed_by_walks(graph, width=16, rounds=200).to_bytes())
    rows = table.rows / numpy.linalg.norm(table.rows, axis=1, keepdims=True)
    car, wheel, soup = (rows[table.index[word]] for word in ("car", "wheel", "soup"))
    assert car @ wheel > car @ soup + 0.3
    assert (embed_by_walks(graph, width=16, rounds=200).rows == table.rows).all()


def test_a_file_that_is_no_table_or_graph_is_named(tmp_path):
    with pytest.raises(FormatError, match="notes.npz: not a vector table"):
        VectorTable.from_bytes(b"notes", "notes.npz")
    with pytest.raises(FormatError, match="story.txt: not a WN-LMF"):
        read_graph(SAMPLE / "story.txt")
    with pytest.raises(FormatError, match="not a WordNet database"):
        read_graph(tmp_path)


@pytest.mark.parametrize(
    "text, phrase, same_as",
    [
        ("She painted the old wooden doors.", "the old wooden doors", "door"),
        ("She painted one of the doors.", "one of the doors", "door"),
        ("She painted the door of the barn.", "the door of the barn", "door"),
        ("She bought it.", "bought", "buy"),
    ],
)
def test_a_span_has_the_vector_of_its_semantic_heads_lemma(nlp, text, phrase, same_as):
    vector = span_of(nlp(text), phrase)._.kg_vector
    assert numpy.linalg.norm(vector) == pytest.approx(1)
    assert (vector == span_of(nlp("We buy a door."), same_as)._.kg_vector).all()


def test_multi_word_entries_come_first(nlp):
    doc = nlp("They ate a hot dog in Hong Kong and saw a cat in Shanghai.")
    city = span_of(doc, "Hong Kong")._.kg_vector
    assert city @ span_of(doc, "Shanghai")._.kg_vector > 0.5
    assert not span_of(doc, "Kong")._.kg_vector.any()
    assert span_of(doc, "a hot dog")._.kg_vector @ span_of(doc, "dog")._.kg_vector < 0.9


def test_no_entry_gives_zeros(nlp):
    doc = nlp("He saw a zxqvwump in it.")
    assert [token.text for token in doc if token._.kg_vector.any()] == ["saw"]
    assert span_of(doc, "a zxqvwump")._.kg_vector.tolist() == [0] * len(doc[1]._.kg_vector)
