import numpy
import pytest
from spacy.training import Example

from spacy_discourse import DiscourseError
from spacy_discourse.annotations.event_vectors import get_matcher, has_event_vectors
from spacy_discourse.annotations.gold import attach_gold
from spacy_discourse.formats.same_events import read_same_events
from spacy_discourse.models.event_matching import build_event_matcher_v1
from spacy_discourse.pipeline.event_matcher.component import EventMatcher
from spacy_discourse.training.fitting import Recipe, cache_examples, cached_vectors_layer, fit
from tests.helpers import HOUSE, MODEL_LABELS


def test_it_does_nothing_without_its_inputs(nlp):
    assert has_event_vectors(nlp(HOUSE)) and has_event_vectors(nlp("Hello there."))
    assert not has_event_vectors(nlp.get_pipe("event_matcher")(nlp.make_doc(HOUSE)))
    assert len(nlp(HOUSE, disable=["event_matcher"])._.timeline) == 3


def test_a_threshold_is_a_probability(nlp):
    with pytest.raises(DiscourseError, match="at most 1"):
        EventMatcher(nlp.vocab, nlp.get_pipe("event_matcher").model, "matcher", threshold=2)


def test_it_learns_to_match_across_texts(nlp):
    records = read_same_events(MODEL_LABELS / "same-events" / "legal.txt")[:9]
    examples = []
    for record, doc in zip(records, nlp.pipe(x.text for x in records), strict=True):
        attach_gold(reference := nlp.make_doc(record.text), record)
        examples.append(Example(doc, reference))

    def word_vectors(doc):
        rows = [numpy.random.default_rng(token.lower).normal(size=16) for token in doc]
        return lambda: numpy.array(rows, "float32")

    model = build_event_matcher_v1(cached_vectors_layer(word_vectors, 16))
    pipe = EventMatcher(nlp.vocab, model, "matcher", threshold=0.5)
    pipe.initialize(lambda: examples)

    def result():
        tags = {get_matcher(pipe(example.predicted)).tag for example in examples}
        return pipe.score(examples)["event_chains_f"], tags

    before, old_tags = result()
    fit(pipe, cache_examples(pipe, examples), Recipe(12, 0.01, 0.0), seed=0)
    after, tags = result()
    assert after > before + 0.1
    assert len(tags) == 1 and tags != old_tags
