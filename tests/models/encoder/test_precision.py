"""The two encoders agree, and the settings choose between them openly."""

import shutil
import warnings

import numpy
import pytest
import srsly
import torch

from spacy_discourse import DiscourseError
from spacy_discourse.formats import read_jsonl
from spacy_discourse.models.encoder.backbone import Backbone, load_pretrained
from spacy_discourse.models.encoder.precision import make_encoder, trains_in_bf16
from spacy_discourse.research.resolvers.pretrained import Pretrained
from tests.helpers import HOUSE, SAMPLE, summary

TEXTS = [record.text for record in read_jsonl(SAMPLE / "stories.jsonl")]


def encoder_for(backbone, tokenizer, precision):
    return make_encoder(
        backbone, precision, tokenize=lambda x: tuple(tokenizer.encode(x)), cache_key=lambda: None
    )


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


@pytest.mark.parametrize("precision", ["int8", "fp32"])
def test_no_result_depends_on_its_batch(load, monkeypatch, precision):
    small = load("en_discourse_sm")
    monkeypatch.setattr(small.get_pipe("transformer"), "precision", precision)
    texts = [*TEXTS[: 20 if precision == "int8" else 2], "", " ".join(TEXTS[:12]), "Go."]
    alone = [summary(small(text)) for text in texts]
    assert [summary(doc) for doc in small.pipe(texts, batch_size=3)] == alone


@pytest.mark.parametrize("frozen_layers", [0, 1, 2])
@pytest.mark.parametrize("precision, tolerance", [("fp32", 1e-5), ("int8", 5e-3)])
def test_both_encoders_give_the_layers_that_transformers_gives(
    tiny_backbone, frozen_layers, precision, tolerance
):
    tokenizer, model = load_pretrained(tiny_backbone)
    windows = [tuple(tokenizer.encode(text)) for text in (HOUSE, "Go.")]
    with torch.no_grad():
        expected = [model(torch.tensor([x]), output_hidden_states=True) for x in windows]
    encoder = encoder_for(Backbone(model, frozen_layers, rank=4), tokenizer, precision)
    both, alone = encoder.encode(windows, with_frozen=True), encoder.encode(windows)
    for found, top_only, reference in zip(both, alone, expected, strict=True):
        errors = [(found.frozen - layer[0]).abs().max() for layer in reference.hidden_states]
        assert [error < tolerance for error in errors] == [i == frozen_layers for i in range(3)]
        assert (found.top - reference.last_hidden_state[0]).abs().max() < tolerance
        assert top_only.frozen is None and torch.equal(top_only.top, found.top)


def test_off_the_cpu_int8_and_bf16_warn_and_name_their_setting(tiny_backbone):
    tokenizer, model = load_pretrained(tiny_backbone)
    backbone = Backbone(model, 1, 4).to("meta")
    with pytest.warns(RuntimeWarning, match=r"needs a CPU.*components\.transformer\.precision"):
        encoder_for(backbone, tokenizer, "int8")
    with pytest.warns(RuntimeWarning, match=r"needs a CPU.*transformer\.training_precision"):
        assert not trains_in_bf16(backbone, "bf16")
    with warnings.catch_warnings(action="error"):
        encoder_for(backbone, tokenizer, "fp32")
        assert not trains_in_bf16(backbone, "auto")


def test_int8_warns_of_a_backbone_that_it_cannot_run(make_nlp, tiny_backbone, tmp_path):
    folder = shutil.copytree(tiny_backbone, tmp_path / "relu")
    config = srsly.read_json(folder / "config.json") | {"hidden_act": "relu"}
    srsly.write_json(folder / "config.json", config)
    exact = make_nlp("fp32", name=str(folder))(HOUSE)
    with pytest.warns(RuntimeWarning, match='has relu, so it runs in fp32. Set precision = "fp32"'):
        doc = make_nlp("int8", name=str(folder))(HOUSE)
    assert numpy.array_equal(doc._.trf_data.tensors[0], exact._.trf_data.tensors[0])
    with pytest.warns(RuntimeWarning, match="has relu"):
        Pretrained(str(folder), precision="int8").token_vectors(doc)
