"""What training learns from beside the gold: model labels, and the primer."""

import gzip
import json

import pytest

from spacy_discourse import DiscourseError, FormatError
from spacy_discourse.formats import Record, read_jsonl, read_tne, write_jsonl
from spacy_discourse.scoring.bridging import score_bridges
from spacy_discourse.scoring.spans import score_mentions
from spacy_discourse.training.model_labels import read_model_labels, text_checksum
from spacy_discourse.training.positions import interval_relation, parse_position, start_order
from spacy_discourse.training.prepare import prepare
from spacy_discourse.training.pretraining import prepare_pretraining
from spacy_discourse.training.corpora.pseudo_bridges import with_pseudo_bridges
from tests.helpers import MODEL_LABELS

STAY = "Ana stayed, slept and ate, but never called."
HOUSE_SALE = "A house was sold. The roof of the house leaked. Its door stuck. A window broke."


@pytest.mark.parametrize(
    "a, b, relation, starts",
    [
        ("1", "2.5", "BEFORE", "BEFORE"),
        ("3-5", "5-7", "BEFORE", "BEFORE"),
        ("5", "5", "SIMULTANEOUS", "VAGUE"),
        ("3-7", "3-7", "SIMULTANEOUS", "VAGUE"),
        ("5", "5-7", "IS_INCLUDED", "VAGUE"),
        ("7", "5-7", "IS_INCLUDED", "AFTER"),
        ("2-6", "2..6", "INCLUDES", "BEFORE"),
        ("2..6", "6", "BEFORE", "BEFORE"),
        ("2..6", "2", "AFTER", "AFTER"),
        ("2..6", "4", "VAGUE", "VAGUE"),
        ("2..6", "2..6", "VAGUE", "VAGUE"),
        ("1..3-5..9", "1..3-5..9", "VAGUE", "VAGUE"),
        ("1..3-5..9", "4", "INCLUDES", "BEFORE"),
        ("3-5..9", "6", "VAGUE", "BEFORE"),
        ("3-7", "5-9", "VAGUE", "BEFORE"),
    ],
)
def test_positions_give_only_the_order_that_must_hold(a, b, relation, starts):
    a, b = parse_position(a), parse_position(b)
    assert (interval_relation(a, b), start_order(a, b)) == (relation, starts)


def write_labels(folder, **changes):
    marks = {"stayed": "1-4..8", "slept": "2", "ate": "6", "called": "!"}
    events = [[STAY.index(word), STAY.index(word) + len(word), x] for word, x in marks.items()]
    line = {"version": 1, "id": "stay", "checksum": text_checksum(STAY), "now": "9"}
    path = folder / "labels.jsonl"
    path.write_text(json.dumps(line | {"events": events} | changes))
    return path


def test_model_labels_become_links_on_the_public_text(tmp_path):
    path = write_labels(tmp_path)
    (record,) = read_model_labels(path, {"stay": Record(text=STAY)})
    words = {x.id: STAY[x.start : x.end] for x in record.events} | {"dct": "now"}
    assert {(words[x.source], x.relation, words[x.target], x.scheme) for x in record.tlinks} == {
        ("stayed", "INCLUDES", "slept", "interval"),
        ("stayed", "BEFORE", "ate", "matres"),
        ("slept", "BEFORE", "ate", "interval"),
        *((word, "BEFORE", "now", "interval") for word in ("stayed", "slept", "ate")),
    }
    assert [(x.actual, x.negated) for x in record.events[2:]] == [(True, False), (False, True)]
    assert not list(read_model_labels(path, {}))


@pytest.mark.parametrize(
    "change, cause",
    [
        ({"checksum": "0"}, "made for another text of stay"),
        ({"now": "soon"}, "'soon' is not a position"),
        ({"now": "7-3"}, "runs backwards"),
        ({"events": [[0, 999, "1"]]}, "not a span of the text"),
        ({"mentions": [[0, 3]], "bridges": [[1, 0]]}, "no mention has that id"),
        ({"version": 2}, "version"),
    ],
)
def test_bad_model_labels_name_their_line(tmp_path, change, cause):
    with pytest.raises(FormatError, match=f"labels.jsonl, line 1: .*{cause}"):
        list(read_model_labels(write_labels(tmp_path, **change), {"stay": Record(text=STAY)}))


