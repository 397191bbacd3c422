"""The figures of the event matcher: with the labelled mentions given, and from raw text."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from spacy.language import Language
from spacy.tokens import Doc, Span

from ....annotations import store
from ....annotations.gold import covering_span
from ....annotations.record import Record
from ...counts import Scores
from ...event_coreference import matched_events, score_event_chains
from ..metrics import Metric

TITLES = {
    "ecbplus": "Event coreference across documents: ECB+",
    "folders": "Event coreference across documents: mail, legal and incident files, model-labelled",
}

_MATCHER = "event_matcher"
# What reads the events, and what matching does not need.
_AFTER_TAGGING = ("event_dater", "temporal_linker", "claim_detector", _MATCHER)
_UNUSED = ("bridging_resolver", "role_labeller", "salience_scorer", "cleaner")


def figures(nlp: Language, name: str, records: Sequence[Record]) -> Iterator[Metric]:
    if _MATCHER not in nlp.pipe_names:
        return
    raw, given = zip(*(_annotated(nlp, gold) for gold in records), strict=True)

    def same_lemma(docs: Sequence[Doc], within: Callable[[Record], Hashable]) -> float | None:
        return score_event_chains(records, docs, _by_lemma(records, docs, within))["conll_f"]

    scores = score_event_chains(records, given, matched_events(records, given))
    yield _metric("CoNLL F1, gold mentions", "conll", scores, same_lemma(given, lambda _: None))
    if name == "ecbplus":
        baseline = same_lemma(given, lambda gold: (gold.collection, "ecbplus" in gold.id))
        yield _metric("The same, against lemmas within gold subtopics", "conll", scores, baseline)
    yield _metric("MUC, gold mentions", "muc", scores)
    scores = score_event_chains(records, raw, matched_events(records, raw))
    yield _metric("CoNLL F1, raw text", "conll", scores, same_lemma(raw, lambda _: None))


def _annotated(nlp: Language, gold: Record) -> tuple[Doc, Doc]:
    """The text with the events that the pipeline finds, and with the labelled ones instead."""
    raw = nlp.make_doc(gold.text)
    raw._.dct = gold.dct
    raw = nlp(raw, disable=[*_AFTER_TAGGING, *_UNUSED])
    given = raw.copy()
    given.spans[store.EVENTS] = [
        x for y in gold.event_chains or () if (x := covering_span(given, y))
    ]
    for doc in (raw, given):
        for name, pipe in nlp.pipeline:
            if name in (*_AFTER_TAGGING, "cleaner"):
                pipe(doc)
    return raw, given


def _by_lemma(
    golds: Sequence[Record], docs: Sequence[Doc], within: Callable[[Record], Hashable]
) -> Iterable[list[Span]]:
    events = defaultdict(list)
    for gold, doc in zip(golds, docs, strict=True):
        for event in store.spans_of(doc, store.EVENTS):
            events[within(gold), event.root.lemma_.lower()].append(event)
    return events.values()


def _metric(title: str, key: str, scores: Scores, baseline: float | None = None) -> Metric:
    value, precision, recall = (scores[f"{key}_{part}"] for part in "fpr")
    return Metric(title, value, precision, recall, baseline)
