import shutil
from pathlib import Path

import pytest

from spacy_discourse.formats import read_jsonl
from tests.helpers import SAMPLE


@pytest.fixture
def treebank(cli):
    """Laid out like the English Web Treebank, with a file in each split."""
    documents = (SAMPLE / "trees.conllu").read_text("utf-8").split("# newdoc")[1:]
    folder = Path("assets/ewt")
    for name in ("sources/email", "file-lists"):
        (folder / name).mkdir(parents=True)
    for split, document in zip(("train", "dev", "test"), documents, strict=False):
        (folder / f"sources/email/{split}.conllu").write_text(f"# newdoc{document}", "utf-8")
        (folder / f"file-lists/files.{split}").write_text(f"email/{split}.conllu\n")
    return folder


def test_a_task_is_split_and_scored_and_other_files_stay(cli, treebank):
    Path("corpus/train").mkdir(parents=True)
    shutil.copytree(SAMPLE / "clinical", "corpus/test")
    Path("corpus/syntax/train").mkdir(parents=True)
    Path("corpus/syntax/train/mine.jsonl").write_text("mine")
    cli("prepare-tasks corpus assets --only syntax")
    texts = {x.text for path in Path("corpus/syntax").glob("*/ewt.jsonl") for x in read_jsonl(path)}
    assert len(texts) == 3
    assert Path("corpus/syntax/train/mine.jsonl").read_text() == "mine"
    report = cli("evaluate en_discourse corpus --only syntax").out
    assert "English Web Treebank (1 documents)" in report and "Labelled attachment" in report


def test_a_missing_corpus_and_an_unknown_task_are_named(cli, treebank):
    assert "no task 'trees', only" in cli("prepare-tasks corpus assets --only trees", 1).err
    shutil.rmtree(treebank)
    assert "lacks the corpus 'ewt'" in cli("prepare-tasks corpus assets --only syntax", 1).err
