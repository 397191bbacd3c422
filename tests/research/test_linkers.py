"""Pandit's linkers: each config trains, saves and loads, and each model reads what it should."""

import pickle
import shutil

import numpy
import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vectors import Vectors

from spacy_discourse import DiscourseError
from spacy_discourse.annotations.gold import attach_gold, give_spans
from spacy_discourse.annotations.vectors import set_vectors
from spacy_discourse.formats import read_jsonl, write_jsonl
from spacy_discourse.knowledge.table import VectorTable
from spacy_discourse.research.experiments.fitting import initialize, make_pipe
from spacy_discourse.research.linkers.pair_mlp import learn_event_order, learn_subevents
from spacy_discourse.training import loop
from spacy_discourse.training.fitting import Recipe, cache_examples, fit
from tests.helpers import HOUSE, ROOT, SAMPLE

RECORDS = read_jsonl(SAMPLE / "stories.jsonl")[:2]
SYNTAX = ["tok2vec", "tagger", "morphologizer", "parser", "lemmatizer"]
# English's tokenizer takes half a second to build, each time.
LANGUAGE = "xx"
ORDER = "sell\tbuy\tbefore\t9\nbuy\tsell\tbefore\t1\nleak\tbuy\tafter\t5\n"
CONCEPTNET = "HasSubevent\tbuy a house\tpay\nIsA\troof\tcover\n"


def head(architecture, **settings):
    tok2vec = {"@architectures": "spacy-discourse.WordVectors.v1"}
    return {"@architectures": f"spacy-discourse.{architecture}.v1", "tok2vec": tok2vec, **settings}


@pytest.fixture(scope="module")
def examples(nlp):
    found = []
    for record in RECORDS:
        with nlp.select_pipes(enable=SYNTAX):
            doc, reference = nlp(record.text), nlp.make_doc(record.text)
        doc.tensor = numpy.random.default_rng(0).normal(size=(len(doc), 24)).astype("float32")
        give_spans(doc, record)
        attach_gold(reference, record)
        found.append(Example(doc, reference))
    return found


def linker(examples, model, **settings):
    config = {"model": model, "graph_vectors": False, **settings}
    pipe = make_pipe(spacy.blank(LANGUAGE), "discourse_temporal_linker", config)
    initialize(pipe, examples, seed=0)
    return pipe


def plain_doc(nlp, sentences, events):
    words = [word for sentence in sentences for word in sentence.split(" ")]
    starts = numpy.cumsum([0, *(len(sentence.split(" ")) for sentence in sentences)])
    heads = [int(starts[starts <= i].max()) for i in range(len(words))]
    deps = ["ROOT" if i == x else "dep" for i, x in enumerate(heads)]
    doc = Doc(nlp.vocab, words, heads=heads, deps=deps, lemmas=words, tags=["NN"] * len(words))
    doc.tensor = numpy.random.default_rng(0).normal(size=(len(doc), 24)).astype("float32")
    doc.spans["events"] = [doc[i : i + 1] for i in events]
    return doc


def logits(pipe, doc):
    ((_, found),) = pipe.predict([doc])
    return found["labels"]


def words_read(pipe, doc):
    before, read = logits(pipe, doc), []
    for token in doc:
        doc.tensor[token.i] *= -1
        read += [] if numpy.array_equal(before, logits(pipe, doc)) else [token.text]
        doc.tensor[token.i] *= -1
    return " ".join(read)


@pytest.mark.parametrize(
    "model",
    [
        head("HeadWordLinker", interaction="mlp"),
        head("WindowLinker", interaction="concatenation", ngram_width=0),
        head("WindowLinker", interaction="cnn"),
        head("WindowLinker"),
        head("BiLSTMLinker"),
    ],
)
def test_a_model_learns_its_gold(examples, model):
    pipe = linker(examples, model)
    fit(pipe, cache_examples(pipe, examples), Recipe(epochs=25, learn_rate=0.02, dropout=0), seed=0)
    predicted = [Example(pipe(x.predicted.copy()), x.reference) for x in examples]
    assert pipe.score(predicted)["tlinks_f"] > 0.8


@pytest.mark.parametrize(
    ("model", "read"),
    [
        (head("HeadWordLinker"), "b j"),
        (head("WindowLinker", window=2), "a b c d i j"),
        (head("BiLSTMLinker"), "a b c d e i j"),
    ],
)
def test_a_model_reads_its_own_context_and_no_more(nlp, examples, model, read):
    doc = plain_doc(nlp, ["x y", "a b \n c d e", "f g h", "i j"], events=[3, 12])
    assert words_read(linker(examples, model), doc) == read


def test_the_bilstm_ignores_the_padding_that_a_longer_sentence_causes(nlp, examples):
    pipe = linker(examples, head("BiLSTMLinker"))
    short = plain_doc(nlp, ["a b c"], events=[0, 2])
    long = plain_doc(nlp, ["a b c", " ".join("x" * 250)], events=[0, 2, 240])
    # The first pair is the first event and the time of writing; the second, the two events.
    numpy.testing.assert_allclose(logits(pipe, short)[:2], logits(pipe, long)[:2], atol=1e-5)


@pytest.mark.parametrize("ngram_width", [0, 8])
def test_spelling_counts_only_through_the_ngrams(nlp, examples, ngram_width):
    pipe = linker(examples, head("WindowLinker", ngram_width=ngram_width))
    fit(pipe, cache_examples(pipe, examples), Recipe(epochs=1), seed=0)
    a, b = (logits(pipe, plain_doc(nlp, [x], [0, 1])) for x in ("zorbed zib", "zorbing zib"))
    assert numpy.array_equal(a, b) == (ngram_width == 0)


