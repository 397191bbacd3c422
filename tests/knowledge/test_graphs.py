import gzip
import math

import numpy
import pytest
import torch

from spacy_discourse import DiscourseError, FormatError
from spacy_discourse.knowledge import factorisation
from spacy_discourse.knowledge.factorisation import embed_by_factorisation
from spacy_discourse.knowledge.graph import order_graph, read_graph
from spacy_discourse.knowledge.path2vec import embed_by_path2vec
from spacy_discourse.knowledge.priors import OrderPriors
from spacy_discourse.knowledge.senses import unit
from spacy_discourse.knowledge.taxonomy import SIMILARITIES, Taxonomy
from spacy_discourse.knowledge.triples import Triple, read_conceptnet, read_triples
from spacy_discourse.knowledge.ukge import embed_by_ukge, fit_confidence
from tests.helpers import SAMPLE

DUMP = (
    '/a/[x]\t/r/HasSubevent\t/c/en/sew/v\t/c/en/thread_needle\t{"weight": 3.0}\n'
    '/a/[y]\t/r/IsA\t/c/en/cat/n/wn/animal\t/c/en/pet\t{"weight": 1.0}\n'
    '/a/[z]\t/r/Synonym\t/c/fr/chat\t/c/en/cat\t{"weight": 1.0}\n'
)
COUNTS = (
    "peel.01\tboil.01\tbefore\t5\nboil.02\tpeel.01\tafter\t1\n"
    "boil.01\tpeel.01\tbefore\t1\nboil.01\tpeel.01\tundef\t1\nboil.01\teat.01\tbefore\t9\n"
)


@pytest.fixture
def write(tmp_path):
    def write(text, name="graph.txt", encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding)
        return tmp_path / name

    return write


@pytest.fixture(scope="module")
def lexicon():
    return read_graph(SAMPLE / "lexicon.xml")


@pytest.mark.parametrize(
    "text, facts",
    [
        ("Heart valve\tpart of\theart\t0.5\n", {("heart_valve", "part_of", "heart"): 0.5}),
        ("Id\tSource\tTarget\tType\r\n\r\n7\tcat\tpet\tIsA\r\n", {("cat", "isa", "pet"): 1}),
        ("HasA\tcat\teye\n", {("cat", "hasa", "eye"): 1}),
        (DUMP, {("sew", "hassubevent", "thread_needle"): 1, ("cat", "isa", "pet"): 0.5}),
        (
            "## Notice\nwed [similar] marry :: 9.5\nwed [unk] go :: 0\n",
            {("wed", "similar", "marry"): 1},
        ),
    ],
)
def test_the_format_is_told_from_the_first_line(write, text, facts):
    assert read_graph(write(text)).facts == pytest.approx(facts)


def test_conceptnet_is_filtered_by_relation_and_may_be_gzipped(tmp_path):
    (tmp_path / "dump.csv.gz").write_bytes(gzip.compress(DUMP.encode()))
    found = list(read_conceptnet(tmp_path / "dump.csv.gz", {"HasSubevent"}))
    assert found == [Triple("sew", "HasSubevent", "thread needle", 3)]


def test_an_ontologys_names_become_words(write):
    lines = [
        "Term\tRelation\tParent",
        "ex:PartOfSpeech\tis a\t<http://example.org/o#VitaminD>",
        "ECGLead\tis a\tType2Diabetes",
    ]
    words = {name for names in read_graph(write("\n".join(lines))).words.values() for name in names}
    assert {"part_of_speech", "vitamin_d", "ecg_lead", "type_2_diabetes"} <= words
    assert "term" not in words


def test_a_spreadsheets_unicode_text_reads(write):
    path = write('"café, small"\tis a\t"2"" shop"\t\t\r\n', encoding="utf-16")
    assert list(read_triples(path)) == [Triple("café, small", "is a", '2" shop')]


@pytest.mark.parametrize(
    "text, message",
    [
        ("a\tb\tc\nd\te\n", "line 2: expected head, relation, tail .* found 2 columns"),
        ("a\tb\tc\t0,5\n", "line 1: the weight '0,5' is not a number"),
        ("a\tb\tc\tnan\n", "line 1: the weight 'nan' is not a number"),
        ("a\t\tc\n", "line 1: the relation is empty"),
        ("a,b,c\n", "line 1 has no tab"),
        ("head\trelation\ttail\n", "holds no triples"),
        ("", "it is empty"),
        (COUNTS + "a\tb\tduring\t1\n", "line 6: the relation 'during' is none of"),
        (DUMP.replace("3.0", ""), "line 1: the last column is not JSON"),
        ("a [similar] b :: 1\nb c\n", "line 2: expected a line such as"),
    ],
)
def test_a_bad_graph_is_named_with_its_line(write, text, message):
    with pytest.raises(FormatError, match=f"graph.txt.*{message}"):
        read_graph(write(text))


