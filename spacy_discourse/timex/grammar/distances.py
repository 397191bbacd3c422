"""Distances from the time of writing or from the story: "3 days ago", "the next day"."""

import re

from ...lang.calendar import DAYPARTS
from ..reading import Reading, Shift
from ..rules import Rules, Trust, groups
from ..steps import Offset
from ..values import Unit
from ..words import MULTIPLES, UNITS
from .quantities import ANY, ROUGHLY, mod_of, point_mod, quantity

RULES = Rules()

# "Two days after the storm" is a length of time, and "two days after, she left" is a date.
_ALONE = r"(?=[,.;!?\n]|$| (?:and|but)\b(?! after))"
_BACK = rf"earlier(?! than)|previously|beforehand|(?:before|prior)(?:{_ALONE}| that\b{_ALONE})"
_ON = rf"later(?! than)|afterwards?|thereafter|(?:after|on|after that){_ALONE}"
_HENCE = rf"from now|hence|in the future|away{_ALONE}"
_DIRECTION = rf" (?:(?P<ago>ago|back<PHRASE_END>)|(?P<hence>{_HENCE})|(?P<back>{_BACK})|{_ON})"
_FISCAL = "(?P<fiscal>(?:fiscal|financial|tax) )?(?:calendar |work(?:ing)? ?)?"
_LONGER = "(?P<unit>(?!day)<PERIOD>)"
_STEPS = {"last": -1, "previous": -1, "prior": -1, "preceding": -1, "latest": -1, "before": -1}
_STEPS |= {"nxt": 1, "next": 1, "following": 1, "coming": 1, "upcoming": 1, "after": 1, "past": -1}


@RULES.add(
    {
        "two years and four months ago = 2010-07": rf"{ROUGHLY}(?P<length>{ANY}){_DIRECTION}",
        "weeks ago = PAST_REF": rf"(?P<length><PLURAL>)(?! away| out){_DIRECTION}",
    }
)
@RULES.add({"90s ago = None": r"(?P<length>\d\d?[ms]) (?P<ago>ago)"})
@RULES.add(
    {"in two days' time = 2012-11-21": rf"{ROUGHLY}(?P<length>{ANY})(?P<hence>(?:'s?)? time)"},
    after=r"\bin ",
)
def _distance(match: re.Match[str]) -> Reading | None:
    found, amount = groups(match), quantity(match["length"])
    if amount is None:
        return None
    in_story = not found.keys() & {"ago", "hence"}
    sign = -1 if found.keys() & {"ago", "back"} else 1
    if shift := amount.shift(sign, in_story=in_story):
        return counted(shift, mod_of(found.get("roughly")))
    if in_story:
        return Reading(duration=amount.duration)
    return Reading(reference="PAST_REF" if "ago" in found else "FUTURE_REF")


def counted(shift: Shift, mod: str | None) -> Reading:
    """The date at a distance. `mod` is that of the distance's length."""
    return Reading(shift=shift, is_counted=True, mod=point_mod(mod, shift))


@RULES.add(
    {
        "next week = 2012-W48": rf"(?<!the )(?:this )?(?P<side>last|next|nxt) {_FISCAL}{_LONGER}",
        "the coming year = 2013": rf"(?:the )?(?P<side>(?<=the )last|latest|coming|upcoming) "
        rf"{_FISCAL}{_LONGER}(?! of)",
        "this month = 2012-11": r"(?:this (?P<side>past |coming )?|(?:the )?current )"
        rf"{_FISCAL}{_LONGER}",
        "the weekend = 2012-W47-WE": r"the (?P<unit>weekend)",
    }
)
@RULES.add(
    {"the end of month = 2012-11": rf"(?:the )?{_FISCAL}{_LONGER}(?! of)"},
    after=r"\b(?:end|start|beginning|middle|rest|half|remainder) of |\bmid-?"
    r"|\b(?:earl(?:y|ier)|later?) in ",
)
@RULES.add(
    {
        "the year = 2012": rf"the (?:full )?{_FISCAL}(?P<unit>year|month|week)"
        r"(?! (?:of|after|before|that|s?he|they|i|we)\b)"
    },
    Trust.DOUBTFUL,
)
def _from_writing(match: re.Match[str]) -> Reading:
    found = groups(match)
    unit = found["unit"]
    step = _STEPS.get(found.get("side", "").strip(), 0) * MULTIPLES.get(unit, 1)
    return Reading(
        shift=Shift(step, UNITS[unit]),
        is_fiscal="fiscal" in found or None,
        is_definite=(not step and match[0].startswith("the ") and "current" not in match[0])
        or None,
    )


