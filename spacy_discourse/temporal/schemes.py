"""Relation schemes. Each is a table of labels and what they say about four end points.

Inverses, composition and the translation between schemes are all derived from that table.
"""

import operator
from collections.abc import Collection, Mapping
from functools import cache, cached_property
from itertools import combinations, product
from typing import NamedTuple

from ..errors import DiscourseError

VAGUE = "VAGUE"

# The end points of a link "a relation b", in the order that constraints index them.
POINTS = ("a.start", "a.end", "b.start", "b.end")

Interval = tuple[int, int]
# One of Allen's 13, as the sign of each of a's end points against each of b's.
Shape = tuple[int, ...]

_OPERATORS = {"<": operator.lt, "<=": operator.le, "=": operator.eq}
# Six points are enough to lay out any three intervals.
_INTERVALS: list[Interval] = list(combinations(range(6), 2))


class Constraint(NamedTuple):
    """Point `earlier` is not after point `later`; if `strict`, it is before."""

    earlier: int
    later: int
    strict: bool


def _shape(a: Interval, b: Interval) -> Shape:
    return tuple((x > y) - (x < y) for x in a for y in b)


_LAYOUTS = {_shape(a, b): (a, b) for a, b in product(_INTERVALS, repeat=2)}
_EQUAL = _shape((0, 1), (0, 1))


def _holds(definition: str, a: Interval, b: Interval) -> bool:
    value = dict(zip(POINTS, a + b, strict=True))
    for clause in definition.split(", "):
        if clause == "a != b":
            satisfied = a != b
        else:
            left, sign, right = clause.split()
            satisfied = _OPERATORS[sign](value[left], value[right])
        if not satisfied:
            return False
    return True


class DocTime(NamedTuple):
    """Corpora let the document creation time last a day or a whole stay. Ours is an instant.

    So an event cannot lie within it, and such labels are replaced by ones that an instant allows.
    """

    # The labels of an event within it, and what they become for each tense; None is any other.
    within: tuple[str, ...]
    by_tense: Mapping[str | None, str]
    # Other labels that say no more of an instant than this one does.
    merged: Mapping[str, str] = {}


