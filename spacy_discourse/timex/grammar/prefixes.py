"""Words that change the time after them: "two weeks from", "the last Friday of", "early"."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

from ...lang.calendar import ORDINALS, WEEKDAYS
from ..reading import Reading, Shift
from ..rules import compiled, follows, groups
from ..steps import Around, Nth, NthWeekday, Offset, WeekdayBeside
from ..values import Unit
from ..words import UNITS, whole
from .quantities import ANY, ROUGHLY, mod_of, point_mod, quantity

Change = Callable[[re.Match[str], Reading], Reading | None]


class Prefix(NamedTuple):
    example: str
    # It ends with the space or hyphen before the time.
    pattern: str
    change: Change
    # Whether it shows that the words after it are a time.
    is_proof: bool


PREFIXES: list[Prefix] = []

_NTH = r"(?:the )?(?P<nth><ORDINAL>|last|final|penultimate|(?:second|next)[ -](?:to[ -])?last)"
# What makes a length or a rate of "a week from Monday": "for a week", "$5 a week".
_RATE = r"(?:\b(?:for|once|twice|times|days|hours|pounds|dollars|within|last(?:s|ed|ing))|\d) "
_SET = r"\b(?:set|schedul|reschedul|plan|slat|due|book|arrang|is|it's)\w* (?:\w+ ){0,2}for "
_COUNTS_ON = re.compile(" (?:from|on) ")
_STAGES = {"early": "START", "earlier": "START", "start": "START", "beginning": "START"}
_STAGES |= {"first": "START", "mid": "MID", "middle": "MID"}
_BOUNDS = {"no later than": "ON_OR_BEFORE", "no earlier than": "ON_OR_AFTER"}


def _prefix(patterns: Mapping[str, str], *, is_proof: bool = True) -> Callable[[Change], Change]:
    def register(change: Change) -> Change:
        PREFIXES.extend(Prefix(*entry, change, is_proof) for entry in patterns.items())
        return change

    return register


def _is_a_day(reading: Reading) -> bool:
    if reading.steps:
        return reading.steps[-1].unit == Unit.DAY
    return "day" in reading.levels and not reading.recurs


def _is_longer_than_a_day(reading: Reading) -> bool:
    is_dated = reading.levels or reading.decade is not None or reading.century is not None
    return bool(is_dated) and not (_is_a_day(reading) or reading.recurs or "time" in reading.levels)


def _is_british_offset(match: re.Match[str], reading: Reading) -> bool:
    """As "a week on Monday" and "a week tomorrow" are, and "in a week on Monday" is not."""
    is_near = bool(reading.weekday and not reading.day) if match["on"] else bool(reading.shift)
    return is_near and not follows(r"\b(?:in|for|every|took|spent) ", match.string, match.start())


def _position(word: str) -> int:
    if word == "penultimate" or word.endswith((" last", "-last")):
        return -2
    return -1 if word in ("last", "final") else ORDINALS.get(word) or whole(word)


@_prefix(
    {
        "two weeks from June 3, 2012 = 2012-06-17": rf"{ROUGHLY}(?P<length>{ANY}) "
        r"(?:from|after|following|(?P<back>before|prior to|ahead of)) ",
        "a week on Friday = 2012-11-30": r"(?P<length>(?:a|one|two|three|[123]) (?:weeks?|"
        r"fortnight)) "
        r"(?P<on>on )?",
        "the day after Christmas = 2012-12-26": r"the (?P<length>day) (?:after|(?P<back>before)) ",
        "a year ago today = 2011-11-19": rf"(?P<length>{ANY}) (?P<back>ago) ",
    }
)
def _offset(match: re.Match[str], reading: Reading) -> Reading | None:
    found, amount = groups(match), quantity(match["length"])
    shift = amount and amount.shift(-1 if "back" in found else 1)
    if "on" in match.re.groupindex and not _is_british_offset(match, reading):
        return None
    text, start = match.string, match.start()
    if (
        not shift
        or reading.until
        or (follows(_RATE, text, start) and not follows(_SET, text, start))
    ):
        return None
    # "64 days from 21 November to 31 January" is how long it took.
    if compiled(r"[^.;]{1,24}? (?:to|until|through) (?:\d|<MONTH>)").match(text, match.end()):
        return None
    reading = replace(reading, mod=point_mod(mod_of(groups(match).get("roughly")), shift))
    if shift.unit < Unit.DAY:
        return reading.stepped(Offset(Unit.MINUTE, shift)) if reading.clock else None
    if not _is_a_day(reading) or (found.get("back") == "ago" and not reading.shift):
        return None
    if reading.weekday and reading.is_floating and not reading.day and _COUNTS_ON.search(match[0]):
        reading = replace(reading, which="coming")
    return reading.stepped(Offset(Unit.DAY, shift))


@_prefix({"the second Tuesday of May = 2013-05-14": rf"{_NTH} (?P<day><WEEKDAY>) (?:of|in) "})
def _nth_weekday(match: re.Match[str], reading: Reading) -> Reading | None:
    step = NthWeekday(Unit.DAY, WEEKDAYS[match["day"]], _position(match["nth"]))
    return reading.stepped(step) if _is_longer_than_a_day(reading) else None


@_prefix(
    {
        "the fourth month of 2020 = 2020-04": rf"{_NTH} (?P<working>business |working )?"
        r"(?:full )?(?P<unit>day|week|weekend|month|year|decade) (?:of|in) ",
        "the last five days of May = P5D": r"(?:the )?(?P<nth>first|last|final) (?P<count><COUNT>) "
        r"(?P<unit>days|weeks|months|quarters|years) (?:of|in) ",
    }
)
def _nth_unit(match: re.Match[str], reading: Reading) -> Reading | None:
    found, number = groups(match), _position(match["nth"])
    count = whole(found.get("count", "1"))
    if not count or not number or not _is_longer_than_a_day(reading):
        return None
    first = number * count if number < 0 else number
    return reading.stepped(Nth(UNITS[match["unit"]], first, count, "working" in found))


@_prefix(
    {
        "the Monday after Easter 2024 = 2024-04-01": r"(?:the )?(?:first )?"
        r"(?P<day><FULL_WEEKDAY>) (?:after|following|(?P<back>before)) "
    }
)
def _weekday_beside(match: re.Match[str], reading: Reading) -> Reading | None:
    step = WeekdayBeside(Unit.DAY, WEEKDAYS[match["day"]], -1 if match["back"] else 1)
    is_calendar = reading.levels & {"day", "month"} and not reading.clock and not reading.daypart
    return reading.stepped(step) if is_calendar and not reading.recurs else None


@_prefix(
    {
        "the week beginning 8 April = 2013-W15": r"(?:the )?(?P<unit>week|weekend) (?:of|"
        r"(?P<begins>beginning|starting|commencing)|(?P<ends>ending|ended))(?: on| from)? ",
        "w/c 8 April = 2013-W15": r"(?:(?P<begins>w/c|w/b)|(?P<ends>w/e)) ",
    }
)
def _week_of(match: re.Match[str], reading: Reading) -> Reading | None:
    found = groups(match)
    step = Around(UNITS[found.get("unit", "week")], ("begins" in found) - ("ends" in found))
    return replace(reading, until=None).stepped(step) if _is_a_day(reading) else None


@_prefix(
    {
        "the week after Christmas = 2013-W01": r"the (?P<unit>week|weekend|month) "
        r"(?:after|(?P<back>before)) "
    }
)
def _week_beside(match: re.Match[str], reading: Reading) -> Reading | None:
    if not _is_a_day(reading):
        return None
    unit, side = UNITS[match["unit"]], -1 if match["back"] else 1
    if unit == Unit.WEEKEND:
        return reading.stepped(WeekdayBeside(Unit.DAY, 6, side)).stepped(Around(unit))
    return reading.stepped(Offset(Unit.DAY, Shift(side, unit))).stepped(Around(unit))


@_prefix({"the month of May = 2013-05": r"the (?:month|day|date) of "}, is_proof=False)
def _apposition(match: re.Match[str], reading: Reading) -> Reading | None:
    return reading if reading.month else None


@_prefix(
    {
        "the end of next month = 2012-12": r"(?:the )?(?P<stage>end|start|beginning|middle|close|"
        r"rest|remainder) of ",
        "the early part of May = 2013-05": r"the (?P<stage>early|first|later|latter|last) "
        r"(?:part|days|weeks|months|years) of ",
        "late last week = 2012-W46": r"(?:the )?(?P<stage>early|earlier|late|later|mid)"
        r"(?:[ -]| in )",
    },
    is_proof=False,
)
def _stage(match: re.Match[str], reading: Reading) -> Reading | None:
    if reading.duration or reading.reference or (reading.clock and not reading.daypart):
        return None
    is_whole = match["stage"] in ("rest", "remainder", "earlier", "later")
    return reading if is_whole else replace(reading, mod=_STAGES.get(match["stage"], "END"))


def mod_before(text: str, start: int) -> str | None:
    """From the words before a date that stay outside its span: "around", "no later than"."""
    if follows(
        r"\b(?:around|(?:at|in|from|on or) about|approximately|approx\.?|circa|c\.|ca\.|roughly) ?",
        text,
        start,
    ):
        return "APPROX"
    return next(
        (mod for words, mod in _BOUNDS.items() if text.endswith(f"{words} ", 0, start)), None
    )
