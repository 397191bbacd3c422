"""Places on a number line, as assets/README.md writes them, and the order that they imply."""

import re
from typing import NamedTuple

from ..temporal.schemes import INTERVAL, VAGUE

_MOMENT = r"(\d+(?:\.\d+)?)(?:\.\.(\d+(?:\.\d+)?))?"
_POSITION = re.compile(rf"{_MOMENT}(?:-{_MOMENT})?")


class Moment(NamedTuple):
    """One number, or somewhere strictly between two."""

    low: float
    high: float

    @property
    def is_exact(self) -> bool:
        return self.low == self.high

    def precedes(self, other: "Moment") -> bool:
        return self.high <= other.low and not (self.is_exact and self == other)


class Position(NamedTuple):
    start: Moment
    end: Moment

    @property
    def lasts(self) -> bool:
        return self.start != self.end

    def includes(self, other: "Position") -> bool:
        return self.lasts and self.start.high <= other.start.low and other.end.high <= self.end.low


def parse_position(text: str) -> Position:
    match = _POSITION.fullmatch(text)
    if match is None:
        raise ValueError(f"{text!r} is not a position such as 5, 3-7 or 2..6")
    first, second, third, fourth = match.groups()
    start = Moment(float(first), float(second or first))
    end = Moment(float(third), float(fourth or third)) if third else start
    if start.low > start.high or end.low > end.high or end.high < start.low:
        raise ValueError(f"the position {text!r} runs backwards")
    return Position(start, end)


def interval_relation(a: Position, b: Position) -> str:
    """The relation that holds wherever the uncertain ends fall, or else VAGUE."""
    if a == b and a.start.is_exact and a.end.is_exact:
        return "SIMULTANEOUS"
    if relation := _one_way(a, b):
        return relation
    return INTERVAL.inverse[_one_way(b, a) or VAGUE]


def _one_way(a: Position, b: Position) -> str | None:
    if a.includes(b):
        return "INCLUDES"
    return "BEFORE" if a.end.high <= b.start.low and not b.includes(a) else None


def start_order(a: Position, b: Position) -> str:
    """As MATRES labels it."""
    if a.start.precedes(b.start):
        return "BEFORE"
    return "AFTER" if b.start.precedes(a.start) else VAGUE
