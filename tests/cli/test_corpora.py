"""`convert` and `evaluate`."""

from pathlib import Path

from spacy_discourse.formats import read_jsonl
from tests.helpers import DATA, SAMPLE


def test_convert_and_evaluate(cli):
    Path("links.txt").write_text("house\tmoved\thope\t2\t1\tBEFORE\n")
    cli(f"convert {DATA} --matres links.txt -o corpus.jsonl")
    assert [record.id for record in read_jsonl("corpus.jsonl")] == ["bus", "bus", "house"]
    report = cli("evaluate en_discourse corpus.jsonl").out
    assert all(name in report for name in ("MATRES F1", "value F1", "Mention F1"))


def test_evaluate_scores_only_what_a_pipeline_has(cli, nlp):
    Path("few.jsonl").write_text((SAMPLE / "stories.jsonl").read_text().splitlines()[0])
    with nlp.select_pipes(disable=["temporal_linker", "bridging_resolver"]):
        report = cli("evaluate en_discourse few.jsonl").out
    assert "Event F1" in report and "Link F1" not in report and "Anaphor" not in report


def test_a_text_that_two_corpora_label_counts_once_for_consistency(cli, tmp_path):
    first, second = (SAMPLE / "stories.jsonl").read_text().splitlines(keepends=True)[:2]
    (tmp_path / "sets").mkdir()
    (tmp_path / "sets" / "a.jsonl").write_text(first)
    (tmp_path / "sets" / "b.jsonl").write_text(first + second)
    assert "Consistency (all 2 documents" in cli("evaluate en_discourse sets").out


def test_evaluate_asks_for_any_other_format_to_be_converted(cli):
    Path("bus.conll").touch()
    assert "convert" in cli("evaluate en_discourse bus.conll", status=1).err
