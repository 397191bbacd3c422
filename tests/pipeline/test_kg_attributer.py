from pathlib import Path

import numpy
import pytest
import spacy
from spacy.tokens import DocBin

from spacy_discourse import DiscourseError, merge_docs
from spacy_discourse.knowledge.graph import Graph
from spacy_discourse.knowledge.matrices import Matrices
from spacy_discourse.knowledge.priors import OrderPriors
from spacy_discourse.knowledge.table import VectorTable
from spacy_discourse.pipeline.kg_attributer.component import KGAttributer
from tests.helpers import HOUSE, SAMPLE, span_of

ONTOLOGY = "HeartValve\tpart_of\theart\nheart\tis_a\torgan\nlung\tis_a\torgan\nsoup\tis_a\tfood\n"
BANKS = Graph(
    {"bank.money": {"bank": 9}, "bank.river": {"bank": 1, "shore": 0}, "bank.tilt": {"bank": 0}},
    set(),
    parts_of_speech={"bank.money": "n", "bank.river": "n", "bank.tilt": "v"},
    definitions={"bank.money": "a bank that lends money", "bank.river": "the land beside a river"},
)


@pytest.fixture
def saved(tmp_path):
    def save(table, name="table.npz"):
        (tmp_path / name).write_bytes(table.to_bytes())
        return tmp_path / name

    return save


@pytest.fixture
def banks(saved):
    return saved(Matrices(BANKS).table_of_concepts(numpy.eye(3), senses=True), "banks.npz")


def attributer(table, senses="word"):
    pipe = KGAttributer("kg_attributer", senses=senses)
    pipe.initialize(table=table)
    return pipe


def parsed(nlp, text):
    return next(nlp.pipe([text], disable=nlp.pipe_names[nlp.pipe_names.index("event_tagger") :]))


@pytest.mark.parametrize(
    "text, sense",
    [
        ("We sat on the bank. It was cold. The rivers had frozen.", "bank.river"),
        ("We sat on the bank. It was cold. We left. The rivers had frozen.", "bank.money"),
        ("They will bank near the river.", "bank.tilt"),
    ],
)
def test_lesk_goes_by_part_of_speech_then_by_nearby_words_then_by_use(nlp, banks, text, sense):
    fresh = attributer(banks, "lesk")(parsed(nlp, text))
    (doc,) = DocBin().from_bytes(DocBin(docs=[fresh]).to_bytes()).get_docs(nlp.vocab)
    merged = merge_docs([fresh, doc])
    assert [token._.kg_sense for token in merged if token.text == "bank"] == [sense, sense]
    bank = span_of(doc, "bank")
    assert bank._.kg_sense == bank[0]._.kg_sense == sense
    assert bank._.kg_vector.tolist() == [name == sense for name in BANKS.words]
    assert doc[0]._.kg_sense is None


def test_averaging_weighs_senses_equally_and_a_word_weighs_them_by_use(nlp, banks):
    doc = parsed(nlp, "We sat on the bank.")
    average = attributer(banks, "average")(doc)[4]._.kg_vector
    assert average.tolist() == pytest.approx([0.5**0.5, 0.5**0.5, 0])
    money, river, tilt = attributer(banks)(doc)[4]._.kg_vector
    assert money > river > tilt > 0
    assert doc[4]._.kg_sense is None


def test_senses_are_derived_for_a_table_of_words():
    table = Matrices(BANKS).with_senses(VectorTable.from_floats(["bank", "shore"], numpy.eye(2)))
    money, river, _ = table.senses.rows
    assert money[0] > money[1] and river[1] > river[0]


def test_a_wrong_setting_of_senses_is_named(saved):
    with pytest.raises(DiscourseError, match="one of word, average, lesk, not 'first'"):
        KGAttributer("kg_attributer", senses="first")
    with pytest.raises(DiscourseError, match="embed --senses"):
        attributer(saved(VectorTable.from_floats(["bank"], numpy.ones((1, 2)))), "lesk")


def test_several_tables_are_concatenated_saved_and_merged(nlp, saved, banks, tmp_path):
    food = saved(VectorTable.from_floats(["food_bank", "soup"], numpy.eye(2)))
    pipe = attributer([food, banks], "lesk")
    pipe.to_disk(tmp_path / "pipe")
    text = "The food bank has soup."
    for copy in (
        KGAttributer("copy", senses="lesk").from_bytes(pipe.to_bytes()),
        KGAttributer("copy", senses="lesk").from_disk(tmp_path / "pipe"),
    ):
        doc = copy(parsed(nlp, text))
        assert copy.graph_width == 5
        assert span_of(doc, "The food bank")._.kg_sense == "bank.money"
        doc = merge_docs([copy(parsed(nlp, "Hello.")), doc])
        both = span_of(doc, "The food bank")._.kg_vector
        assert both.tolist() == pytest.approx([0.5**0.5, 0, 0.5**0.5, 0, 0])
        assert span_of(doc, "soup")._.kg_vector.tolist() == [0, 1, 0, 0, 0]
    attributer(food).to_disk(tmp_path / "pipe")
    assert KGAttributer("copy").from_disk(tmp_path / "pipe").graph_width == 2


def test_a_config_names_several_tables(banks):
    config = {"initialize": {"components": {"kg": {"table": [str(banks), str(banks)]}}}}
    nlp = spacy.blank("en", config=config)
    nlp.add_pipe("discourse_kg_attributer", "kg", config={"senses": "average"})
    nlp.initialize()
    assert nlp.get_pipe("kg").graph_width == 6


def test_two_commands_lead_from_an_ontology_to_an_attributer(cli):
    Path("ontology.tsv").write_text(ONTOLOGY)
    assert "s of CPU" in cli("embed ontology.tsv ontology.npz --method wnv").out
    cli("make-attributer ontology.npz -o ontology")
    doc = spacy.load("ontology")("The heart valves and a lung were in the soup.")
    valve, lung, soup = (span_of(doc, x)._.kg_vector for x in ("heart valves", "a lung", "soup"))
    assert valve @ lung > valve @ soup + 0.3

    Path("note.txt").write_text("The heart needs a stent.")
    report = cli("coverage note.txt --table ontology.npz").out
    assert "| 2 nouns | 1 verbs |" in report and "| 50.0% | 0.0% | need, stent |" in report
    assert (
        "mentions |" in cli(f"coverage {SAMPLE}/stories.jsonl --labelled --table ontology.npz").out
    )
    assert "needs --method path2vec" in cli("embed ontology.tsv x.npz --similarity wup", 1).err


def test_an_order_graph_comes_from_text_and_embeds(cli):
    Path("stories.xml").write_text(f"<data><instance><text>{HOUSE}</text></instance></data>")
    Path("more.txt").write_text(HOUSE)
    assert "from 2 texts" in cli("order-graph stories.xml more.txt -o order.tsv").out
    assert OrderPriors.from_file("order.tsv").features("sell", "buy")[:2] == [1, 0]
    assert "from 1 texts" in cli("order-graph stories.xml more.txt -o x.tsv --max-words 5").out
    Path("test.txt").write_text(HOUSE + " Then it rained all day.")
    Path("test.tsv").write_text(f"7\t{HOUSE.upper()} Then it rained\tWhy?")
    assert "from 1 texts" in cli("order-graph test.txt more.txt -o x.tsv --exclude test.tsv").out
    assert "is an input" in cli("order-graph more.txt -o more.txt", 1).err
    cli("embed order.tsv order.npz --method ukge --width 4")
    assert {"sell", "buy"} <= set(VectorTable.from_bytes(Path("order.npz").read_bytes()).index)