@pytest.mark.parametrize("interacts", [True, False])
def test_graph_vectors_reach_the_bilstm(nlp, examples, interacts):
    table = numpy.eye(4, dtype="int8")
    known = [Example(x.predicted.copy(), x.reference) for x in examples]
    for example in known:
        set_vectors(example.predicted, {}, table)
    pipe = linker(known, head("BiLSTMLinker", graph_interacts=interacts), graph_vectors=True)
    doc, answers = plain_doc(nlp, ["a b"], [0, 1]), []
    for row in (0, 1):
        set_vectors(doc, {(0, 1): row}, table)
        answers.append(logits(pipe, doc))
    assert not numpy.array_equal(*answers)


def test_priors_reach_the_model_and_survive_pickling(nlp, examples, tmp_path):
    (tmp_path / "order.tsv").write_text(ORDER)
    pipe = linker(examples, head("BiLSTMLinker", priors=str(tmp_path / "order.tsv")))
    known, unknown = (plain_doc(nlp, [x], [0, 1]) for x in ("sell buy", "sell hum"))
    expected = logits(pipe, known)
    assert not numpy.array_equal(expected, logits(pipe, unknown))
    (tmp_path / "order.tsv").unlink()
    pipe.model.shims[0] = pickle.loads(pickle.dumps(pipe.model.shims[0]))
    assert numpy.array_equal(logits(pipe, known), expected)


def test_the_frozen_mlps_learn_their_graphs(tmp_path):
    (tmp_path / "order.tsv").write_text(ORDER)
    (tmp_path / "conceptnet.txt").write_text(CONCEPTNET)
    pairs = numpy.array([[0, 1], [2, 3]])
    order = learn_event_order(tmp_path / "order.tsv").features(["Sell", "buy", "buy", "hum"], pairs)
    assert order[0, 0] > 0.5 and order[0, 1] < -0.5 and not order[1].any()
    subevents = learn_subevents(tmp_path / "conceptnet.txt")
    found = subevents.features(["buy", "pay", "roof", "cover"], pairs)
    assert found[0, 0] > 0.5 and found[1, 0] < -0.5


def test_a_graph_with_nothing_to_learn_is_refused(tmp_path):
    (tmp_path / "a.txt").write_text("IsA\troof\tcover\n")
    with pytest.raises(DiscourseError, match="a.txt: it needs triples of HasSubevent"):
        learn_subevents(tmp_path / "a.txt")
    (tmp_path / "b.tsv").write_text("sell\tbuy\tequal\t1\n")
    with pytest.raises(DiscourseError, match="b.tsv: it has no count of 'before'"):
        learn_event_order(tmp_path / "b.tsv")


@pytest.mark.parametrize(
    ("settings", "message"), [({"interaction": "dcnn"}, "deep_cnn"), ({"window": -1}, "at least 0")]
)
def test_a_wrong_setting_is_named(examples, settings, message):
    with pytest.raises(DiscourseError, match=message):
        linker(examples, head("WindowLinker", **settings))


@pytest.fixture(scope="module")
def inputs(nlp, tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    write_jsonl(folder / "train", RECORDS[:1])
    write_jsonl(folder / "dev", [])
    syntax = spacy.blank(LANGUAGE)
    for name in SYNTAX:
        syntax.add_pipe(name, source=nlp)
    syntax.to_disk(folder / "syntax")
    static = spacy.blank(LANGUAGE)
    rows = numpy.eye(3, dtype="float32")
    keys = [static.vocab.strings.add(word) for word in ("bought", "sold", "the")]
    static.vocab.vectors = Vectors(data=rows, keys=keys, name="tiny")
    static.to_disk(folder / "vectors")
    return folder


@pytest.mark.parametrize(
    "path", sorted((ROOT / "configs" / "pandit").glob("order_*.cfg")), ids=lambda x: x.stem
)
def test_a_config_trains_a_pipeline_that_stands_alone(path, inputs, tiny_backbone, tmp_path):
    graphs = tmp_path / "graphs"
    graphs.mkdir()
    table = VectorTable.from_floats(["buy", "sell"], numpy.eye(2)).to_bytes()
    files = {"priors": ORDER, "event_order": ORDER, "conceptnet": CONCEPTNET, "table": table}
    paths = {name: inputs / name for name in ("train", "dev", "syntax", "vectors")}
    for name, content in files.items():
        paths[name] = graphs / name
        paths[name].write_bytes(content if name == "table" else content.encode())
    config = spacy.util.load_config(path)
    config["paths"] = {name: str(paths[name]) for name in config["paths"]}
    config["nlp"]["lang"], config["training"]["max_epochs"] = LANGUAGE, 1
    assert ("transformer" in config["components"]) != ("vectors" in config["paths"])
    if transformer := config["components"].get("transformer"):
        transformer["model"] |= {"name": str(tiny_backbone), "frozen_layers": 2}
        transformer["precision"] = "fp32"
    trained = loop.train(config, tmp_path / "pipeline")
    shutil.rmtree(graphs)

    def scores(pipeline):
        pipeline.get_pipe("temporal_linker").threshold = 0.0
        doc = pipeline.make_doc(HOUSE)
        doc.spans["events"] = [doc[1:2], doc[8:9]]
        return [link.probabilities for link in pipeline(doc, disable=["event_tagger"])._.tlinks]

    loaded = spacy.load(tmp_path / "pipeline")
    assert scores(loaded) == scores(trained) != []
    assert "events" in loaded("Ana left.").spans and not loaded("")._.tlinks
