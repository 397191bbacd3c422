"""The resolvers that need no training, and the probe."""

import pickle
from xml.etree import ElementTree

import numpy
import pytest
import spacy

from spacy_discourse.errors import BackboneError, DiscourseError, MissingComponentError
from spacy_discourse.research.resolvers.anaphors import Mentions
from spacy_discourse.research.resolvers.attention_resolver import signals_from
from spacy_discourse.research.resolvers.heat_maps import render_heat_maps
from spacy_discourse.research.resolvers.passages import shorten
from spacy_discourse.research.resolvers.pretrained import Pretrained
from tests.helpers import HOUSE, SAMPLE, span_of

STORY = "Ana has a dog. It rained. Tom slept. Sue bought a car. The engine failed."
PHRASES = ["Ana", "a dog", "It", "Tom", "Sue", "a car"]


@pytest.fixture(scope="module")
def roberta():
    return Pretrained("FacebookAI/roberta-base", fills_masks=True)


@pytest.fixture
def make(nlp, roberta):
    def make(kind, **config):
        pipe = nlp.create_pipe(f"discourse_{kind}_resolver", config=config)
        pipe.pretrained = pipe.pretrained if "backbone" in config else roberta
        return pipe

    return make


def given(nlp, text, mentions, anaphor):
    doc = nlp(text, disable=nlp.pipe_names[nlp.pipe_names.index("event_tagger") :])
    doc.spans["mentions"] = [span_of(doc, mention) for mention in mentions]
    doc.spans["anaphors"] = [span_of(doc, anaphor)]
    return doc


@pytest.fixture
def asked(roberta, monkeypatch):
    """The questions that the model is asked, as text."""
    questions, fill = [], roberta.fill

    def listen(before, masks, after):
        decode = roberta.tokenizer.decode
        questions.append(f"{decode(before)}{' _' * masks}{decode(after)}".strip())
        return fill(before, masks, after)

    monkeypatch.setattr(roberta, "fill", listen)
    return questions


def test_candidates_come_from_the_window_and_the_first_sentence(nlp):
    doc = given(nlp, "\n\n" + STORY, PHRASES, "The engine")
    mentions = Mentions(doc.spans["mentions"], doc.spans["anaphors"])

    def texts(window):
        return [mentions.spans[x].text for x in mentions.candidates(*mentions.anaphors, window)]

    assert texts(0) == ["a dog", "Ana"]
    assert texts(2) == ["a car", "Sue", "Tom", "a dog", "Ana"]
    assert texts(None) == PHRASES[::-1]


def test_the_cloze_test_passes_over_nearer_mentions(nlp, make):
    text = "Sue bought a car from a farmer with a dog. The engine failed."
    doc = make("cloze")(given(nlp, text, ["a car", "a farmer", "a dog"], "The engine"))
    (bridge,) = doc._.bridges
    assert (bridge.anaphor.text, bridge.antecedent.text) == ("The engine", "a car")
    assert sum(x.score for x in (bridge, *bridge.runners_up)) == pytest.approx(1)


def test_a_head_of_several_pieces_fills_as_many_masks(nlp, make, asked):
    text = "We flew to Ljubljana with a friend. The mayor spoke."
    doc = make("cloze", masks=4)(given(nlp, text, ["Ljubljana", "a friend"], "The mayor"))
    assert doc._.bridges[0].antecedent.text == "Ljubljana"
    assert sorted(question.count("_") for question in asked) == [1, 4]


@pytest.mark.parametrize(
    ("config", "question"),
    [
        ({}, "Ana has a dog. Tom slept. Sue bought a car. The engine of _ failed."),
        ({"context": "sentence"}, "The engine of _ failed."),
        ({"context": "anaphor", "connective": ""}, "The engine _"),
        ({"max_pieces": 8}, "a car. The engine of _ failed."),
    ],
)
def test_the_contexts(nlp, make, asked, config, question):
    make("cloze", **{"connective": "of"} | config)(given(nlp, STORY, ["a car"], "The engine"))
    assert len(asked) == 1 and asked[0].endswith(question)
    assert len(asked[0].split()) - len(question.split()) <= ("max_pieces" in config)


def test_shuffling_keeps_the_words_and_the_anaphor(nlp, make, asked):
    doc = given(nlp, STORY, ["a car"], "The engine")
    for seed in (None, 0, 0):
        make("cloze", connective="of", shuffle_seed=seed)(doc)
    assert asked[0] != asked[1] == asked[2]
    assert sorted(asked[0].split()) == sorted(asked[1].split())
    assert "The engine of _" in asked[1]


