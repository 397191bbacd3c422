"""The events of Docs: as the matcher finds them in one, and as they are read from several."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from spacy.tokens import Span

from ...annotations import store
from ...annotations.event_dates import Dating
from ...annotations.event_vectors import Matcher, get_encoded, get_matcher
from ...annotations.pins import get_pins
from ...annotations.sections import section_of
from ...annotations.types import TLink
from .clustering import match
from .light_verbs import light_verbs
from .mentions import Mention, when_of
from .reader import Reader
from .rivals import rivals
from .vetoes import disagree

# How many of a chain's mentions a later one is checked against.
_CHECKED = 20


class Told(NamedTuple):
    """One mention of an event."""

    event: Span
    status: str
    dating: Dating


# The index of a document, and of a mention in it.
Place = tuple[int, int]


def described(
    reader: Reader,
    events: Sequence[Span],
    dating_of: Callable[[int], Dating],
    among: Iterable[int] | None = None,
) -> dict[int, Mention]:
    """Each event that can be matched, by its index. A light verb only lends its noun a date."""
    light = light_verbs(events)
    chosen = (i for i in (range(len(events)) if among is None else among) if i not in light)
    mentions = {i: reader.describe(events[i], dating_of(i)) for i in chosen}
    for verb, noun in light.items():
        own = mentions.get(noun)
        if own and not (own.when and own.when.is_firm):
            own.when = when_of(dating_of(verb)) or own.when
    return mentions


class Matches(NamedTuple):
    events: list[list[Place]]
    # Mentions of two events that may be one, to which sources give different days.
    rivals: list[tuple[Place, Place]]


def same_events(documents: Sequence[Sequence[Told]]) -> list[list[Place]]:
    """All the mentions, by event. Those of different statuses are never of one."""
    return matches(documents).events


def matches(documents: Sequence[Sequence[Told]]) -> Matches:
    events: list[list[Place]] = []
    disputed: list[tuple[Place, Place]] = []
    pools: dict[tuple[Matcher, str], _Pool] = defaultdict(_Pool)
    for number, told in enumerate(documents):
        matcher = get_matcher(told[0].event.doc) if told and len(documents) > 1 else None
        mentions = {}
        if matcher is not None:
            spans, dates = [x.event for x in told], [x.dating for x in told]
            mentions = described(Reader(spans[0].doc), spans, dates.__getitem__)
        for chain in _chains(told):
            encoded = [(i, x) for i in chain if i in mentions and (x := get_encoded(told[i].event))]
            if matcher is None or len(encoded) < len(chain):
                events.append([(number, i) for i in chain])
                continue
            pool = pools[matcher, told[chain[0]].status]
            pool.groups += [len(pool.groups)] * len(chain)
            pool.places += [(number, i) for i in chain]
            pool.mentions += [mentions[i] for i in chain]
            pool.vectors += [x.vector for _, x in encoded]
    if len({matcher.tag for matcher, _ in pools}) > 1:
        warnings.warn(
            "These Docs come from different pipelines, or releases of one. Events are matched only "
            "among those of each. Annotate them all with one pipeline.",
            stacklevel=2,
        )
    for (matcher, _), pool in pools.items():
        found = match(pool.mentions, pool.vectors, matcher, pool.groups)
        events += [[pool.places[i] for i in members] for members in found]
        disputed += [(pool.places[i], pool.places[j]) for i, j in rivals(pool.mentions, found)]
    return Matches(events, disputed)


@dataclass
class _Pool:
    """Mentions that may be matched with each other. Those of one chain are a group."""

    places: list[Place] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    vectors: list[bytes] = field(default_factory=list)
    groups: list[int] = field(default_factory=list)


def _chains(told: Sequence[Told]) -> Iterator[list[int]]:
    """The matcher's, cut by status, and wherever a user has since set two mentions apart."""
    pins = get_pins(told[0].event.doc) if told else []
    ordered = {
        frozenset(map(store.offsets, (pin.source, pin.target)))
        for pin in pins
        if isinstance(pin, TLink) and pin.relation != "SIMULTANEOUS"
    }

    def are_apart(a: Told, b: Told) -> bool:
        if ordered and frozenset(map(store.offsets, (a.event, b.event))) in ordered:
            return True
        is_one_message = section_of(a.event) == section_of(b.event)
        return is_one_message and disagree(when_of(a.dating), when_of(b.dating))

    chains: dict[object, list[list[int]]] = defaultdict(list)
    for i, mention in enumerate(told):
        encoded = get_encoded(mention.event)
        parts = chains[(encoded.first, mention.status) if encoded else i]
        fitting = (x for x in parts if not any(are_apart(told[j], mention) for j in x[:_CHECKED]))
        if part := next(fitting, None):
            part.append(i)
        else:
            parts.append([i])
    return (part for parts in chains.values() for part in parts)
