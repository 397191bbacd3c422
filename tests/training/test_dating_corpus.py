"""Preparing the corpora that say when events happened."""

import pytest

from spacy_discourse import DiscourseError
from spacy_discourse.formats import read_jsonl
from spacy_discourse.training.dating_corpus import prepare_dating
from spacy_discourse.training.prepare import prepare
from tests.helpers import MODEL_LABELS


def test_dated_texts_are_split_by_genre_and_number(cli, tmp_path):
    for folder in ("corpus/train", "labels"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "none.cfg").write_text("[dating_corpora]\n")
    for names in (["old-001"], ["bio-001", "bio-024", "mail-019"]):
        texts = "".join(f"=== {name} -\nShe {{left|1990}}.\n" for name in names)
        (tmp_path / "labels" / "a.txt").write_text(f"version 1\n{texts}")
        cli("prepare-dating corpus . --model-labels labels --config none.cfg")
    found = {(x.parent.name, x.stem) for x in tmp_path.glob("corpus/dating/*/*")}
    assert found == {("train", "dated-bio"), ("dev", "dated-bio"), ("test", "dated-mail")}


def test_the_corpus_must_be_prepared_first(tmp_path):
    with pytest.raises(DiscourseError, match="Run the prepare command first"):
        prepare_dating(tmp_path, tmp_path)


@pytest.mark.filterwarnings("ignore:.*skipped")
def test_the_real_corpora_fit_their_model_labels_and_split_cleanly(assets, tmp_path):
    general = {path: path.read_bytes() for path in prepare(tmp_path, assets=assets, labels=[])}
    counts = prepare_dating(tmp_path, assets, MODEL_LABELS / "dates")
    assert all(path.read_bytes() == data for path, data in general.items())
    sizes = {
        name: [counts[tmp_path / "dating" / x / f"{name}.jsonl"] for x in ("train", "dev", "test")]
        for name in ("tdg", "storyline", "eventtime", "wikiwars")
    }
    assert sizes["tdg"] == [399, 50, 50] and sizes["storyline"] == [201, 32, 25]
    assert sizes["eventtime"] == [22, 5, 9] and sizes["wikiwars"] == [13, 3, 6]
    assert counts[tmp_path / "dating" / "train" / "dated-public.jsonl"]
    splits = {}
    for path in (*general, *counts):
        for record in read_jsonl(path) if path.stem != "qa-tempeval" else ():
            source = record.id.partition(":")[0]
            assert splits.setdefault(source, path.parent.name) == path.parent.name