@pytest.mark.parametrize(("length", "at"), [(5, 2), (100, 0), (100, 50), (100, 100)])
def test_a_shortened_passage_stays_around_its_gap(length, at):
    before, after = shorten(range(length), at, 20)
    assert len(before + after) == min(length, 20)
    assert before + after == list(range(at - len(before), at + len(after)))


def test_a_signal_is_relative_to_the_average_piece():
    attention = numpy.array([[[[0.1, 0.1, 0.1], [0.3, 0.1, 0.2], [0.5, 0.1, 0.0]]]])
    assert signals_from(attention, [1, 2], [[0], [1, 2]]).ravel() == pytest.approx([2, 0.5])


def test_the_default_heads_find_an_antecedent(nlp, make):
    text = "Sue bought a car on Monday. The engine failed."
    doc = make("attention")(given(nlp, text, ["Sue", "a car", "Monday"], "The engine"))
    assert doc._.bridges[0].antecedent.text == "a car"


@pytest.mark.parametrize("kind", ["cloze", "attention"])
def test_they_take_the_anaphors_that_the_pipeline_found(nlp, make, kind):
    resolver = make(kind)
    assert [x.anaphor.text for x in resolver(nlp(HOUSE))._.bridges] == ["The roof"]
    assert resolver(nlp(""))._.bridges == resolver(nlp(" \n"))._.bridges == []
    assert resolver(given(nlp, STORY, PHRASES, "Ana"))._.bridges == []
    doc = given(nlp, STORY, PHRASES, "Ana")
    del doc.spans["anaphors"]
    with pytest.raises(MissingComponentError, match="anaphors"):
        resolver(doc)


def test_settings_survive_saving_and_pickling(nlp, tiny_backbone, tmp_path):
    blank = spacy.blank("en")
    config = {"backbone": str(tiny_backbone), "heads": ["2:1"]}
    resolver = blank.add_pipe("discourse_attention_resolver", name="resolver", config=config)
    doc = given(nlp, STORY, PHRASES, "The engine")
    expected = resolver(doc)._.bridges
    blank.to_disk(tmp_path)
    loaded = spacy.load(tmp_path).get_pipe("resolver")
    assert pickle.loads(pickle.dumps(loaded))(doc)._.bridges == expected


def test_wrong_settings_are_named(nlp, make, tiny_backbone):
    doc = given(nlp, STORY, PHRASES, "The engine")
    for kind, config, cause in [
        ("cloze", {"context": "all"}, "context is one of"),
        ("cloze", {"masks": 0}, "masks must be"),
        ("attention", {"heads": ["0:1"]}, "counted from 1"),
        ("attention", {"heads": ["3:1"], "backbone": str(tiny_backbone)}, "2 layers of 2 heads"),
    ]:
        with pytest.raises(DiscourseError, match=cause):
            make(kind, **config)(doc)
    with pytest.raises(BackboneError, match="fills masks"):
        make("cloze", backbone=str(tiny_backbone))(doc)


def test_int8_gives_nearly_the_same_vectors(nlp, tiny_backbone, tmp_path, monkeypatch):
    monkeypatch.setenv("SPACY_DISCOURSE_CACHE", str(tmp_path))
    doc = nlp.make_doc(STORY)
    model = Pretrained(str(tiny_backbone))
    exact = model.token_vectors(doc)
    model.precision = "int8"
    assert 0 < abs(model.token_vectors(doc) - exact).max() < 0.05


def test_the_probe_draws_each_distance(cli, tiny_backbone, tmp_path):
    stories = SAMPLE / "stories.jsonl"
    assert "layer:head" in cli(f"probe {stories} -o a.html --step 9 --backbone {tiny_backbone}").out
    page = (tmp_path / "a.html").read_text()
    assert "In one sentence" in page and "1 sentence apart" in page
    assert page.count("<title>2:2 = ") == 2 * page.count("<h2>")
    (tmp_path / "bare.jsonl").write_text('{"text": "No labels."}')
    assert "holds no bridges" in cli("probe bare.jsonl -o a.html", status=1).err
    assert "is an input" in cli("probe bare.jsonl -o bare.jsonl", status=1).err


def test_a_heat_map_is_darkest_at_its_strongest_head():
    page = render_heat_maps({"<b>": numpy.array([[[0, 1], [9, 2]]])}, ["&"], title="<i>", note="<")
    body = ElementTree.fromstring(page[page.index("<body>") : page.index("</html>")])
    assert body.find("h1").text == "<i>" and body.find(".//h2").text == "<b>"
    darkest = min(body.findall(".//figure//rect"), key=lambda rect: rect.get("fill"))
    assert darkest.find("title").text == "2:1 = 9.00"
