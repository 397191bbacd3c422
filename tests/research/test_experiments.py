"""The significance tests, the Lab's caches, and the command that writes the tables."""

import re

import numpy
import pytest
import spacy
from spacy.vectors import Vectors

from spacy_discourse import DiscourseError
from spacy_discourse.formats import read_jsonl, write_jsonl
from spacy_discourse.knowledge.table import VectorTable
from spacy_discourse.research.experiments import features
from spacy_discourse.research.experiments.lab import Lab
from spacy_discourse.research.experiments.tables import p_values, percent
from spacy_discourse.scoring.reports.tables import table
from spacy_discourse.scoring.significance import mcnemar, wilcoxon
from spacy_discourse.temporal.schemes import INTERVAL, MATRES, VAGUE, translate
from tests.helpers import SAMPLE


def test_mcnemar_counts_only_the_items_that_one_system_has_right():
    a, b = [True] * 9 + [False] + [True, False] * 20, [False] * 9 + [True] + [True, False] * 20
    assert mcnemar(a, b) == mcnemar(b, a) == pytest.approx(2 * 11 / 2**10)
    assert mcnemar(a, a) == mcnemar([], []) == 1.0


def test_wilcoxon_leaves_ties_out():
    a, b = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.1 + 0.2], [0, 0, 0, 0, 0, 0, 0.3]
    assert wilcoxon(a, b) == wilcoxon(b, a) == pytest.approx(2 / 2**6)
    assert wilcoxon(a, a) == 1.0


@pytest.mark.parametrize("test", [mcnemar, wilcoxon])
def test_unpaired_results_are_refused(test):
    with pytest.raises(DiscourseError, match="on 1 and on 2"):
        test([1], [1, 0])


def test_more_seeds_are_not_more_test_items():
    better, worse = [[True, True], [True], []], [[False, False], [False], []]
    assert p_values([better] * 3, [worse] * 3) == p_values([better], [worse]) == (0.25, 0.5)
    assert p_values([better, worse, worse], [worse] * 3)[0] == 1.0


def test_cells():
    assert (percent([0.5, 0.6, 0.7]), percent([0.5])) == ("60.0 ± 10.0", "50.0")
    assert table(["a", "b"], [["x"]]) == "| a | b |\n| --- | --: |\n| x |  |"


def test_a_result_is_kept_until_what_it_depends_on_changes(tmp_path):
    lab, file, runs = Lab(*[tmp_path] * 4), tmp_path / "graph", []

    def result(seed):
        return lab.result("a/b", lambda: runs.append(1) or len(runs), {"in": file, "seed": seed})

    file.write_text("one")
    assert [result(0), result(1), result(0)] == [1, 2, 1]
    file.write_text("other")
    assert result(0) == 3


def in_two_schemes(record):
    links = [x for x in record.tlinks if x.relation != VAGUE]
    starts = [
        x.model_copy(update={"scheme": "matres", "relation": label})
        for x in links
        for label in translate(x.relation, INTERVAL, MATRES)[:1]
    ]
    record.tlinks = starts + [x.model_copy(update={"scheme": "timeml"}) for x in links]
    return record


def test_the_command_writes_the_order_tables_and_resumes(
    cli, nlp, tiny_backbone, tmp_path, monkeypatch
):
    record = in_two_schemes(read_jsonl(SAMPLE / "stories.jsonl")[0])
    for name in ("train/newswire", "dev/newswire", "test/platinum"):
        (tmp_path / name).parent.mkdir()
        write_jsonl(tmp_path / f"{name}.jsonl", [record])
    static = spacy.blank("xx")
    keys = [static.vocab.strings.add(word) for word in ("the", "and")]
    static.vocab.vectors = Vectors(data=numpy.eye(2, dtype="float32"), keys=keys, name="tiny")
    static.to_disk(tmp_path / "static")
    (tmp_path / "wnv.npz").write_bytes(VectorTable.from_floats(["go"], numpy.eye(1)).to_bytes())
    (tmp_path / "event-order.tsv").write_text("go\tcome\tbefore\t2\n")
    monkeypatch.setattr(features.Parser, "_nlp", nlp)
    line = (
        "experiments . --only order --graphs . --assets . --vectors static --seeds 1 "
        f"--backbone {tiny_backbone} --output results.md"
    )
    assert "--assets" in cli(line, status=1).err
    (tmp_path / "matres").mkdir()
    (tmp_path / "matres" / "timebank.txt").write_text(f"{record.id}\tgo\n")
    assert "Run it again" in cli(f"{line} --minutes 0", status=1).err
    assert not (tmp_path / "results.md").exists()

    cli(line)
    page = (tmp_path / "results.md").read_text()
    for row in ("Priors of event order", "WordNet, WNV, only concatenated", "Head words, deep CNN"):
        assert re.search(rf"\| {row} \| \d+\.\d \|", page)
    assert "| VerbOcean | not run: no `verbocean.npz` |" in page
    assert re.search(r"\| Both losses, ILP \|  \| [\d.]+ \| 1\.0 \|", page)
    cli(f"{line} --minutes 0")
    assert (tmp_path / "results.md").read_text() == page
