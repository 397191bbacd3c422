"""Running on a local Ray."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pyarrow
from pyarrow import parquet

from spacy_discourse.io.on_ray import Annotator, _block
from spacy_discourse.io.sources import Text
from spacy_discourse.io.worker import Worker
from spacy_discourse.io.writers.common import WriteOptions
from tests.io.helpers import write_texts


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
    alone = (tmp_path / "alone.jsonl").read_bytes()
    assert output.read_bytes() == alone.replace(b"in.jsonl, line", b"in.parquet, row")


def test_a_texts_several_files_leave_an_actor_apart(nlp):
    annotator = Annotator(Worker(lambda _: nlp, -1, "anafora", WriteOptions()))
    (row,) = annotator(_block([Text("a", "Bo left.\0", None, "a.jsonl", 1)])).to_pylist()
    xml, text = row["files"]
    assert xml.endswith(b"</data>\n") and text == b"Bo left.\0"
