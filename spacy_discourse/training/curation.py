"""Makes the newswire corpora's links agree and go further. For training only, never for scoring."""

from itertools import product

from ..annotations.record import DCT, LinkRecord, Record
from ..temporal.closure import Closure
from ..temporal.schemes import INTERVAL, MATRES, TIMEML, VAGUE, get_scheme, translate

_NEARBY_CHARS = 250


def curate(record: Record) -> None:
    record.tlinks = _without_disagreements(record) + _inferred_anchors(record)


def _without_disagreements(record: Record) -> list[LinkRecord]:
    """Where MATRES labels a pair, it overrules the corpora whose labellers agreed less."""
    verdicts = {}
    for link in record.tlinks or ():
        if link.scheme == MATRES.name:
            verdicts[link.source, link.target] = link.relation
            verdicts[link.target, link.source] = MATRES.inverse[link.relation]
    hypothetical = {event.id for event in record.events or () if event.actual is False}
    events = {event.id for event in record.events or ()}

    def stands(link: LinkRecord) -> bool:
        ends, verdict = {link.source, link.target}, verdicts.get((link.source, link.target))
        if link.scheme == MATRES.name:
            return True
        if link.relation == VAGUE:
            # TimeBank-Dense calls a hypothetical event's order vague; we leave it unlinked.
            return verdict is None and not (ends <= events and ends & hypothetical)
        if verdict is None or verdict == VAGUE:
            return True
        meant = translate(link.relation, get_scheme(link.scheme), INTERVAL)
        return not set(meant).isdisjoint(translate(verdict, MATRES, INTERVAL))

    return list(filter(stands, record.tlinks or ()))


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
