import os
import shlex
import sys
from pathlib import Path

import pytest
import spacy
import torch

from spacy_discourse.cli import loading, main

# Two test processes share the machine.
torch.set_num_threads(1)
os.environ["OMP_NUM_THREADS"] = "1"

ROOT = Path(__file__).parent.parent
SAMPLE = ROOT / "assets" / "sample"
MODEL_LABELS = ROOT / "assets" / "model-labels"
HOUSE = "Ana bought a house on Friday after she sold her flat. The roof leaked."


@pytest.fixture(scope="session")
def nlp():
    return spacy.load("en_discourse")


@pytest.fixture
def cli(nlp, tmp_path, monkeypatch, capsys):
    """Runs a command line in an empty folder, with the pipeline that is already loaded."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(loading, "load_pipeline", lambda *_: nlp)
    # So that a command's change to it is undone.
    monkeypatch.setattr(nlp.get_pipe("timex_normalizer"), "day_first", False)

    def run(line, status=0):
        monkeypatch.setattr(sys, "argv", ["spacy_discourse", *shlex.split(line)])
        with pytest.raises(SystemExit) as stop:
            main()
        if isinstance(stop.value.code, str):
            print(stop.value.code, file=sys.stderr)
        result = capsys.readouterr()
        assert bool(stop.value.code) == status, result.err
        return result

    return run


@pytest.fixture(scope="session")
def assets():
    """The public corpora, from SPACY_DISCOURSE_ASSETS or from where the workflow puts them."""
    folder = Path(os.environ.get("SPACY_DISCOURSE_ASSETS", ROOT / "assets"))
    if not (folder / "tempeval3").exists():
        pytest.skip("the public corpora are not here")
    return folder


@pytest.fixture(scope="session")
def tiny_backbone(tmp_path_factory):
    """A real RoBERTa, with two small layers of random weights."""
    from transformers import AutoTokenizer, RobertaConfig, RobertaModel

    folder = tmp_path_factory.mktemp("backbone")
    tokenizer = AutoTokenizer.from_pretrained("FacebookAI/roberta-base")
    config = RobertaConfig(
        vocab_size=len(tokenizer),
        hidden_size=48,
        intermediate_size=64,
        num_hidden_layers=2,
        num_attention_heads=2,
        max_position_embeddings=514,
    )
    torch.manual_seed(0)
    RobertaModel(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def facts(tmp_path_factory):
    """The folder of an index of the sample's facts."""
    from spacy_discourse.commonsense import Index, read_sentences

    folder = tmp_path_factory.mktemp("facts")
    Index.build(read_sentences(SAMPLE / "facts.txt")).save(folder)
    return folder


def annotate(nlp, text, dct=None):
    doc = nlp.make_doc(text)
    doc._.dct = dct
    return nlp(doc)


def span_of(doc, text, label=""):
    start = doc.text.index(text)
    return doc.char_span(start, start + len(text), label=label)


class Roughly(float):
    """Scores differ in their last digits with the number of threads."""

    def __eq__(self, other):
        return abs(self - other) < 1e-3


def summary(doc):
    """Everything that the pipeline adds, in a form that compares."""

    def place(span):
        return span.start_char, span.end_char, span.label_

    return {
        "dct": doc._.dct,
        "events": [(place(span), span._.event) for span in doc.spans["events"]],
        "timexes": [(place(span), span._.timex) for span in doc.spans["timexes"]],
        "mentions": [(place(x), x._.kg_vector.tolist()) for x in doc.spans["mentions"]],
        "tlinks": [
            (place(x.source), x.relation, place(x.target), Roughly(x.score)) for x in doc._.tlinks
        ],
        "bridges": [
            (place(x.anaphor), place(x.antecedent), x.kind, Roughly(x.score)) for x in doc._.bridges
        ],
    }


def pytest_collection_modifyitems(items):
    """The demo takes minutes. Started first, it runs beside the other tests."""
    items.sort(key=lambda item: not item.name.startswith("test_the_demo"))
