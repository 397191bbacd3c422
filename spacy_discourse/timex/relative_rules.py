"""Rules for distances in time: "yesterday", "three months later", "two hours", "every week"."""

import re
from dataclasses import replace
from fractions import Fraction

from . import words
from .reading import Reading, Shift
from .rules import NEVER, Rules, groups
from .values import Unit

RULES = Rules()

_ROUGHLY = r"(?:(?:about|almost|nearly|roughly|at least|up to|(?:more|less|fewer) than) )?"
# "Two-three" is a range, and "twenty-three" is not.
_SEVERAL = r"(?:<COUNT>(?: (?:to|or) |(?<!ty)-|-(?=\w+ty\b)))?(?P<count><COUNT>|<SOME>)"
_UNIT = r"(?P<unit><UNIT>)(?P<half> and a half)?(?: or (?:so|two))?"
_KIND = "(?:more|full|straight|consecutive|business|working|trading|calendar)"
# "The 1988 quarter" counts nothing.
_QUANTITY = rf"(?:(?!<YEAR> <PERIOD>\b){_SEVERAL}[ -](?:{_KIND} )?{_UNIT})"
_ONE = rf"(?P<count>half an?|an?|another) (?!quarter of){_UNIT}"
_BARE = r"(?P<unit><PLURAL>)"
# "Two days after the storm" is a length of time, and "two days after, she left" is a date.
_ALONE = r"(?=[,.;!?\n]|$)"
_BACK = rf"earlier(?! than)|previously|beforehand|(?:before|prior){_ALONE}"
_ON = rf"later(?! than)|afterwards?|thereafter|(?:after|on){_ALONE}"
_FROM_WRITING = rf"(?P<ago>ago|back{_ALONE})|(?P<hence>from now|hence)"
_DIRECTION = rf" (?:{_FROM_WRITING}|(?P<back>{_BACK})|{_ON})"
# What makes a length or a rate of "a week from Monday": "for a week", "$5 a week".
_RATE = re.compile(r"(?:\b(?:for|once|twice|times|days|hours|pounds|dollars)|\d) $")
_DAYS = {"the day before yesterday": -2, "yesterday": -1, "today": 0, "tomorrow": 1}
_DAYS |= {"the day after tomorrow": 2, "tmrw": 1, "tmrrw": 1, "2moro": 1}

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
_STEPS = {"last": -1, "previous": -1, "prior": -1, "preceding": -1, "latest": -1, "before": -1}
_STEPS |= {"next": 1, "following": 1, "coming": 1, "upcoming": 1, "after": 1, "past": -1}


def _measure(match: re.Match[str]) -> tuple[Fraction | None, Unit]:
    """The amount, which is None where it is vague, and its unit."""
    found = groups(match)
    amount, unit = words.number(found.get("count", "")), words.UNITS[found["unit"]]
    if amount is None:
        return None, unit
    amount = amount * words.MULTIPLES.get(found["unit"], 1) + Fraction("half" in found, 2)
    return _in_smaller_units(amount, unit) if unit > Unit.YEAR else (amount, unit)


def _in_smaller_units(amount: Fraction, unit: Unit) -> tuple[Fraction, Unit]:
    factor, smaller = _SMALLER.get(unit, (1, unit))
    return amount * factor, smaller


