"""The figures of tags, lemmas, sentences and trees."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from spacy.language import Language

from ...annotations.record import Record
from ...annotations.trees import syntax_examples
from .metrics import Metric

_NAMES = {
    "tag_acc": "Tag accuracy",
    "lemma_acc": "Lemma accuracy",
    "dep_las": "Labelled attachment",
    "sents_f": "Sentence F1",
}


def syntax_metrics(nlp: Language, records: Sequence[Record]) -> Iterator[Metric]:
    examples = list(syntax_examples(nlp, records))
    if examples:
        names = nlp.pipe_names
        is_first = "transformer" in names and "parser" in names[names.index("transformer") :]
        end = "event_tagger" if is_first else "transformer"
        with nlp.select_pipes(enable=list(takewhile(end.__ne__, names))):
            scores = nlp.evaluate(examples)
        yield from (Metric(name, scores.get(key)) for key, name in _NAMES.items())
