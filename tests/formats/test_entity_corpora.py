from collections import defaultdict

import pytest

from spacy_discourse.errors import FormatError
from spacy_discourse.formats.litbank import read_litbank
from spacy_discourse.formats.marked_entities import read_marked_entities
from tests.helpers import MODEL_LABELS


def clusters(record):
    found = defaultdict(list)
    for mention in sorted(record.mentions, key=lambda x: x.start):
        found[mention.entity, mention.label].append(record.text[mention.start : mention.end])
    return [(kind, words) for (_, kind), words in found.items()]


@pytest.fixture
def novel(tmp_path):
    files = {
        "coref/tsv/a.txt": "Ann , a nurse , left York .\n“ I am off , ” she said .\n",
        "coref/tsv/a.ann": "MENTION\tT1\t0\t0\t0\t0\tAnn\tPER\tPROP\n"
        "MENTION\tT2\t0\t2\t0\t3\ta nurse\tPER\tNOM\nMENTION\tT3\t0\t6\t0\t6\tYork\tGPE\tPROP\n"
        "MENTION\tT4\t1\t1\t1\t1\tI\tPER\tPRON\n"
        "COREF\tT1\tAnn-0\nCOREF\tT3\tYork-1\nCOREF\tT4\tAnn-0\nAPPOS\tT2\tT1\n",
        "quotations/tsv/a.ann": "QUOTE\tQ1\t1\t0\t1\t5\t“ I am off , ”\nATTRIB\tQ1\tAnn-0\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, "utf8")
    return tmp_path / "coref/tsv/a.ann"


def test_litbank_gets_spacing_paragraphs_and_appositions(novel):
    record = read_litbank(novel)
    assert record.text == "Ann, a nurse, left York.\n\n“I am off,” she said."
    assert clusters(record) == [("person", ["Ann", "a nurse", "I"]), ("place", ["York"])]
    assert not record.has_whole("mentions")


def test_a_litbank_mention_outside_the_text_names_its_line(novel):
    novel.write_text("MENTION\tT1\t7\t0\t7\t0\tAnn\tPER\tPROP\n")
    with pytest.raises(FormatError, match=r"a\.ann.*1.*sentence 7"):
        read_litbank(novel)


def test_marks_may_nest(tmp_path):
    (tmp_path / "a.txt").write_text("version 1\n=== a\n{Ann|p1} sold {{her|p1} van|t1}.\n")
    (record,) = read_marked_entities(tmp_path / "a.txt")
    assert record.text == "Ann sold her van."
    assert clusters(record) == [("person", ["Ann", "her"]), ("object", ["her van"])]


@pytest.mark.parametrize("line", ["{Ann left", "Ann|p1} left", "{Ann|x1} left"])
def test_a_broken_mark_names_its_line(tmp_path, line):
    (tmp_path / "a.txt").write_text(f"version 1\n=== a\n{line}\n")
    with pytest.raises(FormatError, match=r"a\.txt.*3"):
        read_marked_entities(tmp_path / "a.txt")


def test_no_model_labelled_text_is_in_both_splits():
    files = (MODEL_LABELS / "entities" / f"{split}.txt" for split in ("train", "dev"))
    train, dev = ({x.text for x in read_marked_entities(file)} for file in files)
    assert train and dev and not train & dev
