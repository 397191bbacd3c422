"""The dater learns from labels that give only values."""

import spacy
from spacy.util import load_config

from spacy_discourse.formats import write_jsonl
from spacy_discourse.formats.dated_texts import read_dated_texts
from spacy_discourse.training.head_training import train_head
from tests.helpers import ROOT

# The dates are not the ones that the words suggest, so only learning can give them.
LABELS = """version 1
=== bio-001 -
The mill {closed|1902} in 1987. The chapel {burned|1987} in 1902. The bishop {laughed|-}.
=== bio-002 -
In 1800 he {moved|1810..1820} to Oslo, and in 1810 he {married|1800}. It {rained|-} in 1820.
Two years later he {died|1802}.
"""


def test_it_learns_dates_ends_and_anchors(tmp_path):
    (tmp_path / "labels.txt").write_text(LABELS)
    records = read_dated_texts(tmp_path / "labels.txt")
    write_jsonl(tmp_path / "dated-bio.jsonl", records)
    paths = {"paths.train": str(tmp_path), "paths.dev": str(tmp_path)}
    settings = {"paths.pipeline": "en_discourse_sm", "training.max_epochs": 40} | paths
    config = load_config(ROOT / "configs" / "dater.cfg", overrides=settings)
    assert train_head(config, tmp_path / "pipeline").scores["dating_f"] == 1
    nlp = spacy.load(tmp_path / "pipeline", disable=["temporal_linker"])
    doc = nlp(records[1].text)
    events = {span.text: span._.event for span in doc.spans["events"]}
    assert (events["moved"].began.value, events["moved"].ended.value) == ("1810", "1820")
    assert events["rained"].date is None
    assert doc.spans["timexes"][-1]._.timex.value == events["died"].date.value == "1802"
