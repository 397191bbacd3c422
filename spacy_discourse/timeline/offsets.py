"""Times that count from an event with no date, such as "three days after the wedding"."""

from collections import defaultdict
from collections.abc import Container, Sequence
from datetime import datetime
from itertools import permutations

from spacy.tokens import Span

from ..annotations import attributes, store
from ..lang.words import ORDERING
from ..temporal.points import Pair
from ..timex.offsets import offset_period, terms
from ..timex.values import Period
from .domains import anchor_events

# Offsets fall in the same order from any date.
_ANY_MOMENT = datetime(2001, 1, 1)
_FROM = ORDERING | {"post", "of"}


def counts_from(time: Span, event: Span) -> bool:
    """As "two weeks" does from "discharge" in "two weeks after her discharge"."""
    if not attributes.stored(time, store.TIMEXES).get("offset"):
        return False
    between = [x for x in time.doc[time.end : max(event.start, time.end)][:6] if not x.is_space]
    if not 0 < len(between) <= 4 or between[0].lower_ not in _FROM:
        return False
    return all(
        x.pos_ in ("DET", "ADJ") or x.tag_ == "PRP$" or x.lower_ == "to" for x in between[1:]
    )


def offset_order(nodes: Sequence[Span], placed: Container[int]) -> dict[Pair, str]:
    """What offsets say about the times that share an undated anchor, and about its own event."""
    firsts: dict[str, dict[Period, int]] = defaultdict(dict)
    links = {}
    for node, span in enumerate(nodes):
        if node not in placed and (period := period_from_anchor(span)):
            first = firsts[span._.timex.anchor].setdefault(period, node)
            if first != node:
                links[first, node] = "SIMULTANEOUS"
    for periods in firsts.values():
        for (a, first), (b, second) in permutations(periods.items(), 2):
            if a.end <= b.start:
                links[first, second] = "BEFORE"
    for event, anchor in anchor_events(nodes).items():
        for (start, end, _), time in firsts.get(anchor, {}).items():
            if not start <= _ANY_MOMENT < end and abs(start - _ANY_MOMENT).days:
                links[(event, time) if start > _ANY_MOMENT else (time, event)] = "BEFORE"
    return links


def period_from_anchor(time: Span) -> Period | None:
    """On a calendar of its anchor's own."""
    found = attributes.stored(time, store.TIMEXES)
    if not (found.get("anchor") and found.get("offset")):
        return None
    try:
        return offset_period(_ANY_MOMENT.date(), found["offset"], is_age=found["anchor"] == "birth")
    except (ValueError, OverflowError):  # An offset that a user set may be anything.
        return None


def offset_in_words(time: Span) -> str:
    """Such as "surgery + 3 days" or "age 54 years"; empty for a time with no offset."""
    found = attributes.stored(time, store.TIMEXES)
    anchor, steps = found.get("anchor"), terms(found.get("offset") or "")
    if not anchor or not steps:
        return ""
    amounts = " ".join(
        f"{abs(n)} {unit.name.lower()}{'s' * (abs(n) != 1)}" for unit, n in steps.items() if n
    )
    if not amounts:
        return f"day of {anchor}"
    if min(steps.values()) < 0:
        return f"{anchor} - {amounts}"
    return f"age {amounts}" if anchor == "birth" else f"{anchor} + {amounts}"


def time_in_words(time: Span) -> str:
    """Its value, unless only its offset places it."""
    timex = time._.timex
    return (timex.start is None and offset_in_words(time)) or timex.value or ""
