"""Training one head on cached vectors."""

import filecmp
import re

import numpy
import pytest
import spacy
from spacy.language import Language
from thinc.api import Model
from torch import nn

from spacy_discourse import DiscourseError
from spacy_discourse.annotations import store
from spacy_discourse.formats import Record
from spacy_discourse.models.head import make_head
from spacy_discourse.models.losses import label_loss
from spacy_discourse.pipeline.head_pipe import HeadPipe
from spacy_discourse.pipeline.requirements import EVENTS
from spacy_discourse.pipeline.transformer import AdaptedTransformer
from spacy_discourse.training.cached_pipeline import CachedPipeline
from spacy_discourse.training.corpus import make_example
from spacy_discourse.training.head_training import train_head
from tests.helpers import HOUSE, ROOT, summary
from tests.training.helpers import RECORDS, weights

CONFIG = ROOT / "configs" / "head.cfg"
LISTENER = {
    "@architectures": "spacy-transformers.TransformerListener.v1",
    "pooling": {"@layers": "reduce_mean.v1"},
}


class DatedModule(nn.Module):
    def __init__(self, *, input_width):
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(input_width, 64), nn.GELU(), nn.Linear(64, 2))

    def forward(self, vectors, *, events):
        return {"is_dated": self.layers(vectors[events])}


class DatedEvents(HeadPipe):
    """Finds which of the predicted events are linked to a time that has a predicted value."""

    _features = (EVENTS,)

    def _featurize(self, doc):
        events = store.spans_of(doc, store.EVENTS)
        return {"events": numpy.array([x.start for x in events])} if events else None, events

    def _training_data(self, doc, gold):
        inputs, events = self._featurize(doc)
        dated = dated_events(doc, gold)
        return inputs, {"is_dated": numpy.array([int(x.start_char in dated) for x in events])}

    def _loss(self, logits, targets):
        return label_loss(logits["is_dated"], targets["is_dated"])

    def _annotate(self, doc, events, logits):
        chosen = logits["is_dated"].argmax(dim=-1).tolist() if logits else []
        doc.spans["dated"] = [
            x for x, is_dated in zip(events or [], chosen, strict=True) if is_dated
        ]

    def _score(self, pairs):
        return {"dated_f": None}


def dated_events(doc, gold):
    valued = {span.start_char for span in doc.spans["timexes"] if span._.timex.value}
    times = {x.id for x in gold.timexes if x.start in valued}
    ends = [{x.source, x.target} for x in gold.tlinks if "INCLUDE" in x.relation]
    return {x.start for x in gold.events if any(x.id in pair and pair & times for pair in ends)}


@spacy.registry.architectures("tests.DatedEvents.v1")
def build_dated_events(tok2vec: Model):
    return make_head("dated_events", tok2vec, DatedModule)


@Language.factory(
    "tests_dated_events",
    default_config={"model": {"@architectures": "tests.DatedEvents.v1", "tok2vec": LISTENER}},
    default_score_weights={"dated_f": 1.0},
)
def make_dated_events(nlp, name, model):
    return DatedEvents(nlp.vocab, model, name)


@pytest.fixture
def configure(trained, inputs):
    def make(name, component=(), **overrides):
        settings = {
            "paths.pipeline": str(trained[0]),
            "paths.train": str(inputs / "train.jsonl"),
            "paths.dev": str(inputs / "train.jsonl"),
            "head.name": name,
        }
        settings |= {key.replace("__", "."): value for key, value in overrides.items()}
        config = spacy.util.load_config(CONFIG, overrides=settings)
        config["head"]["component"] = dict(component)
        return config

    return make


@pytest.fixture
def encoded(monkeypatch):
    """The texts that a transformer is run on."""
    texts, predict = [], AdaptedTransformer.predict

    def noting(self, docs):
        texts.extend(doc.text for doc in docs)
        return predict(self, docs)

    monkeypatch.setattr(AdaptedTransformer, "predict", noting)
    return texts


def changed_files(a, b):
    files = [path.relative_to(a) for path in a.rglob("*") if path.is_file()]
    return {x.as_posix() for x in files if not filecmp.cmp(a / x, b / x, shallow=False)}


def test_a_head_learns_its_gold_alone_and_a_second_run_encodes_nothing(
    cli, trained, inputs, tmp_path, encoded
):
    def run(pipeline, output, epochs):
        corpus = inputs / "train.jsonl"
        return cli(
            f"train-head '{CONFIG}' {output} --head.name temporal_linker "
            f"--paths.pipeline '{pipeline}' "
            f"--paths.train '{corpus}' --paths.dev '{corpus}' --training.max_epochs {epochs} "
            "--head.component.threshold 0.4"
        ).out

    printed = run(trained[0], "first", 25)
    assert sorted(encoded) == sorted(record.text for record in RECORDS)
    assert changed_files(trained[0], tmp_path / "first") == {"config.cfg", "temporal_linker/model"}
    nlp = spacy.load("first")
    assert nlp.get_pipe("temporal_linker").threshold == 0.4
    score = nlp.evaluate([make_example(nlp, record) for record in RECORDS])["tlinks_f"]
    assert score > 0.85
    assert 100 * score == pytest.approx(
        max(map(float, re.findall(r"tlinks_f (\S+)", printed))), abs=2
    )
    for text in (RECORDS[0].text, HOUSE, ""):
        before, after = summary(trained[1](text)), summary(nlp(text))
        for layer in ("timexes", "mentions", "bridges"):
            assert before[layer] == after[layer]
        assert [place for place, _ in before["events"]] == [place for place, _ in after["events"]]
    encoded.clear()
    run("first", "second", 1)
    assert encoded == []