def _duration(amount: Fraction | None, unit: Unit) -> str:
    def term(count: object, unit: Unit) -> str:
        return f"{count}{_CODES.get(unit, unit.name[0])}"

    prefix = "PT" if unit < Unit.DAY else "P"
    if amount is None:
        return prefix + term("X", unit)
    rest, smaller = _in_smaller_units(amount % 1, unit)
    if rest and rest.denominator == 1 and (smaller < Unit.DAY) == (unit < Unit.DAY):
        return prefix + (term(amount // 1, unit) if amount > 1 else "") + term(rest, smaller)
    return prefix + term(float(amount) if rest else amount, unit)


def _shift(amount: Fraction, unit: Unit, *, in_story: bool = False) -> Shift:
    if amount.denominator > 1:
        amount, unit = _in_smaller_units(amount, unit)
    return Shift(round(amount), unit, in_story)


@RULES.add(*(_ROUGHLY + quantity + _DIRECTION for quantity in (_QUANTITY, _ONE, _BARE)))
def _distance(match: re.Match[str]) -> Reading:
    found, (amount, unit) = groups(match), _measure(match)
    in_story = not found.keys() & {"ago", "hence"}
    if amount is not None:
        sign = -1 if found.keys() & {"ago", "back"} else 1
        return Reading(shift=_shift(sign * amount, unit, in_story=in_story))
    if in_story:
        return Reading(duration=_duration(None, unit))
    return Reading(reference="PAST_REF" if "ago" in found else "FUTURE_REF")


@RULES.add(r"(\d{1,2})(s|h|d|w|mo|y|yrs?|hrs?|mins?|wks?) ago")
def _clipped_distance(match: re.Match[str]) -> Reading:
    name = next(name for name in words.UNITS if name.startswith(match[2]) and name != "weekend")
    return Reading(shift=Shift(-int(match[1]), words.UNITS[name]))


@RULES.add(
    r"(?P<count><COUNT>|an?) (?P<unit>(?:day|week|fortnight|month|year)s?) (?:from|(?P<ago>ago)) "
    r"(?P<day>today|tomorrow|yesterday|<FULL_WEEKDAY>(?!,? (?:\d|the \d|<MONTH>\b)))"
)
def _distance_from_a_day(match: re.Match[str]) -> Reading | None:
    amount, unit = _measure(match)
    if amount is None or _RATE.search(match.string, max(match.start() - 12, 0), match.start()):
        return None
    offset = _shift(-amount if match["ago"] else amount, unit)
    if match["day"] in _DAYS:
        return Reading(shift=Shift(_DAYS[match["day"]], Unit.DAY), offset=offset)
    which = None if match["ago"] else "next"
    return Reading(weekday=words.WEEKDAYS[match["day"]], which=which, offset=offset)


@RULES.add(rf"{_ROUGHLY}{_QUANTITY}(?<!quarter)(?<!quarters)(?<!-second)(?![ -]old|s? of age)")
@RULES.add(_ROUGHLY + _ONE, _BARE, sure=r"\b(?:for|within|after|in|took|lasted|spent) ")
@RULES.add(rf"{_QUANTITY}(?:[ -]old)?", sure=NEVER)
def _length(match: re.Match[str]) -> Reading:
    amount, unit = _measure(match)
    reach = None if amount is None else _shift(amount, unit)._replace(in_story=True)
    return Reading(duration=_duration(amount, unit), reach=reach)


@RULES.add(r"(<COUNT>) (?:hours?|hrs?|h),? (?:and )?(<COUNT>) (?:minutes?|mins?)")
def _hours_and_minutes(match: re.Match[str]) -> Reading:
    minutes = 60 * (words.number(match[1]) or 0) + (words.number(match[2]) or 0)
    return Reading(duration=_duration(Fraction(minutes, 60), Unit.HOUR))


@RULES.add(r"(<COUNT>) years?,? (?:and )?(<COUNT>) months?(?![ -]old| ago| later| earlier)")
def _years_and_months(match: re.Match[str]) -> Reading:
    months = 12 * (words.number(match[1]) or 0) + (words.number(match[2]) or 0)
    return Reading(duration=_duration(Fraction(months, 12), Unit.YEAR))


@RULES.add(
    r"(?:the |an? )?(?P<count><ORDINAL>) (?:straight|consecutive|successive) (?P<unit><PERIOD>)"
)
def _run(match: re.Match[str]) -> Reading:
    return Reading(duration=_duration(*_measure(match)))


@RULES.add(
    rf"(?:the |these )?(?P<side>past|last|next|coming|first|final|previous|following) {_QUANTITY}",
    r"(?:the |these )?(?P<side>past|recent|coming) (?P<unit><PLURAL>)",
    r"the (?P<side>past) (?P<unit><PERIOD>|hour)",
    r"the (?P<side>last|next|coming) (?P<unit>decade)(?! of)",
    r"the (?P<unit><PLURAL>) (?P<side>ahead|to come)",
)
@RULES.add(r"(?:the |all )?(?P<side>)(?P<unit>day|week|month|hour)(?! <COUNT>\b)", sure=NEVER)
@RULES.add(r"(?:an? )?(?P<side>)(?P<unit><UNIT>)-?long")
def _stretch(match: re.Match[str]) -> Reading:
    amount, unit = _measure(match)
    if "count" not in groups(match) and not match["unit"].endswith("s"):
        amount, unit = (
            _in_smaller_units(Fraction(1), unit) if unit > Unit.YEAR else (Fraction(1), unit)
        )
    sign = {"past": -1, "last": -1, "next": 1, "coming": 1}.get(match["side"])
    reach = _shift(sign * amount, unit) if sign and amount else None
    return Reading(duration=_duration(amount, unit), reach=reach)


@RULES.add(
    r"(?<!the )(?:this )?(?P<side>last|next) (?P<fiscal>fiscal )?(?P<unit>(?!day)<PERIOD>)",
    r"the (?P<side>last|latest|coming|upcoming) (?P<fiscal>fiscal )?"
    r"(?P<unit>(?!day)<PERIOD>)(?! of)",
    r"(?:this (?P<side>past |coming )?|(?:the )?current )(?P<fiscal>fiscal )?"
    r"(?P<unit>(?!day)<PERIOD>)",
    r"(?:the )?(?:end|start|beginning|middle|rest) of the (?P<unit>(?!day)<PERIOD>)",
    r"(?:earl(?:y|ier)|later?) in the (?P<unit>(?!day)<PERIOD>)",
    r"(?P<unit>year|month)(?:'s)?[ -]end",
    r"the (?P<unit>weekend)",
)
@RULES.add(r"the (?:full |(?P<fiscal>fiscal ))?(?P<unit>year)(?! of)|this day", sure=NEVER)
def _from_writing(match: re.Match[str]) -> Reading:
    found = groups(match)
    step = _STEPS.get(found.get("side", "").strip(), 0)
    shift = Shift(step, words.UNITS[found.get("unit", "day")])
    return Reading(shift=shift, is_fiscal="fiscal" in found or None)


@RULES.add(
    r"the (?:very )?(?P<side>next|following|previous|prior|preceding) (?P<unit><PERIOD>|<DAYPART>)",
    rf"the (?P<unit><PERIOD>|<DAYPART>) (?P<side>before|after){_ALONE}",
    r"(?:(?:later|earlier) that|(?:that|the) (?:very )?same) (?P<unit><PERIOD>|<DAYPART>)",
    r"(?P<side>next) (?P<unit>day|morning)",
    r"that (?P<unit><PERIOD>|<DAYPART>)",
)
def _from_story(match: re.Match[str]) -> Reading:
    step, unit = _STEPS.get(groups(match).get("side", ""), 0), match["unit"]
    shift = Shift(step, words.UNITS.get(unit, Unit.DAY), in_story=True)
    return Reading(shift=shift, daypart=words.DAYPARTS.get(unit))


@RULES.add(r"this (<DAYPART>)")
def _part_of_today(match: re.Match[str]) -> Reading:
    return Reading(shift=Shift(0, Unit.DAY), daypart=words.DAYPARTS[match[1]])


@RULES.add(r"the (?P<unit>week|month|year) (?:(?P<ago>before last)|after next)")
def _two_away(match: re.Match[str]) -> Reading:
    return Reading(shift=Shift(-2 if match["ago"] else 2, words.UNITS[match["unit"]]))


_TIMES = r"(?:once|twice|<COUNT> times)"


@RULES.add(
    rf"(?:{_TIMES} )?(?:every|each) (?:(?P<other>other )|(?P<count><COUNT>|few) )?{_UNIT}",
    rf"{_TIMES} (?:an?|per) {_UNIT}",
)
@RULES.add(rf"per {_UNIT}", sure=NEVER)
def _every(match: re.Match[str]) -> Reading:
    found, (amount, unit) = groups(match), _measure(match)
    if "count" not in found:
        amount = Fraction(2 if "other" in found else words.MULTIPLES.get(found["unit"], 1))
    return Reading(duration=_duration(amount, unit), recurs=True)


@RULES.add(rf"{_TIMES} (<FREQUENCY>)", r"(annually|<FREQUENCY>(?=[.,;\n]|$))")
@RULES.add(r"(<FREQUENCY>)", sure=NEVER)
def _frequency(match: re.Match[str]) -> Reading:
    return Reading(duration=words.FREQUENCIES[match[1]], recurs=True)


@RULES.add(
    r"(?:every|each) (?:other )?(<WEEKDAY>|<MONTH>|<SEASON>|<DAYPART>)",
    r"(<FULL_WEEKDAY>)s",
    r"(<FULL_WEEKDAY>) (<DAYPART>)s",
)
@RULES.add(r"(<SEASON>|<DAYPART>)s", sure=NEVER)
def _recurring(match: re.Match[str]) -> Reading:
    name = match[1]
    reading = Reading(
        month=words.MONTHS.get(name),
        weekday=words.WEEKDAYS.get(name),
        part=words.SEASONS.get(name),
        recurs=True,
    )
    return replace(reading, daypart=words.DAYPARTS.get(match.groups()[-1]))


for _pattern, _days in _DAYS.items():
    RULES.fixed(_pattern, Reading(shift=Shift(_days, Unit.DAY)))
RULES.fixed("tonight|tonite", Reading(shift=Shift(0, Unit.DAY), daypart="NI"))
RULES.fixed("(?<!the )last night", Reading(shift=Shift(-1, Unit.DAY), daypart="NI"))
RULES.fixed("overnight", Reading(shift=Shift(-1, Unit.DAY, True), daypart="NI"), sure=NEVER)
RULES.fixed("(?:the )?year-(?:ago|earlier)", Reading(shift=Shift(-1, Unit.YEAR)))
# A report is about the quarter that has ended, and compares it with the same one a year before.
RULES.fixed(
    "(?:the )?year-(?:ago|earlier) (?:period|quarter)", Reading(shift=Shift(-5, Unit.QUARTER))
)
RULES.fixed(
    "the (?:quarter|latest period)(?! of)", Reading(shift=Shift(-1, Unit.QUARTER)), sure=NEVER
)
RULES.fixed("a while|some time|a long time", Reading(duration="PXX"), sure=NEVER)

for _reference, _sure, _doubtful in (
    (
        "PRESENT_REF",
        "right now|currently|nowadays|these days|at present",
        "now|current|the present|the moment|this time|already|yet",
    ),
    (
        "PAST_REF",
        "recently|long ago|(?<=in )the past(?=[.,;]|$)",
        "recent|the past(?! <COUNT>)|previously|formerly|once(?! upon)|"
        "earlier(?=[.,;])|lately|(?:the|that) time|then",
    ),
    (
        "FUTURE_REF",
        "the (?:near|foreseeable) future|(?<=in )the future",
        "(?:the )?future|soon|a later date|the (?:near|short|long) term|some ?day",
    ),
):
    RULES.fixed(_sure, Reading(reference=_reference))
    RULES.fixed(_doubtful, Reading(reference=_reference), sure=NEVER)
