import os
import shlex
import sys
from functools import cache
from pathlib import Path

import pytest
import spacy
import torch

from spacy_discourse.cli import loading, main
from tests.helpers import ROOT, SAMPLE

# Two test processes share the machine.
torch.set_num_threads(1)
os.environ["OMP_NUM_THREADS"] = "1"


@pytest.fixture(scope="session")
def load():
    """`spacy.load`, once a process for each pipeline. Undo any change with `monkeypatch`."""
    return cache(spacy.load)


@pytest.fixture(scope="session")
def nlp(load):
    return load("en_discourse")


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


def pytest_collection_modifyitems(items):
    """The demo takes minutes. Started first, it runs beside the other tests."""
    items.sort(key=lambda item: not item.name.startswith("test_the_demo"))
