"""A pipeline trained on a tiny backbone, over the small pipeline's syntax."""

import numpy
import pytest
import spacy

from spacy_discourse.formats import write_jsonl
from spacy_discourse.knowledge.table import VectorTable
from spacy_discourse.training import loop
from tests.helpers import ROOT
from tests.training.helpers import RECORDS, SYNTAX


@pytest.fixture(scope="session")
def inputs(load, tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    write_jsonl(folder / "train.jsonl", RECORDS)
    write_jsonl(folder / "empty.jsonl", [])
    syntax = spacy.blank("en")
    for name in SYNTAX:
        syntax.add_pipe(name, source=load("en_discourse_sm"))
    syntax.to_disk(folder / "syntax")
    words = sorted({x.lemma_ for record in RECORDS for x in syntax(record.text) if x.is_alpha})
    vectors = numpy.random.default_rng(0).normal(size=(len(words), 8))
    (folder / "table.npz").write_bytes(VectorTable.from_floats(words, vectors).to_bytes())
    return folder


@pytest.fixture(scope="session")
def make_config(inputs, tiny_backbone):
    def make(epochs, overrides=(), **model):
        settings = {
            "paths.train": str(inputs / "train.jsonl"),
            "paths.dev": str(inputs / "empty.jsonl"),
            "paths.syntax": str(inputs / "syntax"),
            "paths.table": str(inputs / "table.npz"),
            "components.transformer.precision": "fp32",
            "components.transformer.training_precision": "fp32",
            "training.max_epochs": epochs,
            "training.batcher.size": 60,
            "training.optimizer.learn_rate": 0.003,
        }
        model = {"name": str(tiny_backbone), "frozen_layers": 1, "rank": 4} | model
        settings |= {f"components.transformer.model.{key}": x for key, x in model.items()}
        path = ROOT / "configs" / "discourse.cfg"
        return spacy.util.load_config(path, overrides=settings | dict(overrides))

    return make


@pytest.fixture(scope="session")
def trained(make_config, tmp_path_factory):
    """The pipeline's folder, and the pipeline as training left it."""
    path = tmp_path_factory.mktemp("trained") / "pipeline"
    overrides = {
        "components.transformer.precision": "int8",
        "components.transformer.training_precision": "auto",
    }
    return path, loop.train(make_config(30, overrides), path)
