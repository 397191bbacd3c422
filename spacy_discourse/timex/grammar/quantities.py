"""Amounts of time, which lengths, distances and sets all count in: "3 days 4 hours"."""

from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from ..reading import Shift
from ..rules import compiled
from ..values import Unit
from ..words import CLIPPED_UNITS, MULTIPLES, UNITS, number

_KIND = (
    "(?:more|extra|additional|further|full|whole|straight|consecutive|"
    "business|working|work|trading|calendar|fiscal)"
)
_AND_A_PART = r"(?: and a (?:half|quarter)\b)?"
# "Two-three" is a range, and "twenty-three" is not.
_SEVERAL = r"(?:<COUNT>(?: (?:to|or) |(?<!ty) ?- ?|-(?=\w+ty\b)))?(?:<COUNT>|<SOME>)"
_PART = r"(?:(?:an? |one[ -])?(?:half|quarter)|three[ -]quarters|1/2|½)(?: of)?(?: an?)?"

# "The 1988 quarter" counts nothing.
MANY = (
    rf"(?:(?!<YEAR> <PERIOD>\b){_SEVERAL}(?:[ -]|(?<=\d))(?:{_KIND} )?(?:<UNIT>|(?<=one )night)"
    rf"{_AND_A_PART}(?: or (?:so|two))?|{_PART}[ -](?!quarter|second)<UNIT>)"
)
ONE = rf"(?:(?:an?|another) (?:{_KIND} )?(?!quarter of)<UNIT>{_AND_A_PART}(?: or (?:so|two))?)"
CLIPPED = r"(?:\d{1,3}(?:\.\d\d?)?(?: ?h|d|w|mo|y))"
_TERM = r"(?:(?:<COUNT>|an?) ?<UNIT>|\d{1,3} ?(?:mo|[smhdwy]))"
COMPOUND = rf"(?:{_TERM}(?:(?:,? (?:and )?|(?=\d)){_TERM}(?![a-z])){{1,4}})"
ANY = rf"(?:{COMPOUND}|{MANY}|{ONE}|{CLIPPED})"

_MODS = {
    "APPROX": "about|around|roughly|approximately|approx\\.?|some(?= \\d)",
    "LESS_THAN": "almost|nearly|less than|fewer than|(?:just )?under",
    "MORE_THAN": "more than|(?:just|well) over",
    "EQUAL_OR_LESS": "up to|at most|no more than",
    "EQUAL_OR_MORE": "at least|no less than",
}
_POINT_MODS = {"MORE_THAN": ("BEFORE", "AFTER"), "LESS_THAN": ("AFTER", "BEFORE")}
_POINT_MODS |= {"EQUAL_OR_MORE": ("ON_OR_BEFORE", "ON_OR_AFTER")}
_POINT_MODS |= {"EQUAL_OR_LESS": ("ON_OR_AFTER", "ON_OR_BEFORE")}
ROUGHLY = rf"(?:(?P<roughly>{'|'.join(_MODS.values())}) )?"

_READ_TERM = (
    r"(?P<count>.*?)(?<![a-z])(?P<unit>(?!quarters?[ -](?:of )?(?:an? )?<UNIT>)<UNIT>|night"
    r"|(?<![a-z] )(?:mo|[smhdwy]))(?![a-z])(?P<more> and a (?:half|quarter)\b)?"
)
_SMALLER = {
    Unit.CENTURY: (100, Unit.YEAR),
    Unit.DECADE: (10, Unit.YEAR),
    Unit.YEAR: (12, Unit.MONTH),
    Unit.QUARTER: (3, Unit.MONTH),
    Unit.MONTH: (30, Unit.DAY),
    Unit.WEEK: (7, Unit.DAY),
    Unit.WEEKEND: (2, Unit.DAY),
    Unit.DAY: (24, Unit.HOUR),
    Unit.HOUR: (60, Unit.MINUTE),
    Unit.MINUTE: (60, Unit.SECOND),
}
_CODES = {Unit.WEEKEND: "WE", Unit.DECADE: "DE", Unit.CENTURY: "CE"}


