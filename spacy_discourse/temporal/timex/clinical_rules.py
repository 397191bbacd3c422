"""What clinicians write: "POD#3", "for 3/7", "b.i.d.", "two weeks after discharge"."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from . import words
from .offsets import offset_of
from .rules import compiled
from .scan import read
from .values import Unit

_POST, _PRE = r"post[- ]?op(?:erative(?:ly)?)?", r"pre[- ]?op(?:erative(?:ly)?)?"
_SYNONYMS = {
    "admission": r"admission|admitted|hospitali[sz]ation|hospital(?: stay)?|hd",
    "surgery": rf"surgery|operation|op|procedure|pod|{_POST}|{_PRE}",
    "birth": r"birth|born|life|dol|dob|d\.o\.b\.?",
    "discharge": r"discharged?",
}
_FRACTIONS = {"24": "hours", "7": "days", "52": "weeks", "12": "months"}
_CLIPPED = {"h": "hours", "d": "days", "w": "weeks", "m": "months", "y": "years"}
_UNIT = r"(?:minute|min|hour|hr|day|week|wk|month|mth|mo|year|yr)s?"
_FRACTION = r"\d\d?/(?:24|7|52|12)(?![/.-]?\d)"
_SHORT = r"\d{1,3} ?(?:[hdwy]|(?:hr|wk|mth|mo|yr)s?)"
_LENGTH = rf"(?P<length>(?:<COUNT>|<SOME>|an?)[ -]{_UNIT}|{_FRACTION}|{_SHORT})"
_N = r"(?P<n>\d{1,3}|<WORDED>|zero)(?![/.:]\d)<UNCOUNTED>"
_DAY = rf"(?:day ?#? ?{_N}|(?:the )?(?P<nth><ORDINAL>) day)"
_STAY = rf"(?P<event>{_POST}|hospital)"
_EVENT = r"(?P<event>[a-z][\w' -]{0,40})"
_SIDE = r"(?:(?P<back>before|prior to|pre)|after|following|post)[ -]"
_AGE = rf"(?P<age>\d{{1,3}}|<WORDED>)(?![/.]\d)(?: (?P<unit>{_UNIT}))?"
_DOSES = {
    r"b\.?i\.?d|b\.?d": "PT12H",
    r"t\.?i\.?d|t\.?d\.?s": "PT8H",
    r"q\.?i\.?d|q\.?d\.?s": "PT6H",
    r"q\.?o\.?d": "P2D",
    r"q\.?d|o\.d|(?<=mg )od|q\.?h\.?s|q[ap]m|nocte|mane|(?<!times )(?:once )?daily": "P1D",
}
# The span is the group "span", or the whole match. Of two rules that overlap, the first holds.
_RULES = (
    ("count", rf"(?P<event>pod|hd|dol) ?[#-]? ?{_N}"),
    ("count", rf"{_STAY} day ?#? ?{_N}"),
    ("count", rf"(?:the )?(?P<nth><ORDINAL>) {_STAY} day"),
    ("count", rf"(?P<span>{_DAY}) (?:of (?:his |her |the )?|(?={_POST}))"
              rf"(?P<event>{'|'.join(_SYNONYMS.values())})"),
    ("from", rf"(?P<span>{_DAY}) {_SIDE}(?={_EVENT})"),
    ("other", rf"(?:day {_N}|the (?P<nth><ORDINAL>) day)(?= of )"),
    ("count", rf"(?<!a )(?<!per )(?<!each )(?<!every )(?<!next )(?<!same )(?<!one ){_DAY}"),
    ("age", rf"(?:(?<=at )(?:the )?age(?: of)?|aged(?= \S+ (?:day|week|month))) {_AGE}"),
    ("age", rf"(?<=at ){_AGE} of (?:age|life)"),
    ("from", rf"(?P<span>{_LENGTH}) (?P<event>{_POST}|(?P<back>{_PRE}))"),
    ("from", rf"(?<!every )(?P<span>{_LENGTH}|the day) {_SIDE}(?={_EVENT})"),
    ("from", rf"(?P<span>the day) of (?={_EVENT})"),
    ("around", rf"(?P<event>{_POST}|{_PRE})"),
    ("every", r"q\.? ?(?P<length>\d\d?(?:-\d\d?)? ?(?:[hd]|hrs?|hours?|days?|wks?|weeks?))"),
    ("ago", rf"(?P<length>{_FRACTION}|{_SHORT}) (?P<way>ago|later|earlier)"),
    ("length", rf"(?:for(?: the (?:last|past))? |in |over |x ?)(?P<span>(?P<length>{_FRACTION}))"),
    ("length", rf"(?P<span>(?P<length>{_FRACTION})) (?:history|hx|h/o|duration|course)"),
    ("length", rf"(?:x|×) ?(?P<span>{_LENGTH})"),
    ("length", rf"for (?P<span>(?P<length>{_SHORT}))"),
    ("length", r"(?P<length>\d\d?/52|\d\d? ?(?:wk|mth|mo)s?)(?! ?old| of age|[/-])"),
)  # fmt: skip
_NOT_TIMES = (
    r"\b(?:<COUNT>)[ -](?:year|month|week|day|yr)s?[ -]old\b|\b\d+ ?y/?o\b"
    r"|\b(?:pain|bp|power|strength|vision|acuity|va|gcs|grade|score|apgars?|mmse)"
    r"(?::| of| was| is)? \d+/\d+\b(?!/)|\b\d/6(?= (?:\w+ ){0,2}murmur)"
    r"|(?<![\d/-])\b\d[\d.,]* ?(?:mg|mcg|[µμu]g|g|ml|cc|i?u|units|mmol|[np]g|mmhg|cells|kcal)\b"
    r"|\b(?:wbc|platelets|plt|ck|ldh|alt|ast|bnp|ferritin|lipase|amylase)(?::| of| was)? \d+\b"
)


class Clinical(NamedTuple):
    start: int
    end: int
    label: str
    duration: str | None = None
    # The words that begin with the event's name. None for a bare "day 5".
    event: str | None = None
    offset: str | None = None
    # The number of a day, whose offset hangs on what it counts from.
    day: int | None = None
    # In the words of the general grammar: "3 days ago" for "3/7 ago".
    plain: str | None = None
    is_age: bool = False


def canonical(name: str) -> str:
    return next((x for x, names in _SYNONYMS.items() if re.fullmatch(names, name)), name)


def find_measures(text: str) -> list[tuple[int, int]]:
    """Scores, doses and a person's age, which only look like times."""
    return [match.span() for match in _compiled(_NOT_TIMES).finditer(text)]