def test_our_own_texts_are_split_without_the_public_corpora(tmp_path):
    counts = prepare(tmp_path, assets=None, labels=[], model_labels=MODEL_LABELS)
    sizes = [counts[tmp_path / x / "genres.jsonl"] for x in ("extended", "dev", "test")]
    assert sizes == [128, 16, 16]
    held_out = read_jsonl(tmp_path / "test" / "genres.jsonl")
    assert {link.scheme for record in held_out for link in record.tlinks} == {"interval"}


def write_tne(path, text=HOUSE_SALE, as_list=False):
    phrases = ["A house", "The roof", "the house", "Its door", "Its", "A window"]
    nps = {
        x: {"id": x, "first_char": text.index(x), "last_char": text.index(x) + len(x)}
        for x in phrases
    }
    links = [
        ("Its door", "of", "the house"),
        ("Its door", "of", "A house"),
        ("A window", "of", "A house"),
        ("A window", "near", "Its door"),
        ("A house", "of", "A window"),
    ]
    document = {
        "id": path.name,
        "text": text,
        "nps": list(nps.values()) if as_list else nps,
        "np_relations": [{"anchor": a, "preposition": p, "complement": b} for a, p, b in links],
        "coref": [{"id": "c1", "members": ["A house", "the house", "Its"]}],
    }
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(gzip.compress(json.dumps(document).encode()))
    return path


def bridges_of(record):
    words = {x.id: record.text[x.start : x.end] for x in record.mentions}
    return sorted((words[x.anaphor], words[x.antecedent]) for x in record.bridges)


@pytest.mark.parametrize("as_list", [False, True])
def test_tne_gives_its_backward_of_links(tmp_path, as_list):
    (record,) = read_tne(write_tne(tmp_path / "a.gz", as_list=as_list))
    assert bridges_of(record) == [("A window", "A house"), ("Its door", "A house")]
    assert record.partial == ["mentions", "bridges"]


def test_partial_layers_are_not_scored(tmp_path):
    (record,) = read_tne(write_tne(tmp_path / "a.gz"))
    assert score_bridges([(record, record)])["bridges_f"] is None
    assert score_mentions([(record, record)])["mentions_f"] is None


def test_a_cut_off_tne_file_is_named(tmp_path):
    path = write_tne(tmp_path / "a.gz")
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(FormatError, match="a.gz.*not a whole gzip file"):
        read_tne(path)


def test_stated_links_become_bridges(tmp_path):
    record = with_pseudo_bridges(*read_tne(write_tne(tmp_path / "a.gz")))
    assert record.text == "A house was sold. The roof leaked. The door stuck. A window broke."
    assert bridges_of(record) == [(x, "A house") for x in ("A window", "The door", "The roof")]
    assert len(record.mentions) == 4


def test_the_primer_leaves_out_what_overlaps_dev_or_test(tmp_path):
    shared = " The council met on Monday and voted to sell the rest of its land."
    for name, text in {"dev-v1.1": "", "test": shared, "ood": " Nobody minded."}.items():
        write_tne(tmp_path / "tne" / f"{name}.jsonl.gz", HOUSE_SALE + text)
    corpus = tmp_path / "corpus"
    prepare(corpus, assets=None, labels=[])
    write_jsonl(corpus / "test" / "sample.jsonl", [Record(text=f"News.{shared}")])
    with pytest.raises(DiscourseError, match="lacks the corpus 'silver'"):
        prepare_pretraining(corpus, tmp_path)
    silver = tmp_path / "tempeval3" / "Training" / "TE3-Silver-data-0" / "a.tml"
    silver.parent.mkdir(parents=True)
    silver.write_text('<TimeML><TEXT>It <EVENT eid="e1">rained</EVENT>.</TEXT></TimeML>')
    prepare_pretraining(corpus, tmp_path)
    kept = [record.id for record in read_jsonl(corpus / "primer" / "tne.jsonl")]
    assert kept == ["dev-v1.1.jsonl.gz", "ood.jsonl.gz"]
    assert read_jsonl(corpus / "primer" / "silver.jsonl")[0].text == "It rained."
