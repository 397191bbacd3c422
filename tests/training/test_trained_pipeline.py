"""What a trained pipeline has learned, and how it is saved, loaded and updated."""

import shutil

import pytest
import spacy
import srsly
import torch
from spacy.training import Example

from spacy_discourse import BackboneError, DiscourseError
from spacy_discourse.formats import Record
from spacy_discourse.training.corpus import make_example
from tests.helpers import HOUSE, summary
from tests.training.helpers import ANNOTATORS, HEADS, RECORDS, SYNTAX, weights


@pytest.fixture
def learner(trained, load):
    """The saved pipeline, loaded once. It gets its weights back after each test."""
    nlp = load(trained[0])
    yield nlp
    nlp._optimizer = None
    nlp.get_pipe("transformer")._finish_backprop()
    for name in ["transformer", *HEADS]:
        shim = nlp.get_pipe(name).model.shims[0]
        shim.from_bytes(weights(trained[1], name))
        shim.module.zero_grad()


def test_every_head_learns_its_gold(trained):
    _, nlp = trained
    scores = nlp.evaluate([make_example(nlp, record) for record in RECORDS])
    for name in (
        "events_f",
        "timexes_f",
        "mentions_f",
        "tlinks_f",
        "bridges_f",
        "events_tense_acc",
    ):
        assert scores[name] > 0.85, name


def test_a_saved_pipeline_loads_the_same_and_trains_on(trained, learner, tmp_path):
    nlp, original = learner, trained[1]
    assert summary(nlp(RECORDS[0].text)) == summary(original(RECORDS[0].text))
    before = {name: weights(nlp, name) for name in ["transformer", *HEADS]}
    optimizer = nlp.resume_training()
    examples = [make_example(nlp, record) for record in RECORDS[:2]]
    for _ in range(2):
        nlp.update(examples, sgd=optimizer, exclude=SYNTAX, annotates=ANNOTATORS)
    assert all(weights(nlp, name) != old for name, old in before.items())
    nlp.to_disk(tmp_path)
    assert summary(spacy.load(tmp_path)(HOUSE)) == summary(nlp(HOUSE))


def test_a_label_that_initialization_never_saw_is_refused(learner):
    nlp = learner
    record = Record(text="Ana left", events=[{"id": "e1", "start": 4, "end": 8, "label": "EXIT"}])
    with pytest.raises(DiscourseError, match="without the label 'EXIT'"):
        nlp.update([make_example(nlp, record)], exclude=SYNTAX, annotates=ANNOTATORS)


def test_a_processed_doc_can_be_trained_on(learner):
    nlp = learner
    text = RECORDS[0].text
    examples = [Example(nlp.make_doc(t), nlp(t)) for t in ("", text, " ")]
    losses = nlp.update(examples, exclude=SYNTAX)
    assert all(losses[name] > 0 for name in HEADS)


@pytest.mark.parametrize(
    "layers, taught",
    [
        ({"events", "timexes"}, {"event_tagger"}),
        ({"events", "timexes", "tlinks"}, {"event_tagger", "temporal_linker"}),
        ({"mentions", "bridges"}, {"mention_detector", "bridging_resolver"}),
    ],
)
def test_a_missing_layer_teaches_nothing_and_the_rest_reach_the_transformer(
    learner, layers, taught
):
    nlp = learner
    before = {name: weights(nlp, name) for name in ["transformer", *HEADS]}
    example = make_example(nlp, Record(**RECORDS[0].model_dump(include={"text", *layers})))
    for _ in range(2):
        nlp.update([example], exclude=SYNTAX, annotates=ANNOTATORS)
    changed = {name for name, old in before.items() if weights(nlp, name) != old}
    assert changed == {"transformer", *taught}


def test_partial_layers_teach_antecedents_but_not_what_to_find(learner):
    nlp = learner
    layers = RECORDS[0].model_dump(include={"text", "mentions", "bridges"})
    example = make_example(nlp, Record(**layers, partial=["mentions", "bridges"]))
    losses = nlp.update([example], sgd=False, exclude=SYNTAX, annotates=ANNOTATORS)
    assert losses["mention_detector"] == 0
    resolver = nlp.get_pipe("bridging_resolver").model.shims[0].module
    assert resolver.pair_scores.weight.grad[0].any()
    assert all(x.grad is None or not x.grad.any() for x in resolver.recognize.parameters())


def test_bf16_gives_nearly_the_gradients_of_fp32(trained):
    found = []
    for precision in ("fp32", "bf16"):
        config = {"components.transformer.training_precision": precision}
        transformer = spacy.load(trained[0], config=config).get_pipe("transformer")
        batch, backprop = transformer.model.begin_update([trained[1].make_doc(HOUSE)])
        (hidden,) = batch.tensors
        backprop(batch)
        weights = transformer.model.shims[0].module.parameters()
        found.append((hidden, torch.cat([x.grad.flatten() for x in weights if x.requires_grad])))
    for exact, rounded in zip(*found, strict=True):
        assert 0 < (exact - rounded).norm() < 0.05 * exact.norm()


def test_an_unknown_training_precision_is_refused():
    with pytest.raises(DiscourseError, match="'fp32', 'bf16' or 'auto', not 'half'"):
        spacy.blank("xx").add_pipe("discourse_transformer", config={"training_precision": "half"})


def test_the_transformer_learns_when_its_last_listener_is_excluded(learner):
    nlp = learner
    before = weights(nlp, "transformer")
    for _ in range(2):
        examples = [make_example(nlp, RECORDS[0])]
        nlp.update(examples, exclude=[*SYNTAX, *HEADS[2:]], annotates=ANNOTATORS)
    assert weights(nlp, "transformer") != before


def test_gold_that_cuts_a_token_is_a_miss_and_does_not_break_training(learner):
    nlp = learner
    record = RECORDS[0].model_copy(deep=True)
    for span in (*record.events, *record.mentions):
        span.start -= span.start > 0
    example = make_example(nlp, record)
    assert nlp.evaluate([example])["events_r"] == 0
    assert nlp.update([example], exclude=SYNTAX, annotates=ANNOTATORS)["temporal_linker"] > 0


def test_the_backbone_can_move_but_not_change(trained, tiny_backbone, tmp_path):
    def load(name):
        return spacy.load(trained[0], config={"components.transformer.model.name": str(name)})

    moved = shutil.copytree(tiny_backbone, tmp_path / "moved")
    assert summary(load(moved)(HOUSE)) == summary(trained[1](HOUSE))
    with pytest.raises(BackboneError, match="not the backbone that this pipeline was trained on"):
        load("FacebookAI/roberta-base")
    (moved / "model.safetensors").unlink()
    with pytest.raises(BackboneError, match="components.transformer.model.name"):
        load(moved)


def test_weights_that_do_not_fit_the_config_are_refused(trained):
    with pytest.raises(DiscourseError, match="do not fit the config"):
        spacy.load(trained[0], config={"components.transformer.model.frozen_layers": 0})


def test_stored_weights_carry_a_version(trained):
    assert srsly.msgpack_loads(weights(trained[1], "event_tagger"))["version"] == 1


@pytest.mark.parametrize("name", [*HEADS, "kg_attributer"])
def test_an_uninitialised_component_says_so(name):
    nlp = spacy.blank("xx")
    nlp.add_pipe(f"discourse_{name}", name=name)
    with pytest.raises(DiscourseError, match=f"{name} has no (weights|vectors)"):
        nlp(HOUSE)
