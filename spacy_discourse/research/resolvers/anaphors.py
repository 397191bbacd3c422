"""What the resolvers of given anaphors share: the candidates, and bridges from their scores."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

import numpy
from scipy.special import softmax
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span
from spacy.training import Example

from ...annotations import store
from ...annotations.bridges import get_bridges, set_bridges
from ...annotations.gold import covering_span, gold_of, to_record
from ...annotations.heads import semantic_head
from ...annotations.record import Record
from ...annotations.types import Bridge
from ...errors import DiscourseError, MissingComponentError
from ...pipeline.requirements import (
    MENTIONS,
    SYNTAX_ENCODER,
    TREES,
    Requirement,
    has_words,
    require,
)
from ...pipeline.syntax import sentence_numbers
from ...scoring.bridging import score_bridges

_RUNNERS_UP = 3


class Mentions:
    """A Doc's mentions in reading order. A row is a place in that order."""

    def __init__(self, spans: Iterable[Span], anaphors: Sequence[Span]) -> None:
        distinct = {store.offsets(span): span for span in (*anaphors, *spans) if span.text.strip()}
        self.spans = sorted(distinct.values(), key=lambda span: (span.start, -span.end))
        self.rows = {store.offsets(span): row for row, span in enumerate(self.spans)}
        self.anaphors = sorted({self.rows[store.offsets(x)] for x in anaphors if x.text.strip()})
        self.heads = [semantic_head(span) for span in self.spans]
        self.sentences = numpy.array(sentence_numbers(self.heads), int)
        self._head_indices = numpy.array([head.i for head in self.heads], int)
        words = (token for span in self.spans[:1] for token in span.doc if not token.is_space)
        self._first_sentence = min(sentence_numbers(list(islice(words, 1))), default=0)

    def candidates(self, row: int, window: int | None) -> numpy.ndarray:
        """Earlier mentions, nearest first: all, or those of the window and the first sentence."""
        rows = numpy.arange(row)[::-1]
        # A longer span around the same head is the anaphor again.
        rows = rows[self._head_indices[rows] != self._head_indices[row]]
        return rows if window is None else rows[self.reach(row, rows) <= window]

    def reach(self, row: int, candidates: numpy.ndarray) -> numpy.ndarray:
        """The smallest window that holds each candidate."""
        sentences = self.sentences[candidates]
        return numpy.where(sentences == self._first_sentence, 0, self.sentences[row] - sentences)


class Ranking(NamedTuple):
    """An anaphor's row, its candidates' rows, and their scores on a logarithmic scale."""

    row: int
    candidates: numpy.ndarray
    scores: numpy.ndarray


class AnaphorResolver(Pipe):
    """Subclasses score the candidates. Of equal ones, the nearest wins."""

    name: str
    _needs: Sequence[Requirement] = (TREES,)

    def rank(self, doc: Doc, mentions: Mentions) -> Iterator[Ranking]:
        raise NotImplementedError

    def __call__(self, doc: Doc) -> Doc:
        require(doc, self.name, [SYNTAX_ENCODER, *self._needs, MENTIONS])
        mentions = Mentions(store.spans_of(doc, store.MENTIONS), self._anaphors(doc))
        rankings = self.rank(doc, mentions) if mentions.anaphors else ()
        set_bridges(doc, to_bridges(mentions, rankings))
        return doc

    def _anaphors(self, doc: Doc) -> list[Span]:
        if store.ANAPHORS in doc.spans:
            return store.spans_of(doc, store.ANAPHORS)
        if store.read(doc, "bridges") is None and has_words(doc):
            raise MissingComponentError(
                f"{self.name} does not recognise anaphors. Set doc.spans['anaphors'], "
                "or run 'bridging_resolver' before it."
            )
        return [bridge.anaphor for bridge in get_bridges(doc)]

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return score_bridges([(gold_of(eg.reference), to_record(eg.predicted)) for eg in examples])


def to_bridges(mentions: Mentions, rankings: Iterable[Ranking]) -> Iterator[Bridge]:
    for row, candidates, scores in rankings:
        if len(candidates):
            shares = softmax(scores)
            ranked = [
                Bridge(mentions.spans[row], mentions.spans[candidates[i]], None, float(shares[i]))
                for i in numpy.argsort(-scores, kind="stable")[: 1 + _RUNNERS_UP]
            ]
            yield replace(ranked[0], runners_up=tuple(ranked[1:]))


class GoldMentions(Mentions):
    """A record's mentions and anaphors on a Doc of its text, and the right antecedents."""

    def __init__(self, doc: Doc, gold: Record) -> None:
        by_id = {mention.id: mention for mention in gold.mentions or ()}
        spans = {name: span for name, x in by_id.items() if (span := covering_span(doc, x))}
        spans = {name: span for name, span in spans.items() if span.text.strip()}
        bridges = [bridge for bridge in gold.bridges or () if bridge.anaphor in spans]
        super().__init__(spans.values(), [spans[bridge.anaphor] for bridge in bridges])
        rows = {name: self.rows[store.offsets(span)] for name, span in spans.items()}
        entities = numpy.empty(len(self.spans), object)
        for name, row in rows.items():
            entities[row] = by_id[name].entity_key
        # The rows of each labelled anaphor and antecedent.
        self.links = [
            (rows[x.anaphor], rows[x.antecedent]) for x in bridges if x.antecedent in rows
        ]
        # For each anaphor, whether each mention is of a right entity.
        self.right = {row: numpy.zeros(len(self.spans), bool) for row in self.anaphors}
        for bridge in bridges:
            self.right[rows[bridge.anaphor]] |= entities == by_id[bridge.antecedent].entity_key


def parse_until(
    doc: Doc, components: Iterable[tuple[str, Callable[[Doc], Doc]]], needs: Sequence[Requirement]
) -> Doc:
    """Runs no more of the components than it takes to meet the needs."""
    for _, component in components:
        if all(need.is_met(doc) for need in needs):
            break
        doc = component(doc)
    return doc


def check_at_least(name: str, least: int, **settings: float | None) -> None:
    for setting, value in settings.items():
        if value is not None and value < least:
            raise DiscourseError(f"{name}'s {setting} must be at least {least}, not {value}.")


def check_choice(name: str, setting: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise DiscourseError(f"{name}'s {setting} is one of {', '.join(choices)}; not {value!r}.")