def scan_clinical(text: str) -> list[Clinical]:
    """The clinical expressions of a folded text, in order."""
    taken, kept = {i for measure in find_measures(text) for i in range(*measure)}, []
    for found in _matches(text):
        if taken.isdisjoint(range(found.start, found.end)):
            taken.update(range(found.start, found.end))
            kept.append(found)
    return sorted(kept, key=lambda found: found.start)


_compiled = cache(compiled)


def _matches(text: str) -> Iterator[Clinical]:
    for kind, pattern in _RULES:
        for match in _compiled(rf"(?<![\w/.])(?:{pattern})(?:(?<=[ -])|(?!\w))").finditer(text):
            yield _built(kind, match)
    for pattern, duration in _DOSES.items():
        for match in _compiled(rf"(?<![\w.])(?:{pattern})\b(?:(?<=\.\w)\.)?").finditer(text):
            yield Clinical(*match.span(), "SET", duration)


def _spelled(length: str) -> str:
    if match := re.fullmatch(r"(\d+)/(\d+)", length):
        return f"{match[1]} {_FRACTIONS[match[2]]}"
    if match := re.fullmatch(r"([\d-]+) ?(?!min)([hdwmy])[a-z]*", length):
        return f"{match[1]} {_CLIPPED[match[2]]}"
    return length


def _built(kind: str, match: re.Match[str]) -> Clinical:
    said = {name: text for name, text in match.groupdict().items() if text}
    found = Clinical(*match.span("span" if "span" in said else 0), "DATE", event=said.get("event"))
    number = int(words.number(said.get("n") or said.get("nth") or said.get("age") or "1") or 0)
    length = _spelled(said.get("length", f"{number} days"))
    if kind == "other":
        return found
    if kind == "count":
        return found._replace(day=number)
    if kind == "around":
        return found._replace(label="PREPOSTEXP")
    if kind == "ago":
        return found._replace(plain=f"{length} {said['way']}")
    reading = read(_spelled(f"{number} {said.get('unit', 'years')}") if kind == "age" else length)
    duration, reach = (reading.duration, reading.reach) if reading else (None, None)
    if kind in ("every", "length"):
        return found._replace(label="SET" if kind == "every" else "DURATION", duration=duration)
    offset = reach and offset_of(reach.amount * (-1 if "back" in said else 1), reach.unit)
    if kind == "age":
        return found._replace(event="birth", offset=offset, is_age=True)
    if match[0] == "the day of ":
        offset = offset_of(0, Unit.DAY)
    return found._replace(offset=offset, duration=None if offset else duration)