def test_a_new_head_learns_from_the_events_and_values_that_were_predicted(
    configure, trained, tmp_path
):
    config = configure(
        "dated",
        {"factory": "tests_dated_events"},
        head__after="timex_normalizer",
        training__max_epochs=40,
        training__learn_rate=0.02,
    )
    with pytest.warns(UserWarning, match="so the last epoch is kept"):
        assert train_head(config, tmp_path / "pipeline").epoch == 40
    assert changed_files(trained[0], tmp_path / "pipeline") == {"config.cfg", "meta.json"}
    nlp = spacy.load(tmp_path / "pipeline")
    assert nlp.pipe_names[nlp.pipe_names.index("dated") - 1] == "timex_normalizer"
    docs = [nlp(make_example(nlp, record).predicted) for record in RECORDS]
    assert any(doc.spans["dated"] for doc in docs)
    for doc, record in zip(docs, RECORDS, strict=True):
        gold = dated_events(doc, record) & {x.start_char for x in doc.spans["events"]}
        assert {span.start_char for span in doc.spans["dated"]} == gold
    for text in (HOUSE, ""):
        assert summary(nlp(text)) == summary(trained[1](text))


def test_the_epoch_that_scores_best_on_dev_is_kept(configure, trained, tmp_path, monkeypatch):
    seen = []

    def score(self, pairs):
        seen.append(self.model.shims[0].to_bytes())
        return {"mentions_f": [0.2, 0.9, 0.5][len(seen) - 1]}

    monkeypatch.setattr(type(trained[1].get_pipe("mention_detector")), "_score", score)
    config = configure("mention_detector", training__max_epochs=3, head__warm_start=True)
    nlp, epoch, scores = train_head(config, tmp_path / "pipeline")
    assert (epoch, scores) == (2, {"mentions_f": 0.9})
    assert seen[2] != weights(nlp, "mention_detector") == seen[1]
    # Two epochs from random weights would find next to nothing.
    assert len(nlp(RECORDS[0].text).spans["mentions"]) > len(RECORDS[0].mentions) / 2


def test_other_weights_and_cut_off_files_are_encoded_again(trained, load, tmp_path, encoded):
    nlp = load(trained[0])
    shim = nlp.get_pipe("transformer").model.shims[0]

    def annotate():
        encoded.clear()
        earlier = CachedPipeline(nlp, "event_tagger", tmp_path, None)
        with earlier.activated():
            list(earlier.annotate(make_example(nlp, Record(text=x)) for x in (HOUSE, " ", "")))
        return len(encoded)

    assert (annotate(), annotate()) == (1, 0)
    (file,) = tmp_path.glob("v1/*/*.npy")
    whole = file.read_bytes()
    for cut in (0, 20, len(whole) - 2):
        file.write_bytes(whole[:cut])
        assert (annotate(), file.read_bytes()) == (1, whole)
    shim.module.mean += 1
    try:
        assert annotate() == 1
    finally:
        shim.from_bytes(weights(trained[1], "transformer"))


def test_an_earlier_head_that_pools_otherwise_gets_the_word_pieces(trained, tmp_path):
    nlp = spacy.load(trained[0])
    model = {"tok2vec": {"pooling": {"@layers": "reduce_max.v1"}}}
    pipe = nlp.add_pipe("tests_dated_events", after="event_tagger", config={"model": model})
    pipe.initialize(lambda: [make_example(nlp, RECORDS[0])])
    with pytest.raises(DiscourseError, match="pools by reduce_mean"):
        CachedPipeline(nlp, "tests_dated_events", tmp_path, None)
    earlier = CachedPipeline(nlp, "temporal_linker", tmp_path, None)
    with earlier.activated():
        (example,) = earlier.annotate([make_example(nlp, RECORDS[0])])
    found = [[x.start for x in doc.spans["dated"]] for doc in (example.x, nlp(RECORDS[0].text))]
    assert found[0] == found[1]


@pytest.mark.parametrize(
    "name, overrides, cause",
    [
        (None, {}, "head.name"),
        ("linker", {}, "no 'linker', only paragraphs.*head.component.factory"),
        ("timex_normalizer", {}, "not a HeadPipe"),
        ("event_tagger", {"paths__pipeline": "nowhere"}, "paths.pipeline is 'nowhere'"),
        ("event_tagger", {"head__after": "sections"}, "must come after a transformer"),
        ("event_tagger", {"training__max_epochs": 0}, "training.max_epochs"),
        ("event_tagger", {"training__annotating_components": ["cleaner"]}, "names 'cleaner'"),
    ],
)
def test_a_wrong_setting_is_named(configure, tmp_path, name, overrides, cause):
    with pytest.raises(DiscourseError, match=cause):
        train_head(configure(name, **overrides), tmp_path / "pipeline")
    assert not (tmp_path / "pipeline").exists()
