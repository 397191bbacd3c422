"""Event coreference across documents, by the CoNLL metrics, with singletons."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence

from spacy.tokens import Doc, Span

from ..annotations import store
from ..annotations.event_dates import get_dating
from ..annotations.gold import covering_span
from ..annotations.record import Record
from ..timeline.matching.documents import Told, same_events
from ..timeline.status import status_of
from .coreference import score_clusters
from .counts import Scores


def matched_events(golds: Sequence[Record], docs: Sequence[Doc]) -> list[list[Span]]:
    """The Docs' events as `merge_timelines` matches them, with nothing told of their topics.

    A text of no collection was labelled alone, so it is matched alone.
    """
    batches: dict[int | None, list[list[Told]]] = defaultdict(list)
    for i, (gold, doc) in enumerate(zip(golds, docs, strict=True)):
        told = [Told(x, status_of(x), get_dating(x)) for x in store.spans_of(doc, store.EVENTS)]
        batches[i if gold.collection is None else None].append(told)
    return [
        [batch[number][i].event for number, i in places]
        for batch in batches.values()
        for places in same_events(batch)
    ]


def score_event_chains(
    golds: Sequence[Record], docs: Sequence[Doc], events: Iterable[Sequence[Span]]
) -> Scores:
    """Predicted mentions count only in the sentences that have a labelled one.

    One stands for a labelled mention if it has the same span, or else if its head is within it.

    Args:
        golds: The labelled texts.
        docs: Each one's Doc.
        events: The mentions of each predicted event, among those Docs' events.
    """
    gold: dict[Hashable, list[Hashable]] = defaultdict(list)
    names: dict[Hashable, Hashable] = {}
    for i, (record, doc) in enumerate(zip(golds, docs, strict=True)):
        for mention in record.event_chains or ():
            gold[record.collection or i, mention.chain].append((i, mention.offsets))
        names |= {(id(doc), own): (i, name) for own, name in _aligned(record, doc).items()}
    keys = ([(id(span.doc), store.offsets(span)) for span in mentions] for mentions in events)
    predicted = [[names[key] for key in own if key in names] for own in keys]
    return score_clusters([(gold.values(), predicted)])


def _aligned(gold: Record, doc: Doc) -> dict[tuple[int, int], Hashable]:
    """For each predicted mention that counts, the offsets of the labelled one, or else its head."""
    spans = {x.offsets: span for x in gold.event_chains or () if (span := covering_span(doc, x))}
    sentences = {span.sent.start for span in spans.values()}
    exact = {store.offsets(span): name for name, span in spans.items()}
    events = [x for x in store.spans_of(doc, store.EVENTS) if x.sent.start in sentences]
    aligned: dict[tuple[int, int], Hashable] = {
        own: exact[own] for own in map(store.offsets, events) if own in exact
    }
    for event in (x for x in events if store.offsets(x) not in aligned):
        holders = (name for name, span in spans.items() if span.start <= event.root.i < span.end)
        free = (name for name in holders if name not in aligned.values())
        aligned[store.offsets(event)] = next(free, event.root.i)
    return aligned
