"""The fast path, the small pipeline, resuming, and Ray."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy
import psutil
import pyarrow
import pytest
import spacy
from pyarrow import parquet
from spacy.tokens import DocBin

from spacy_discourse import DiscourseError
from spacy_discourse.formats import read_jsonl
from spacy_discourse.io import worker
from tests.helpers import HOUSE, SAMPLE, summary

TEXTS = [record.text for record in read_jsonl(SAMPLE / "stories.jsonl")]


@pytest.fixture(scope="module")
def small():
    return spacy.load("en_discourse_sm")


def test_int8_vectors_are_close_to_fp32s(nlp, monkeypatch):
    def vectors():
        doc = nlp(" ".join(TEXTS[:4]), disable=["cleaner"])
        return doc._.trf_data.model_output.last_hidden_state[0]

    fast = vectors()
    monkeypatch.setattr(nlp.get_pipe("transformer"), "precision", "fp32")
    exact = vectors()
    norms = numpy.linalg.norm(fast, axis=1) * numpy.linalg.norm(exact, axis=1)
    assert 0.985 < ((fast * exact).sum(axis=1) / norms).mean() < 0.9999
    with pytest.raises(DiscourseError, match="int8"):
        nlp.get_pipe("transformer").precision = "int4"


def test_the_small_pipeline_has_the_same_api(nlp, small):
    assert small.pipe_names == nlp.pipe_names
    doc = small(HOUSE)
    assert [row.clause for row in doc._.timeline][:2] == ["she sold her flat", "Ana bought a house"]
    assert [(x.anaphor.text, x.antecedent.text) for x in doc._.bridges] == [("The roof", "a house")]


def test_no_result_depends_on_its_batch(small):
    texts = [*TEXTS[:20], "", " ".join(TEXTS[:12]), "Go."]
    alone = [summary(small(text)) for text in texts]
    assert [summary(doc) for doc in small.pipe(texts, batch_size=3)] == alone


def test_the_graph_is_cached_and_a_bad_cache_does_no_harm(small, tmp_path, monkeypatch):
    def fresh_result():
        return summary(spacy.load("en_discourse_sm")(HOUSE))

    expected = summary(small(HOUSE))
    monkeypatch.setenv("SPACY_DISCOURSE_CACHE", str(tmp_path))
    assert fresh_result() == expected
    (file,) = tmp_path.iterdir()
    graph, written = file.read_bytes(), file.stat().st_mtime_ns
    assert fresh_result() == expected and file.stat().st_mtime_ns == written
    file.write_bytes(graph[:-9000] + bytes(9000))
    assert fresh_result() == expected and file.read_bytes() == graph
    monkeypatch.setenv("SPACY_DISCOURSE_CACHE", str(file / "cannot be a folder"))
    assert fresh_result() == expected


def write_texts(path, count):
    rows = [{"id": i, "text": TEXTS[i % len(TEXTS)], "dct": "2024-03-22"} for i in range(count)]
    Path(path).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return rows


def contents(path):
    if path.is_dir():
        return {file.name: file.read_bytes() for file in path.iterdir()}
    if path.suffix == ".spacy":
        return [
            (x.user_data, x.text) for x in DocBin().from_disk(path).get_docs(spacy.vocab.Vocab())
        ]
    return parquet.read_table(path) if path.suffix == ".parquet" else path.read_bytes()


@pytest.mark.parametrize(
    "output", ["out.jsonl", "out.csv", "out.spacy", "out.parquet", "out --format timeml"]
)
def test_an_interrupted_run_resumes(cli, monkeypatch, output):
    write_texts("in.jsonl", 4)
    Path("whole").mkdir()
    cli(f"annotate in.jsonl -o whole/{output}")
    annotate, seen = worker.Worker.annotate, []

    def interruptible(self, texts):
        for text in texts:
            seen.append(text.id)
            if seen == ["0", "1", "2"]:
                raise KeyboardInterrupt
            yield from annotate(self, [text])

    monkeypatch.setattr(worker.Worker, "annotate", interruptible)
    assert "same command" in cli(f"annotate in.jsonl -o {output}", status=1).err
    # As if it had died in the middle of writing.
    for file in (x for x in Path().glob("*out*") if x.is_file()):
        file.write_bytes(file.read_bytes() + b'["half')
    assert "other options" in cli(f"annotate in.jsonl -o {output} --day-first", status=1).err
    assert "same command" in cli(f"annotate unmounted.jsonl -o {output}", status=1).err
    glob = "in.jsonl out.jsonl" if output == "out.jsonl" else "in.jsonl"
    assert "Resuming after 2" in cli(f"annotate {glob} -o {output}").err
    assert seen == ["0", "1", "2", "2", "3"]
    name = output.split()[0]
    assert contents(Path(name)) == contents(Path("whole", name))
    assert not list(Path().rglob(".*"))


def test_results_that_were_overwritten_are_made_again(cli, monkeypatch):
    write_texts("in.jsonl", 2)
    with monkeypatch.context() as patch:
        patch.setattr("spacy_discourse.io.outputs._File.end", lambda _: None)
        cli("annotate in.jsonl -o out.jsonl")
    whole = Path("out.jsonl").read_bytes()
    Path("out.jsonl").write_bytes(whole.replace(b'"id":"1"', b'"id":"9"'))
    assert "Resuming after 1" in cli("annotate in.jsonl -o out.jsonl").err
    assert Path("out.jsonl").read_bytes() == whole


def test_a_long_doc_is_read_in_stretches_as_it_would_be_whole(small, monkeypatch):
    text = " ".join(TEXTS[:6])
    whole = summary(small(text))
    monkeypatch.setattr("spacy_discourse.pipeline.parser._STRETCH", 70)
    monkeypatch.setattr("spacy_discourse.models.head._WORDS_AT_ONCE", 70)
    monkeypatch.setattr("spacy_discourse.temporal.conflicts._BLOCK", 20)
    monkeypatch.setattr("spacy_discourse.temporal.packing._FEW_ROWS", 0)
    assert summary(small(text)) == whole


def test_parquet_holds_what_jsonl_does(cli):
    rows = write_texts("in.jsonl", 2)
    parquet.write_table(pyarrow.Table.from_pylist([*rows, {"id": 2}]), "in.parquet")
    cli("annotate in.jsonl -o out.jsonl")
    assert "in.parquet, line 3" in cli("annotate in.parquet -o out.parquet", status=1).err
    records = [record.model_dump() for record in read_jsonl("out.jsonl")]
    assert parquet.read_table("out.parquet").to_pylist() == records
    shutil.copy("in.jsonl", "fake.parquet")
    assert "fake.parquet: " in cli("annotate fake.parquet", status=1).err


def test_ray_equals_one_process_though_an_actor_is_killed(tmp_path):
    rows = write_texts(tmp_path / "in.jsonl", 270)
    parquet.write_table(pyarrow.Table.from_pylist(rows), tmp_path / "in.parquet")
    command = [sys.executable, "-m", "spacy_discourse", "annotate", "--pipeline", "en_discourse_sm"]
    subprocess.run([*command, "in.jsonl", "-o", "alone.jsonl"], cwd=tmp_path, check=True)
    options = ["in.parquet", "-o", "ray.jsonl", "--ray", "--actors", "2"]
    driver, output = psutil.Popen([*command, *options], cwd=tmp_path), tmp_path / "ray.jsonl"
    try:
        while not (output.exists() and output.stat().st_size):
            assert driver.poll() is None
            time.sleep(0.05)
        actors = [
            x for x in driver.children(recursive=True) if "Annotator" in " ".join(x.cmdline())
        ]
        for actor in actors:
            os.kill(actor.pid, signal.SIGKILL)
        assert actors and output.read_bytes().count(b"\n") < 250
        assert driver.wait(600) == 0
    finally:
        if driver.poll() is None:
            driver.terminate()
    assert output.read_bytes() == (tmp_path / "alone.jsonl").read_bytes()
