"""Times that come round again: "every other Monday", "three times a day", "semi-annually"."""

import re
from dataclasses import replace

from ..reading import Reading
from ..rules import Rules, Trust, groups
from ..words import FREQUENCIES, whole
from .fields import DAY, MONTH, WEEKDAY, named
from .quantities import CLIPPED, COMPOUND, MANY, quantity

RULES = Rules()

_TIMES = r"(?P<times>once|twice|thrice|<COUNT>(?: (?:to|or) <COUNT>)?(?: times|x)|<SOME> times)"
_EVERY = (
    r"(?P<every>every|each|(?=alternate))(?: ?(?P<other>other|second|2nd|alternate))?(?: single)?"
)
_DAYPART = "(?P<daypart><DAYPART>)"
# As TIMEX3 writes the working days of a week, and its weekend.
_WEEK_PARTS = {"weekend": "XXXX-WXX-WE"}
_WEEK_PARTS |= dict.fromkeys(("weekday", "workday", "working day", "business day"), "XXXX-WXX-WD")


def _recurring(reading: Reading, match: re.Match[str]) -> Reading:
    found = groups(match)
    quant = "EVERY_OTHER" if "other" in found else found.get("every", "").upper() or None
    freq = None
    if times := found.get("times"):
        count = {"once": 1, "twice": 2, "thrice": 3}.get(times) or whole(
            re.split(" to | or ", times.removesuffix("x"))[-1]
        )
        freq = f"{count or ''}X"
    return replace(reading, recurs=True, quant=quant, freq=freq)


@RULES.add(
    {
        "every two weeks = P2W": rf"(?:{_TIMES} )?(?P<every>every|each) "
        rf"(?P<length>{COMPOUND}|{MANY}|{CLIPPED})",
        "every other day = P2D": rf"(?:{_TIMES} )?{_EVERY} (?!weekend|weekday|nights)"
        r"(?P<length><UNIT>)",
        "every third day = P3D": r"(?P<every>every) (?P<length>(?!second)<ORDINAL> <PERIOD>)",
        "three times a day = P1D": rf"{_TIMES}(?: an? | per |/)(?P<length><UNIT>)",
    }
)
@RULES.add({"per day = P1D": r"per (?P<length><UNIT>)"}, Trust.DOUBTFUL)
def _interval(match: re.Match[str]) -> Reading | None:
    length = match["length"]
    amount = quantity(f"2 {length}" if "other" in groups(match) else length)
    if amount is None:
        return None
    reading = _recurring(Reading(duration=amount.duration), match)
    # The value already counts both units.
    return replace(reading, quant="EVERY") if "other" in groups(match) else reading


@RULES.add(
    {
        "twice daily = P1D": rf"{_TIMES}[ -](?P<frequency><FREQUENCY>)",
        "semi-annually = P6M": r"(?=[\w-]*ally)(?P<frequency><FREQUENCY>)",
        "It runs weekly. = P1W": r"(?P<frequency><FREQUENCY>)(?=[.,;\n]|$)",
    }
)
@RULES.add(
    {"weekly on a basis = P1W": r"(?P<frequency><FREQUENCY>)(?:<PHRASE_END>| basis)"}, Trust.LIKELY
)
@RULES.add({"a weekly call = P1W": r"(?P<frequency><FREQUENCY>)"}, Trust.DOUBTFUL)
def _frequency(match: re.Match[str]) -> Reading:
    return _recurring(Reading(duration=FREQUENCIES[match["frequency"]]), match)


@RULES.add(
    {
        "every other Monday = XXXX-WXX-1": rf"{_EVERY} {WEEKDAY}s?",
        "each spring = XXXX-SP": rf"{_EVERY} (?:{MONTH}|(?P<part><SEASON>)|(?P<holiday><HOLIDAY>))",
        "every June 9th = XXXX-06-09": rf"{_EVERY} {MONTH}\.? {DAY}<PHRASE_END>",
        "every 9 June = XXXX-06-09": rf"{_EVERY} {DAY} (?:of )?{MONTH}",
        "every night = XXXX-XX-XXTNI": rf"{_EVERY} {_DAYPART}",
        "Tuesdays = XXXX-WXX-2": r"(?P<weekday><FULL_WEEKDAY>)s",
        "Tuesday nights = XXXX-WXX-2TNI": rf"(?P<weekday><FULL_WEEKDAY>) {_DAYPART}s",
        "the 15th of every month = XXXX-XX-15": rf"(?:the )?{DAY}(?: day)? (?:of )?"
        r"(?P<every>every|each) month",
        "the first Monday of each month = XXXX-WXX-1": r"(?:the |every )?(?:<ORDINAL>|last) "
        rf"{WEEKDAY} (?:of|in) (?P<every>every|each) month",
        "every last Friday of the month = XXXX-WXX-5": r"(?P<every>every|each) (?:<ORDINAL>|last) "
        rf"{WEEKDAY}(?: of the month)?",
        "Monday every week = XXXX-WXX-1": rf"{WEEKDAY}s? (?:of )?{_EVERY} week",
    }
)
@RULES.add(
    {"in the evenings = XXXX-XX-XXTEV": rf"(?:the )?(?:(?P<part><SEASON>)|{_DAYPART})s"},
    Trust.DOUBTFUL,
    cue=r"\b(?:in|on|most) ",
)
def _named_times(match: re.Match[str]) -> Reading:
    return _recurring(named(match), match)


@RULES.add(
    {
        "every weekday = XXXX-WXX-WD": rf"{_EVERY} (?P<days>week(?:day|end)|work(?:ing )?day|"
        r"business day)",
        "weekends = XXXX-WXX-WE": r"(?P<days>week(?:day|end))s",
    }
)
def _part_of_every_week(match: re.Match[str]) -> Reading:
    return _recurring(Reading(duration=_WEEK_PARTS[match["days"]]), match)


RULES.fixed(
    {"nightly = P1D": "nightly|everyday<PHRASE_END>"},
    Reading(duration="P1D", recurs=True),
    Trust.LIKELY,
)
