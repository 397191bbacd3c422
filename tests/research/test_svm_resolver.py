"""The ranking SVM: its fitting, its component and its configs."""

import numpy
import pytest
import spacy

from spacy_discourse.errors import DiscourseError, FormatError
from spacy_discourse.formats import read_jsonl
from spacy_discourse.research.experiments.bridging_data import accuracy, nearest_outcomes
from spacy_discourse.research.resolvers import svm_selection
from spacy_discourse.research.resolvers.corpus import read_anaphor_examples
from spacy_discourse.research.resolvers.ranking_svm import Question, Settings, Text, fit_svm
from spacy_discourse.scoring.bridging import score_bridges
from spacy_discourse.scoring.reports.baselines import nearest_mention
from tests.helpers import ROOT, SAMPLE

STORIES = SAMPLE / "stories.jsonl"
CONFIGS = ROOT / "configs" / "pandit"


def invented(count, is_right, seed=0):
    """Texts of an anaphor and five candidates, one sentence apart. The best product is right."""
    texts = []
    for vectors in numpy.random.default_rng(seed).normal(size=(count, 6, 3)).astype("float32"):
        vectors /= numpy.linalg.norm(vectors, axis=1, keepdims=True)
        fits = is_right(vectors[5] * vectors[:5])
        question = Question(5, numpy.arange(5), numpy.arange(5), fits == fits.max())
        texts.append(Text([vectors], [question]))
    return texts


def held_out_accuracy(is_right, **settings):
    svm = fit_svm(invented(200, is_right), Settings(10.0, None, **settings))
    return accuracy(svm.outcomes(text, None) for text in invented(100, is_right, seed=1))


def test_fourier_features_learn_what_a_line_cannot():
    assert held_out_accuracy(lambda x: x[:, 0] - x[:, 1]) > 0.8
    assert held_out_accuracy(lambda x: abs(x[:, 0])) < 0.5
    assert held_out_accuracy(lambda x: abs(x[:, 0]), fourier_features=64) > 0.7


def test_nested_validation_chooses_without_the_texts_it_scores(monkeypatch):
    texts, grid = invented(30, lambda x: x[:, 0]), [Settings(1.0, 1), Settings(1.0, None)]
    assert svm_selection.choose_settings(texts, grid, 3).window is None
    fitted = []
    monkeypatch.setattr(svm_selection, "fit_svm", lambda *x: fitted.append(x[0]) or fit_svm(*x))
    outcomes = svm_selection.nested_outcomes(texts, grid, outer_folds=2, folds=3)
    assert len(outcomes) == 30 and accuracy(outcomes) > 0.6
    halves = [{id(text) for text in texts[start::2]} for start in (0, 1)]
    assert all(any(set(map(id, train)) <= half for half in halves) for train in fitted)
    with pytest.raises(DiscourseError, match="31 folds of 30"):
        svm_selection.choose_settings(texts, grid, 31)


@pytest.fixture(scope="module")
def examples(nlp):
    examples = list(read_anaphor_examples(nlp, STORIES, 8))
    for example in examples:
        for name in nlp.pipe_names:
            if name in (
                "tok2vec",
                "tagger",
                "morphologizer",
                "parser",
                "lemmatizer",
                "kg_attributer",
            ):
                nlp.get_pipe(name)(example.predicted)
    return examples


@pytest.mark.parametrize(("vectors", "features"), [("contextual", 0), ("none", 256)])
def test_it_learns_and_reloads(nlp, examples, tiny_backbone, tmp_path, vectors, features):
    config = {"vectors": vectors, "graph_vectors": True, "precision": "fp32"}
    config["backbone"] = str(tiny_backbone)
    resolver, fresh = (nlp.create_pipe("discourse_svm_resolver", config=config) for _ in "ab")
    with pytest.raises(DiscourseError, match="no weights"):
        resolver(examples[0].predicted)
    resolver.initialize(lambda: examples, costs=[100.0], windows=[None], fourier_features=features)
    expected = [resolver(example.predicted)._.bridges for example in examples]
    assert resolver.score(examples)["bridges_r"] > 0.8
    resolver.to_disk(tmp_path)
    fresh.from_disk(tmp_path)
    assert [fresh(example.predicted)._.bridges for example in examples] == expected
    other = nlp.create_pipe("discourse_svm_resolver", config={"vectors": "static"})
    with pytest.raises(DiscourseError, match="was trained with vectors"):
        other.from_bytes(resolver.to_bytes())
    with pytest.raises(FormatError, match="not the weights"):
        fresh.from_bytes(resolver.to_bytes()[:-9])


def test_a_config_trains_from_the_command_line(cli, load, tmp_path):
    nlp, words = load("en_discourse_sm"), spacy.blank("en")
    generator = numpy.random.default_rng(0)
    for word in sorted({x.lower_ for record in read_jsonl(STORIES) for x in words(record.text)}):
        words.vocab.set_vector(word, generator.normal(size=16).astype("float32"))
    words.to_disk("words")
    nlp.to_disk("syntax", exclude=nlp.pipe_names[nlp.pipe_names.index("transformer") :])
    config = spacy.util.load_config("syntax/config.cfg")
    config["nlp"]["pipeline"] = nlp.pipe_names[: nlp.pipe_names.index("transformer")]
    config.to_disk("syntax/config.cfg")
    printed = cli(
        f"train {CONFIGS}/bridging_svm_static.cfg model --paths.syntax syntax --paths.vectors words"
        f" --paths.train {STORIES} --paths.dev {STORIES} --corpora.train.step 6"
        " --corpora.dev.step 6 --initialize.components.svm_resolver.folds 2"
        " --initialize.components.svm_resolver.outer_folds 2"
    ).out
    assert "nested cross-validation" in printed and "bridges_r" in printed
    trained = spacy.load("model")
    assert trained.evaluate(list(read_anaphor_examples(trained, STORIES, 6)))["bridges_r"] > 0.4


@pytest.mark.parametrize("path", sorted(CONFIGS.glob("bridging_*.cfg")), ids=lambda x: x.stem)
def test_each_config_gives_the_resolver_its_inputs(nlp, path):
    config = spacy.util.load_config(path)
    settings = dict(config["components"]["svm_resolver"])
    resolver = nlp.create_pipe(settings.pop("factory"), config=settings)
    assert resolver.graph_vectors == ("kg_attributer" in config["nlp"]["pipeline"])
    assert (resolver.vectors == "static") == ("vectors" in config["initialize"])


def test_the_tables_count_as_the_scorer_does():
    golds = [record for record in read_jsonl(STORIES) if record.bridges]
    pairs = [(x, nearest_mention(x, {bridge.anaphor for bridge in x.bridges})) for x in golds]
    assert accuracy(nearest_outcomes(golds)[0]) == pytest.approx(score_bridges(pairs)["bridges_r"])
