"""The rougher labels that are read once: TNE, and the silver newswire."""

import gzip
import json

import pytest

from spacy_discourse import DiscourseError, FormatError
from spacy_discourse.formats import Record, read_jsonl, read_tne, write_jsonl
from spacy_discourse.scoring.bridging import score_bridges
from spacy_discourse.scoring.spans import score_mentions
from spacy_discourse.training.corpora.pseudo_bridges import with_pseudo_bridges
from spacy_discourse.training.prepare import prepare
from spacy_discourse.training.pretraining import prepare_pretraining

HOUSE_SALE = "A house was sold. The roof of the house leaked. Its door stuck. A window broke."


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


def test_pretraining_leaves_out_what_overlaps_dev_or_test(cli, tmp_path):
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
    assert cli("prepare-pretraining corpus .").out == cli("prepare-primer corpus .").out
    kept = [record.id for record in read_jsonl(corpus / "primer" / "tne.jsonl")]
    assert kept == ["dev-v1.1.jsonl.gz", "ood.jsonl.gz"]
    assert read_jsonl(corpus / "primer" / "silver.jsonl")[0].text == "It rained."
