"""Makes the newswire corpora's links agree and go further. For training only, never for scoring."""

from itertools import product

from spacy.util import registry

from ...annotations.record import DCT, LinkRecord, Record
from ...temporal.closure import Closure
from ...temporal.schemes import INTERVAL, MATRES, TIMEML, VAGUE, get_scheme, translate
from ..declarations import Transform

_NEARBY_CHARS = 250


@registry.misc("spacy-discourse.CurateLinks.v1")
def build_curate_links_v1() -> Transform:
    """Drop the links that MATRES contradicts, and add the event-time links that are implied."""
    return curate_links


def curate_links(record: Record) -> Record:
    links = _without_disagreements(record) + _inferred_anchors(record)
    return record.model_copy(update={"tlinks": links})


def _without_disagreements(record: Record) -> list[LinkRecord]:
    """Where MATRES labels a pair, it overrules the corpora whose labellers agreed less."""
    matres = {}
    for link in record.tlinks or ():
        if link.scheme == MATRES.name:
            matres[link.source, link.target] = link.relation
            matres[link.target, link.source] = MATRES.inverse[link.relation]
    hypothetical = {event.id for event in record.events or () if event.actual is False}
    events = {event.id for event in record.events or ()}

    def is_kept(link: LinkRecord) -> bool:
        ends, order = {link.source, link.target}, matres.get((link.source, link.target))
        if link.scheme == MATRES.name:
            return True
        if link.relation == VAGUE:
            # TimeBank-Dense calls a hypothetical event's order vague; we leave it unlinked.
            return order is None and not (ends <= events and ends & hypothetical)
        if order is None or order == VAGUE:
            return True
        meant = translate(link.relation, get_scheme(link.scheme), INTERVAL)
        return not set(meant).isdisjoint(translate(order, MATRES, INTERVAL))

    return list(filter(is_kept, record.tlinks or ()))


def _inferred_anchors(record: Record) -> list[LinkRecord]:
    """Event-time links that TimeML's links imply.

    Labellers mostly linked a time to the event that it dates, so the explicit links alone
    would teach that every time includes every event near it.
    """
    links = record.tlinks or []
    closure = Closure([DCT, *(node.id for node in record.nodes)])
    for link in links:
        pair = (link.source, link.target)
        if link.scheme == TIMEML.name and not closure.add(pair, link.relation, TIMEML):
            return []
    pairs = [(event.id, DCT) for event in record.events or ()] + [
        (event.id, timex.id)
        for event, timex in product(record.events or (), record.timexes or ())
        if abs(event.start - timex.start) <= _NEARBY_CHARS
    ]
    labelled = {frozenset((link.source, link.target)) for link in links}
    return [
        LinkRecord(source=pair[0], target=pair[1], relation=label, scheme=TIMEML.name)
        for pair, label in product(pairs, INTERVAL.labels)
        if frozenset(pair) not in labelled and closure.entails(pair, label, TIMEML)
    ]