@RULES.add(
    {"this week or next = 2012-W48": "next<PHRASE_END>"}, after=r"\bthis <PERIOD> (?:or|and) "
)
def _the_next_one(match: re.Match[str]) -> Reading:
    unit = match.string[max(match.start() - 16, 0) : match.start()].split()[-2]
    return Reading(shift=Shift(1, UNITS[unit]))


@RULES.add(
    {
        "the same week last year = 2011-W47": r"(?:this|(?:the )?same) (?P<unit>day|time|week|"
        r"month|"
        r"quarter) (?:of |in )?(?P<side>last|next) (?P<cycle>week|month|year)"
    }
)
def _a_cycle_away(match: re.Match[str]) -> Reading | None:
    unit, cycle = UNITS.get(match["unit"], Unit.DAY), UNITS[match["cycle"]]
    if match["unit"] == "time" and cycle == Unit.YEAR:
        unit = Unit.MONTH
    step = _STEPS[match["side"]]
    shift = (
        Shift(52 * step, unit) if (unit, cycle) == (Unit.WEEK, Unit.YEAR) else Shift(step, cycle)
    )
    return Reading(shift=Shift(0, unit)).stepped(Offset(unit, shift)) if unit < cycle else None


@RULES.add({"year-end = 2012": r"(?P<unit>year|month|quarter)(?:'s)?[ -]?end"})
@RULES.add({"by EOW = 2012-W47": r"(?:eow|eom|eoq|eoy)"}, Trust.LIKELY)
def _end_of_this(match: re.Match[str]) -> Reading:
    letter = match.groupdict().get("unit", match[0][-1])[0]
    unit = {"w": Unit.WEEK, "m": Unit.MONTH, "q": Unit.QUARTER, "y": Unit.YEAR}[letter]
    return Reading(shift=Shift(0, unit), mod="END")


@RULES.add({"year to date = 2012": r"(?P<unit>year|month|quarter)[ -]to[ -]date|ytd"})
def _so_far(match: re.Match[str]) -> Reading:
    today = Reading(shift=Shift(0, Unit.DAY))
    return Reading(shift=Shift(0, UNITS[match["unit"] or "year"]), until=today)


@RULES.add(
    {
        "In 1904, the next year = 1905": r"(?:the )?(?:very )?(?P<side>(?<=the )next|"
        r"(?<=very )next|"
        rf"following|previous|prior|preceding) {_FISCAL}(?P<unit>(?!decade)<PERIOD>|<DAYPART>)",
        "In 1904, the year before = 1903": r"the (?P<unit><PERIOD>|<DAYPART>) "
        rf"(?P<side>before|after|following){_ALONE}",
        "In 1904, the same year = 1904": r"(?:(?:that|the) (?:very )?same) "
        r"(?P<unit><PERIOD>|<DAYPART>)",
        "3 May 1904; next day = 1904-05-04": r"(?P<side>next) (?P<unit>day|morning)",
        "In 1904, that year = 1904": r"that (?P<unit><PERIOD>|<DAYPART>)",
        "4 May 2012; the next business day = 2012-05-07": r"(?:the )?(?P<side>next|following|"
        r"previous) (?P<working>business|working|trading) (?P<unit>day)",
    }
)
def _from_story(match: re.Match[str]) -> Reading:
    found, unit = groups(match), match["unit"]
    step = _STEPS.get(found.get("side", ""), 0) * MULTIPLES.get(unit, 1)
    shift = Shift(step, UNITS.get(unit, Unit.DAY), True, "working" in found)
    return Reading(shift=shift, daypart=DAYPARTS.get(unit), is_fiscal="fiscal" in found or None)


@RULES.add(
    {
        "the year before last = 2010": r"(?:the )?(?P<unit>week|weekend|month|year) "
        r"(?:(?P<ago>before last)|after next)(?: (?P=unit))?(?! <WEEKDAY>\b)"
    }
)
def _two_away(match: re.Match[str]) -> Reading:
    return Reading(shift=Shift(-2 if match["ago"] else 2, UNITS[match["unit"]]))


RULES.fixed(
    {"3 May 2012; this day = 2012-05-03": "this day"},
    Reading(shift=Shift(0, Unit.DAY, in_story=True)),
    Trust.DOUBTFUL,
)
RULES.fixed(
    {"year-earlier = 2011": "(?:the )?year-(?:ago|earlier)"}, Reading(shift=Shift(-1, Unit.YEAR))
)
# A report is about the quarter that has ended, and compares it with the same one a year before.
RULES.fixed(
    {"the year-ago quarter = 2011-Q3": "(?:the )?year-(?:ago|earlier) (?:period|quarter)"},
    Reading(shift=Shift(-5, Unit.QUARTER)),
)
RULES.fixed(
    {"the quarter = 2012-Q3": "the (?:quarter|latest period)(?! of)"},
    Reading(shift=Shift(-1, Unit.QUARTER)),
    Trust.DOUBTFUL,
)