class Term(NamedTuple):
    # None where it is vague.
    amount: Fraction | None
    unit: Unit

    def in_smaller_units(self) -> "Term":
        factor, unit = _SMALLER.get(self.unit, (1, self.unit))
        return Term(self.amount and self.amount * factor, unit)


class Quantity(NamedTuple):
    # The largest unit first.
    terms: tuple[Term, ...]
    is_working: bool = False

    @property
    def duration(self) -> str:
        terms = self.terms if len(self.terms) > 1 else _split(self.terms[0])
        if len(terms) > 1:  # ISO 8601 mixes weeks with no other unit.
            terms = tuple(x.in_smaller_units() if x.unit == Unit.WEEK else x for x in terms)
        totals: dict[Unit, Fraction | None] = {}
        for amount, unit in terms:
            totals[unit] = amount and amount + (totals.get(unit) or 0)
        days = "".join(_written(n, unit) for unit, n in totals.items() if unit >= Unit.DAY)
        clock = "".join(_written(n, unit) for unit, n in totals.items() if unit < Unit.DAY)
        return f"P{days}" + (clock and f"T{clock}")

    def shift(self, sign: int, *, in_story: bool = False) -> Shift | None:
        """In its smallest unit. None for a vague amount."""
        total, unit = Fraction(0), self.terms[0].unit
        for term in self.terms:
            if term.amount is None:
                return None
            while unit > term.unit:
                total, unit = total * _SMALLER[unit][0], _SMALLER[unit][1]
            while term.unit > unit:
                term = term.in_smaller_units()
            total += term.amount or 0
        if total.denominator > 1 and unit in _SMALLER:
            total, unit = total * _SMALLER[unit][0], _SMALLER[unit][1]
        return Shift(sign * round(total), unit, in_story, self.is_working and unit == Unit.DAY)


def quantity(text: str) -> Quantity | None:
    """None unless its units grow smaller from one to the next."""
    terms = []
    for match in compiled(_READ_TERM).finditer(text):
        name = match["unit"]
        # Of "two or three", the greater.
        amount = number(compiled(r" to | or |(?<=\d) ?- ?(?=\d)").split(match["count"])[-1])
        if several := compiled(r"<WORDED>(?:(?<!ty)-|-(?=\w+ty\b))(<WORDED>) ?").fullmatch(
            match["count"]
        ):
            amount = number(several[1])
        if not match["count"] and not name.endswith(("s", "a")):
            amount = Fraction(1)
        if amount is not None:
            amount = (amount + (number(match["more"] or "0") or 0)) * MULTIPLES.get(name, 1)
        term = Term(amount, UNITS[name] if name in UNITS else CLIPPED_UNITS[name])
        terms.append(term.in_smaller_units() if amount and term.unit > Unit.YEAR else term)
    if not terms or any(a.unit <= b.unit for a, b in pairwise(terms)):
        return None
    return Quantity(tuple(terms), bool(compiled("business|work|trading|weekday").search(text)))


def mod_of(roughly: str | None) -> str | None:
    if roughly is None:
        return None
    return next(mod for mod, words in _MODS.items() if compiled(words).match(f"{roughly} 0"))


def point_mod(mod: str | None, shift: Shift) -> str | None:
    """For the date at a distance: "more than a year ago" is before a year ago."""
    return _POINT_MODS[mod][shift.amount > 0] if mod in _POINT_MODS else mod


def _split(term: Term) -> tuple[Term, ...]:
    """Two and a half hours as two hours and thirty minutes."""
    if term.amount is None or term.amount.denominator == 1:
        return (term,)
    rest = Term(term.amount % 1, term.unit).in_smaller_units()
    if rest.amount is None or rest.amount.denominator > 1:
        return (term,)
    return (Term(Fraction(term.amount // 1), term.unit), rest) if term.amount > 1 else (rest,)


def _written(amount: Fraction | None, unit: Unit) -> str:
    count = "X" if amount is None else float(amount) if amount.denominator > 1 else amount
    return f"{count}{_CODES.get(unit, unit.name[0])}"