def test_the_public_graphs_read(assets):
    verbs = read_graph(next((assets / "verbocean").glob("*.txt")))
    assert ("reject", "happens-before", "abandon") in verbs.facts
    assert ("test", "antonym", "breeze") in read_graph(assets / "conceptnet/assertions.csv").facts


def test_priors_pool_frames_and_directions_and_favour_the_commonest_relation(write, tmp_path):
    OrderPriors.from_file(write(COUNTS)).to_file(tmp_path / "again.tsv")
    priors = OrderPriors.from_bytes(OrderPriors.from_file(tmp_path / "again.tsv").to_bytes())
    assert priors.features("Peel", "boil") == [6 / 8, 1 / 8, math.log1p(8)]
    assert priors.features("boil", "peel") == [1 / 8, 6 / 8, math.log1p(8)]
    assert priors.features("peel", "eat") == [0] * OrderPriors.FEATURES
    with pytest.raises(FormatError, match="not stored order priors"):
        OrderPriors.from_bytes(b"notes")


@pytest.mark.parametrize("directed", [True, False])
def test_only_the_directed_score_tells_before_from_after(write, directed):
    graph = order_graph(OrderPriors.from_file(write(COUNTS)))
    model, relations = fit_confidence(graph, directed=directed, width=8)
    boil, eat = (list(graph.words).index(word) for word in ("boil", "eat"))
    before = relations.index("before")
    forward, backward = model(torch.tensor([[boil, before, eat], [eat, before, boil]]))[0].tolist()
    assert forward > backward + 0.6 if directed else forward == backward


@pytest.mark.parametrize(
    "embed",
    [
        lambda graph: embed_by_factorisation(graph, width=8),
        lambda graph: embed_by_factorisation(graph, width=128),
        lambda graph: embed_by_path2vec(graph, width=16, rounds=2),
        lambda graph: embed_by_ukge(graph, width=8),
    ],
)
def test_each_method_puts_relatives_together_and_repeats(lexicon, embed):
    table = embed(lexicon)
    car, bus, soup = (unit(table.rows[table.index[word]]) for word in ("car", "bus", "soup"))
    assert car @ bus > car @ soup + 0.1
    assert set(table.index) == {word for words in lexicon.words.values() for word in words}
    assert (embed(lexicon).rows == table.rows).all()


def test_the_sparse_factorisation_agrees_with_the_dense_one(lexicon, monkeypatch):
    monkeypatch.setattr(factorisation, "_PROBES", 20_000)
    sparse = unit(embed_by_factorisation(lexicon, width=2).rows)
    dense = unit(embed_by_factorisation(lexicon, width=40).rows[:, :2])
    assert numpy.corrcoef((sparse @ sparse.T).ravel(), (dense @ dense.T).ravel())[0, 1] > 0.95


def test_the_four_similarities(write):
    edges = ["pet is_a animal", "cat is_a pet", "dog is_a pet", "eel is_a animal"]
    taxonomy = Taxonomy(read_graph(write("\n".join(edges).replace(" ", "\t"))))
    ids = taxonomy.matrices.concept_ids
    a, b = numpy.array([ids["cat"]] * 3), numpy.array([ids[x] for x in ("cat", "dog", "eel")])
    expected = {
        "shp": [1, 1 / 3, 1 / 4],
        "lch": [1, math.log(6 / 3) / math.log(6), math.log(6 / 4) / math.log(6)],
        "wup": [1, 4 / 6, 2 / 5],
        "jcn": [1, 1 / (1 + 2 * math.log(3)), 1 / (1 + 2 * math.log(5))],
    }
    for measure in SIMILARITIES:
        assert taxonomy.similarity(measure, a, b).tolist() == pytest.approx(expected[measure])


def test_path2vec_takes_cycles_and_asks_for_a_hierarchy(write):
    graph = read_graph(write("a\tis a\tb\nb\trdfs:subClassOf\ta\nc\tnear\ta\n"))
    assert embed_by_path2vec(graph, width=4).rows.any(axis=1).all()
    with pytest.raises(DiscourseError, match="needs a hierarchy"):
        embed_by_path2vec(read_graph(write("c\tnear\ta\n")))


def test_information_content_comes_from_a_file(write):
    graph = read_graph(write("cat\tis_a\tpet\ndog\tis_a\tpet\n"))
    graph.by_offset = {"1n": "pet", "2n": "cat", "3n": "dog"}
    taxonomy = Taxonomy(graph, write("wnver::x\n1n 97 ROOT\n2n 49\n3n 0\n", "ic.dat"))
    cat, pet, dog = (numpy.array([i]) for i in range(3))
    assert taxonomy.similarity("jcn", cat, pet) == pytest.approx(1 / (1 + math.log(2)))
    assert taxonomy.similarity("jcn", dog, pet) == pytest.approx(1 / (1 + math.log(100)))
    with pytest.raises(FormatError, match="ic.dat, line 1: the graph has no synset 4n"):
        Taxonomy(graph, write("4n 1\n", "ic.dat"))
