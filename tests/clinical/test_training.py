"""Preparing clinical corpora, the training choices, and the tree LSTM."""

import pytest
import spacy
import torch
from spacy.tokens import Doc

from spacy_discourse.annotations.gold import give_spans, to_record
from spacy_discourse.clinical.prepare import prepare_clinical
from spacy_discourse.formats import Record, read_jsonl, write_anafora
from spacy_discourse.pipeline.temporal_linker.candidates import build_nearby_pairs_v1
from spacy_discourse.pipeline.temporal_linker.targets import (
    TrainingOptions,
    balancing_weights,
    link_targets,
)
from spacy_discourse.research.linkers.word2vec import train_vectors
from spacy_discourse.scoring.thyme import score_containers
from spacy_discourse.temporal.schemes import THYME, VAGUE
from spacy_discourse.training.corpus import make_example
from spacy_discourse.training.warm_start import build_warm_start_v1
from tests.helpers import ROOT, SAMPLE

NOTES = read_jsonl(SAMPLE / "clinical" / "notes.jsonl")
GOLD = Record(
    text="scan mass pain rash relapse",
    events=[
        {"id": name, "start": 5 * i, "end": 5 * i + len(name), "modality": modality}
        for i, (name, modality) in enumerate(
            [*((x, "ACTUAL") for x in ("scan", "mass", "pain", "rash")), ("relapse", "GENERIC")]
        )
    ],
    tlinks=[
        {"source": a, "relation": relation, "target": b, "scheme": "thyme"}
        for a, relation, b in [
            ("scan", "CONTAINS", "mass"),
            ("scan", "CONTAINS", "rash"),
            ("pain", "BEFORE", "scan"),
        ]
    ],
)


def taught(relations=None, learn_none=True, real_pairs_only=False, weights=None):
    options = TrainingOptions(relations, learn_none, real_pairs_only, oversample=bool(weights))
    doc = spacy.blank("en")(GOLD.text)
    _, pairs, answers = link_targets(
        doc, GOLD, THYME, options, build_nearby_pairs_v1(), weights or {}
    )
    rows = zip(answers["pair"], answers["allowed"], answers["weight"], strict=True)
    return {
        pairs[pair]: (THYME.labels[allowed.argmax()] if allowed.any() else VAGUE, weight)
        for pair, allowed, weight in rows
    }


def test_each_training_choice_changes_what_is_taught():
    assert len(taught()) == 10
    assert (taught()[0, 2], taught()[1, 2]) == (("AFTER", 1), (VAGUE, 1))
    assert taught(relations=["CONTAINS"])[0, 2] == (VAGUE, 1)
    assert taught(learn_none=False).keys() == {(0, 1), (0, 2), (0, 3)}
    assert taught().keys() - taught(real_pairs_only=True).keys() == {(i, 4) for i in range(4)}
    oversampled = taught(weights=balancing_weights([GOLD], THYME))
    assert (oversampled[0, 1], oversampled[0, 2]) == (("CONTAINS", 1), ("AFTER", 2))


def test_the_tree_lstm_learns_its_notes_and_reloads(nlp, tmp_path):
    notes = NOTES[:2]
    train_vectors([note.text for note in notes], tmp_path / "vectors", width=20)
    config = spacy.util.load_config(ROOT / "configs" / "tree_lstm.cfg")
    settings = dict(config["components"]["temporal_linker"])
    trained = spacy.load(tmp_path / "vectors")
    linker = trained.add_pipe(settings.pop("factory"), config=settings | {"threshold": 0.4})

    def parsed(pipeline, note):
        doc = Doc(pipeline.vocab).from_bytes(syntax[note.id])
        give_spans(doc, note)
        return doc

    after_syntax = nlp.pipe_names[nlp.pipe_names.index("event_tagger") :]
    syntax = {x.id: nlp(x.text, disable=after_syntax).to_bytes() for x in notes}
    examples = [make_example(trained, note) for note in notes]
    for example, note in zip(examples, notes, strict=True):
        example.predicted = parsed(trained, note)
    linker.initialize(lambda: examples)
    optimizer = trained.create_optimizer()
    optimizer.learn_rate = 0.01
    for _ in range(40):
        linker.update(examples, sgd=optimizer)
    trained.to_disk(tmp_path / "trained")
    loaded = spacy.load(tmp_path / "trained")
    pairs = [(note, to_record(loaded(parsed(loaded, note)))) for note in notes]
    assert score_containers(pairs, closure=False)["links_f"] > 0.85


def test_a_warm_start_copies_the_weights_that_fit(nlp, monkeypatch):
    fresh = spacy.blank("en")
    shim = fresh.add_pipe("discourse_temporal_linker", name="temporal_linker").model.shims[0]
    shim.build({"input_width": 768, "graph_width": 0, "labels": 10})
    ours = shim.module
    output = ours.output.weight.clone()
    monkeypatch.setattr(spacy, "load", lambda _: nlp)
    build_warm_start_v1("en_discourse")(fresh)
    theirs = nlp.get_pipe("temporal_linker").model.shims[0].module
    assert torch.equal(ours.pair.weight, theirs.pair.weight)
    assert torch.equal(ours.project.weight, theirs.project.weight[:, :768])
    assert torch.equal(ours.output.weight, output)


def test_thyme_is_split_by_its_patients_numbers(tmp_path):
    for number, note in zip((8, 4, 7), NOTES, strict=False):
        name = f"ID{number:03}_clinic_001"
        (tmp_path / "thyme" / name).mkdir(parents=True)
        write_anafora(tmp_path / "thyme" / name / f"{name}.Temporal.gold.completed.xml", note)
    prepare_clinical(tmp_path, assets=None, corpus=tmp_path / "thyme", labels=[], teacher=None)
    texts = [read_jsonl(tmp_path / x / "own.jsonl")[0].text for x in ("train", "dev", "test")]
    assert texts == [note.text for note in NOTES[:3]]


@pytest.mark.filterwarnings("ignore")
def test_e3c_keeps_its_own_split(assets, tmp_path):
    counts = prepare_clinical(tmp_path, assets=assets, corpus=None, labels=[], teacher=None)
    assert [counts[tmp_path / x / "e3c.jsonl"] for x in ("train", "dev", "test")] == [30, 6, 48]
