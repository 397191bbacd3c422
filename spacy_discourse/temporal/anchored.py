"""Times that count from an event with no date, such as "post-operative day 3"."""

import re
from collections import defaultdict
from collections.abc import Container, Sequence
from datetime import date
from itertools import permutations

from spacy.tokens import Span

from ..annotations import attributes, store
from .points import Pair
from .timex.offsets import offset_period
from .timex.values import Period

# Offsets fall in the same order from any date.
_ANY_DATE = date(2001, 1, 1)
_OFFSET = re.compile(r"(-?)P((?:\d+[YMWD])*)(?:T((?:\d+[HMS])+))?")
_UNITS = {"Y": "year", "M": "month", "W": "week", "D": "day"}
_CLOCK_UNITS = {"H": "hour", "M": "minute", "S": "second"}


def offset_order(nodes: Sequence[Span], placed: Container[int]) -> dict[Pair, str]:
    """What their offsets say about the times that share an anchor, and are on no calendar."""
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
    return links


def period_from_anchor(time: Span) -> Period | None:
    """On a calendar of its anchor's own."""
    found = attributes.stored(time, store.TIMEXES)
    if not (found.get("anchor") and found.get("offset")):
        return None
    try:
        return offset_period(_ANY_DATE, found["offset"], is_age=found["anchor"] == "birth")
    except (ValueError, OverflowError):  # An offset that a user set may be anything.
        return None


def offset_in_words(time: Span) -> str:
    """Such as "surgery + 3 days" or "age 54 years"; empty for a time with no offset."""
    found = attributes.stored(time, store.TIMEXES)
    anchor, match = found.get("anchor"), _OFFSET.fullmatch(found.get("offset") or "")
    if not anchor or not match:
        return ""
    amounts = " ".join(
        f"{amount} {names[unit]}{'s' * (amount != '1')}"
        for part, names in ((match[2], _UNITS), (match[3], _CLOCK_UNITS))
        for amount, unit in re.findall(r"(\d+)(\D)", part or "")
        if int(amount)
    )
    if not amounts:
        return f"day of {anchor}"
    return (
        f"age {amounts}"
        if anchor == "birth" and not match[1]
        else f"{anchor} {match[1] or '+'} {amounts}"
    )


def time_in_words(time: Span) -> str:
    """Its value, unless only its offset places it."""
    timex = time._.timex
    return (timex.start is None and offset_in_words(time)) or timex.value or ""