class Scheme:
    """A set of labels with their meaning.

    `has_vague` says that labellers could answer VAGUE. Only then is a label also evidence
    that the order is clear; in a sparse scheme it says which relation holds, if any does.
    `is_exhaustive` says that they considered every nearby pair, and left the vague ones out.
    A link with one of the `turned` labels is given the other way round.
    `doc_time` says how to read a link to the document creation time.
    """

    def __init__(
        self,
        name: str,
        definitions: Mapping[str, str],
        *,
        has_vague: bool,
        is_exhaustive: bool = False,
        turned: Collection[str] = (),
        doc_time: DocTime | None = None,
    ) -> None:
        self.name = name
        self.has_vague = has_vague
        self.is_exhaustive = is_exhaustive
        self.turned = frozenset(turned)
        self.doc_time = doc_time
        self.labels = tuple(definitions)
        self._definitions = dict(definitions)

    @cached_property
    def shapes(self) -> dict[str, frozenset[Shape]]:
        """The Allen relations that each label allows."""
        return {
            label: frozenset(shape for shape, pair in _LAYOUTS.items() if _holds(rule, *pair))
            for label, rule in self._definitions.items()
        }

    @cached_property
    def constraints(self) -> dict[str, tuple[Constraint, ...]]:
        """Every order between an end of a and an end of b that each label entails."""
        crossing = [(i, j) for i, j in product(range(4), repeat=2) if i // 2 != j // 2]
        table = {}
        for label, shapes in self.shapes.items():
            layouts = [sum(_LAYOUTS[shape], ()) for shape in shapes]
            table[label] = tuple(
                Constraint(i, j, all(points[i] < points[j] for points in layouts))
                for i, j in crossing
                if all(points[i] <= points[j] for points in layouts)
            )
        return table

    @property
    def within(self) -> str:
        """The label of an interval inside another."""
        return "IS_CONTAINED" if "IS_CONTAINED" in self.labels else "IS_INCLUDED"

    def allows_equal(self, label: str) -> bool:
        """Whether the two intervals may coincide, which no single constraint can rule out."""
        return _EQUAL in self.shapes[label]

    @cached_property
    def inverse(self) -> dict[str, str]:
        """The label of (b, a) for each label of (a, b)."""
        first_with = {self.shapes[label]: label for label in reversed(self.labels)}
        return {VAGUE: VAGUE} | {
            label: first_with[frozenset(_shape(*_LAYOUTS[shape][::-1]) for shape in shapes)]
            for label, shapes in self.shapes.items()
        }

    @cached_property
    def composition(self) -> dict[tuple[str, str], frozenset[str]]:
        """The labels that (a, c) can have, given those of (a, b) and (b, c)."""
        table = {}
        for first, second in product(self.labels, repeat=2):
            possible = {
                ac
                for ab, bc, ac in _triangles()
                if ab in self.shapes[first] and bc in self.shapes[second]
            }
            table[first, second] = frozenset(x for x in self.labels if self.shapes[x] & possible)
        return table

    def extended(self, definitions: Mapping[str, str]) -> "Scheme":
        """With more labels, which need no inverses. It serves for decoding alone."""
        return Scheme(self.name, self._definitions | dict(definitions), has_vague=self.has_vague)

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return get_scheme, (self.name,)


@cache
def _triangles() -> frozenset[tuple[Shape, Shape, Shape]]:
    triples = product(_INTERVALS, repeat=3)
    return frozenset((_shape(a, b), _shape(b, c), _shape(a, c)) for a, b, c in triples)


@cache
def translate(label: str, source: Scheme, target: Scheme) -> tuple[str, ...]:
    """The labels of `target` that a label of `source` stands for.

    Those that lie mostly inside it, or else the one whose end points come nearest.
    """
    if label == VAGUE:
        return (VAGUE,)
    shapes = source.shapes[label]
    # Where labels overlap, the narrower ones inside this one would say more than it does.
    if target.is_exhaustive and (same := [x for x in target.labels if target.shapes[x] == shapes]):
        return tuple(same)
    inside = [x for x, own in target.shapes.items() if 2 * len(own & shapes) > len(own)]
    if inside:
        return tuple(inside)

    def distance(candidate: str) -> int:
        pairs = product(shapes, target.shapes[candidate])
        return min(sum(abs(x - y) for x, y in zip(*pair, strict=True)) for pair in pairs)

    return (min(target.labels, key=distance),)


_SAME = "a.start = b.start, a.end = b.end"
_INTERVAL = {
    "BEFORE": "a.end < b.start",
    "AFTER": "b.end < a.start",
    "INCLUDES": "a.start <= b.start, b.end <= a.end, a != b",
    "IS_INCLUDED": "b.start <= a.start, a.end <= b.end, a != b",
    "SIMULTANEOUS": _SAME,
}
_TIMEML = {
    "BEFORE": "a.end < b.start",
    "AFTER": "b.end < a.start",
    "IBEFORE": "a.end = b.start",
    "IAFTER": "b.end = a.start",
    "INCLUDES": "a.start < b.start, b.end < a.end",
    "IS_INCLUDED": "b.start < a.start, a.end < b.end",
    "BEGINS": "a.start = b.start, a.end < b.end",
    "BEGUN_BY": "a.start = b.start, b.end < a.end",
    "ENDS": "b.start < a.start, a.end = b.end",
    "ENDED_BY": "a.start < b.start, a.end = b.end",
    "SIMULTANEOUS": _SAME,
}
_OVERLAPS = {
    "OVERLAPS": "a.start < b.start, b.start < a.end, a.end < b.end",
    "OVERLAPPED_BY": "b.start < a.start, a.start < b.end, b.end < a.end",
}
# TempEval-3's scorer reads these three as SIMULTANEOUS.
_TIMEML_SYNONYMS = dict.fromkeys(("IDENTITY", "DURING", "DURING_INV"), _SAME)
_MATRES = {
    "BEFORE": "a.start < b.start",
    "AFTER": "b.start < a.start",
    "EQUAL": "a.start = b.start",
}
# "Pain BEGINS_ON January" starts at some point of January, as THYME's guidelines have it.
_THYME = {
    "CONTAINS": _INTERVAL["INCLUDES"],
    "BEFORE": _INTERVAL["BEFORE"],
    "OVERLAP": "a.start < b.end, b.start < a.end",
    "BEGINS_ON": "b.start <= a.start, a.start <= b.end",
    "ENDS_ON": "b.start <= a.end, a.end <= b.end",
    "SIMULTANEOUS": _SAME,
}
_THYME_TURNED = {
    "IS_CONTAINED": _INTERVAL["IS_INCLUDED"],
    "AFTER": _INTERVAL["AFTER"],
    "STARTS": "a.start <= b.start, b.start <= a.end",
    "STOPS": "a.start <= b.end, b.end <= a.end",
}

_INTERVAL_DOC_TIME = DocTime(
    ("IS_INCLUDED", "SIMULTANEOUS"), {"PAST": "BEFORE", "FUTURE": "AFTER", None: "INCLUDES"}
)
# What happened during the stay that a case report tells of is over when it is written.
_THYME_DOC_TIME = DocTime(
    ("IS_CONTAINED",),
    {"PRESENT": "OVERLAP", "FUTURE": "AFTER", None: "BEFORE"},
    dict.fromkeys(
        ("CONTAINS", "SIMULTANEOUS", "BEGINS_ON", "ENDS_ON", "STARTS", "STOPS"), "OVERLAP"
    ),
)

INTERVAL = Scheme("interval", _INTERVAL, has_vague=True, doc_time=_INTERVAL_DOC_TIME)
TBDENSE = Scheme("tbdense", _INTERVAL, has_vague=True)
TDDISCOURSE = Scheme("tddiscourse", _INTERVAL, has_vague=False)
TIMEML = Scheme("timeml", _TIMEML | _TIMEML_SYNONYMS, has_vague=False)
MATRES = Scheme("matres", _MATRES, has_vague=True)
ALLEN = Scheme("allen", _TIMEML | _OVERLAPS, has_vague=False)
THYME = Scheme(
    "thyme",
    _THYME | _THYME_TURNED,
    has_vague=True,
    is_exhaustive=True,
    turned=_THYME_TURNED,
    doc_time=_THYME_DOC_TIME,
)

_SCHEMES = {s.name: s for s in (INTERVAL, TBDENSE, TDDISCOURSE, TIMEML, MATRES, ALLEN, THYME)}


def get_scheme(name: str) -> Scheme:
    if name not in _SCHEMES:
        raise DiscourseError(f"unknown scheme {name!r}; the schemes are {', '.join(_SCHEMES)}")
    return _SCHEMES[name]


def check_label(label: str, scheme: Scheme) -> None:
    known = (*scheme.labels, VAGUE)
    if label not in known:
        raise DiscourseError(
            f"{label!r} is not a relation of the {scheme.name} scheme, which has {', '.join(known)}"
        )
