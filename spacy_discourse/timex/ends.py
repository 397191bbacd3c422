"""Finds the ends of ranges that only the other end shows to be times: the "3" of "3 to 5 May"."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from .grammar.fields import clock
from .joints import AND, TO, Joint, joint_between
from .reading import Reading
from .rules import Expression, Trust, compiled, follows, groups
from .words import whole

_BARE = r"(?P<hour><ORDINAL>|\d{1,4}|<WORDED>)(?:[:.](?P<minute>\d\d))?"
_AFTER = rf"(?P<joint>{TO}|{AND})(?P<end>(?:the )?{_BARE})(?:,? (?P<year><YEAR>))?<PHRASE_END>"
_BEFORE = rf"(?<![\w$£€#:./-])(?P<end>(?:the )?{_BARE})(?P<joint>{TO}|{AND})\Z"
_JOINT_BEFORE = rf"{TO}|{AND}"
# Two bare hours.
_HOURS = rf"(?P<first>\d\d?|<WORDED>)(?:{TO}| and )(?P<last>\d\d?|<WORDED>)(?! ?- ?\d)<PHRASE_END>"
_LONGEST_LIST = 12
_BEFORE_HOURS = r",? (?:from |between )?"


def with_ends(text: str, found: list[Expression]) -> list[Expression]:
    """Adds bare ends, and trusts both ends of a range as far as the surer one."""
    whole_list: list[Expression] = []
    for i, expression in enumerate(found):
        if whole_list and expression.start < whole_list[-1].end:
            continue
        starts = list(_starts_of(text, expression))[::-1] if expression.trust else []
        while (
            starts
            and whole_list
            and whole_list[-1].start >= starts[0].start
            and not whole_list[-1].trust
        ):
            whole_list.pop()
        taken = whole_list[-1].end if whole_list else 0
        whole_list += [*(x for x in starts if x.start >= taken), expression]
        # A year after the last end is part of it.
        later = (x for x in found[i + 1 : i + 4] if x.trust and x.reading.levels != {"year"})
        limit = next((x.start for x in later), len(text))
        if expression.trust:
            whole_list.extend(x for x in _ends_of(text, expression) if x.end <= limit)
    return _trusted(text, whole_list)


def _starts_of(text: str, last: Expression) -> Iterator[Expression]:
    """From right to left. There is more than one in a list of days: "7, 8 and 9 June"."""
    for _ in range(_LONGEST_LIST):
        if (start := _start_of(text, last)) is None:
            return
        yield start
        if start.reading.day is None:
            return
        last = start


def _start_of(text: str, last: Expression) -> Expression | None:
    if not follows(_JOINT_BEFORE, text, last.start):
        return None
    match = compiled(_BEFORE).search(text, max(last.start - 32, 0), last.start)
    if match is None:
        return None
    is_list = compiled(AND).fullmatch(match["joint"])
    is_cued = follows(r"\b(?:between|on|at|either) |, ", text, match.start())
    # "18 and 19 August".
    is_cued |= 0 < (last.reading.day or 0) - whole(match["hour"]) <= 2 and "and" in match["joint"]
    if is_list and not is_cued and not compiled(r"\d(?:st|nd|rd|th)|:").search(match["end"]):
        return None
    if not compiled(r"(?:the )?(?:\d|<WORDED>|<ORDINAL>|noon)").match(text, last.start):
        return None
    # It is like the part that the last end begins with.
    is_day = compiled(r"(?:the )?(?:<ORDINAL>|\d\d? (?:of )?<MONTH>)\b").match(text, last.start)
    other = replace(last.reading, clock=None) if is_day else last.reading
    reading = _like(groups(match), other, is_first=True)
    return Expression(*match.span("end"), reading, last.trust) if reading else None


def _ends_of(text: str, first: Expression) -> Iterator[Expression]:
    """More than one in a list: "October 16, 17 or 19"."""
    reading, place = first.reading, first.end
    if "day" in reading.levels and not reading.clock:
        yield from _hours(text, first)
    # After "3 May", a bare number is no day.
    if not (reading.clock or compiled(r"(?:\d|<ORDINAL>)$").search(text, first.start, place)):
        return
    while match := compiled(_AFTER).match(text, place):
        is_range = not compiled(AND).fullmatch(match["joint"]) or follows(
            r"\bbetween ", text, first.start
        )
        like = _like(groups(match), reading, is_first=False)
        if like is None or not (is_range or like.day or "or" in match["joint"]):
            return
        place = match.end("year" if like.day and match["year"] else "end")
        yield Expression(match.start("end"), place, like, first.trust)


def _hours(text: str, day: Expression) -> Iterator[Expression]:
    """As in "tomorrow from 7 to 9"."""
    match = compiled(_BEFORE_HOURS + _HOURS).match(text, day.end)
    is_list = match and " and " in match[0] and "between" not in match[0]
    if match and not is_list and all(1 <= whole(match[end]) <= 24 for end in ("first", "last")):
        for end in ("first", "last"):
            reading = Reading(clock=clock({"hour": match[end]}))
            yield Expression(*match.span(end), reading, day.trust)


def _like(found: dict[str, str], other: Reading, *, is_first: bool) -> Reading | None:
    """A bare number as the kind of time that the other end is."""
    number, digits = whole(found["hour"]), len(found["hour"]) * found["hour"].isdecimal()
    is_ordinal = bool(compiled("<ORDINAL>").fullmatch(found["hour"]))
    if other.clock and not is_ordinal:
        if digits > 2 and "minute" not in found:  # "0900-1700 hours".
            found = {"hour": found["hour"][:-2], "minute": found["hour"][-2:]}
        time = clock(found)
        return Reading(clock=time) if time.hour <= 24 and time.minute < 60 else None
    if "minute" in found or other.steps or other.recurs:
        return None
    if other.week and not is_first and other.week < number <= 53:
        return Reading(week=number)
    if other.day is not None and 1 <= number <= 31 and digits < 3:
        if not is_first and (other.year is not None or other.may_swap or number <= other.day):
            return None
        year = int(found["year"]) if "year" in found else None
        return Reading(day=number, month=other.month if year else None, year=year)
    if other.said.keys() - {"year", "lacks_era", "mod"} or other.year is None or digits < 2:
        return None
    if other.year < 0:
        return Reading(year=-number) if is_first and number > -other.year else None
    is_in_order = 0 < (other.year - number if is_first else number - other.year) < 700
    return Reading(year=number, lacks_era=digits < 4 or None) if is_in_order else None


def _trusted(text: str, found: list[Expression]) -> list[Expression]:
    for i, (a, b) in enumerate(pairwise(found)):
        a = found[i]
        if a.trust == b.trust == Trust.SURE:
            continue
        joint = joint_between(text, a[:2], b[:2])
        if joint == Joint.ATTACHED and "day" in a.reading.levels and b.reading.clock:
            found[i] = a._replace(trust=max(a.trust, b.trust))  # "Sat at 3pm".
        if joint not in (Joint.RANGE, Joint.LIST) or not _are_alike(a.reading, b.reading):
            continue
        # Two doubtful names in a range bear each other out: "Mon-Fri", "11/22-11/26".
        is_named = joint == Joint.RANGE and not a.reading.clock
        trust = max(a.trust, b.trust, Trust.LIKELY if is_named else Trust.DOUBTFUL)
        found[i], found[i + 1] = a._replace(trust=trust), b._replace(trust=trust)
    return found


def _are_alike(a: Reading, b: Reading) -> bool:
    if a.lacks_era and b.lacks_era:
        return False
    shared = a.said.keys() & b.said.keys()
    return bool(shared & {"month", "weekday", "clock", "part", "day", "daypart"}) or (
        a.levels == b.levels == {"year"}
    )
