import json
import random
import shutil

import pytest

from spacy_discourse.formats import Record
from spacy_discourse.scoring.bootstrap import interval
from spacy_discourse.scoring.calibration import Curve, Judged, calibration_error, fit_curve
from spacy_discourse.scoring.counts import Counts
from spacy_discourse.scoring.relations import judge_tlinks
from spacy_discourse.scoring.reports.confidence import coverage_table
from tests.helpers import HOUSE, ROOT, SAMPLE


def linked(*links):
    events = [{"id": name, "start": i, "end": i + 1} for i, name in enumerate("abcd")]
    keys = ("source", "relation", "target", "scheme", "score")
    return Record(text="abcd", events=events, tlinks=[dict(zip(keys, x)) for x in links])  # noqa: B905


def test_fitting_undoes_overconfidence():
    chance, truth = random.Random(0), Curve(0.5, -0.7)
    scores = [chance.betavariate(2, 0.5) for _ in range(5000)]
    judged = [Judged(x, chance.random() < truth(x)) for x in scores]
    curve = fit_curve(judged)
    assert curve == pytest.approx(truth, abs=0.08)
    assert calibration_error([Judged(curve(x), y) for x, y in judged]) < 0.02
    assert calibration_error(judged) > 0.15


def test_a_curve_keeps_the_order_of_scores_whatever_the_answers():
    for judged in ([Judged(1.0, True)] * 60, [Judged(0.9, False), Judged(0.1, True)] * 30):
        curve = fit_curve(judged)
        assert 0 < curve(0.0) < curve(0.5) < curve(1.0) < 1


def test_only_labellers_who_could_say_vague_judge_a_link():
    gold = linked(
        ("a", "BEFORE", "b", "matres"), ("b", "VAGUE", "c", "matres"), ("c", "AFTER", "d", "timeml")
    )
    found = linked(
        ("b", "IS_INCLUDED", "a", "interval", 0.9),
        ("b", "BEFORE", "c", "interval", 0.5),
        ("c", "AFTER", "d", "interval", 0.7),
        ("a", "AFTER", "d", "interval", 0.6),
    )
    assert judge_tlinks([(gold, found)]) == [(0.9, True), (0.5, False)]
    rows = coverage_table([(gold, found)]).splitlines()
    assert "| 0.5 | 100.0 | 50.0 | 70.0 |" in rows and "| 0.6 | 50.0 | 100.0 | 90.0 |" in rows


def test_an_interval_is_wide_where_documents_differ():
    alike = [Counts(10, 10, 5, 5)] * 20
    unlike = [Counts(10, 10, 10, 10), Counts(10, 10, 0, 0)] * 10
    assert interval(alike) == (0.5, 0.5)
    assert interval(unlike) == pytest.approx((0.3, 0.7), abs=0.051)
    assert interval(alike[:1]) is None


def test_a_curve_changes_scores_and_no_decision(nlp, monkeypatch):
    def run(curves):
        for name in ("temporal_linker", "bridging_resolver"):
            monkeypatch.setitem(nlp.get_pipe(name).cfg, "calibration", curves)
        doc = nlp(HOUSE)
        return [x for x in doc._.tlinks if not x.pinned] + doc._.bridges

    curve = Curve(0.5, -1.0)
    plain, curved = run({}), run({"links": list(curve), "bridges": list(curve)})
    assert [x.score for x in curved] == pytest.approx([curve(x.score) for x in plain], abs=1e-3)
    for before, link in zip(plain[:-1], curved[:-1], strict=True):
        assert link.relation == before.relation
        assert link.probabilities[link.relation] == link.score
        assert sum(link.probabilities.values()) == pytest.approx(1)


def test_the_command_saves_the_curves_that_its_texts_can_fit(cli, nlp, tmp_path, monkeypatch):
    shipped = {}
    for name in ("temporal_linker", "bridging_resolver"):
        pipe = nlp.get_pipe(name)
        shipped |= pipe.cfg["calibration"]
        monkeypatch.setattr(pipe, "cfg", dict(pipe.cfg))
    (tmp_path / "own").mkdir()
    shutil.copy(ROOT / "pipelines" / "en_discourse" / "config.cfg", tmp_path / "own")
    lines = (SAMPLE / "stories.jsonl").read_text().splitlines()
    (tmp_path / "few.jsonl").write_text("\n".join(lines[:5]))
    assert "| Links |" in cli("calibrate own few.jsonl").out
    saved = {}
    for path in tmp_path.glob("own/*/cfg"):
        saved |= json.loads(path.read_text())["calibration"]
    assert saved["links"] != shipped["links"] and saved["bridges"] == shipped["bridges"]
    (tmp_path / "bare.jsonl").write_text('{"text": "Nothing is labelled."}')
    assert "fewer than 50" in cli("calibrate own bare.jsonl", status=1).err
