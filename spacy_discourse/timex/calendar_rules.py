"""Rules for what a calendar or a clock names: "19-Nov-12", "last Friday", "4:49 PM"."""

import re
from dataclasses import replace
from typing import Any

from . import words
from .reading import Clock, Reading
from .rules import AFTER_PREPOSITION, NEVER, Rules, groups

RULES = Rules()

_WHICH = {"this past": "last", "this coming": "next", "the next": "following"}
_WHICH |= {"the following": "following", "the previous": "previous"}
# "15:30 am" contradicts itself, so it gets an hour that no clock has.
_NO_HOUR = 99
_ZONE = "(?P<zone><ZONE>)?"
_CLOCK = r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
_STAMP = rf"(?:[t:_]{_CLOCK}{_ZONE})?"
_DAY = r"(?P<day><ORDINAL>|\d\d?)"
_MONTH = "(?P<month><MONTH>)"
_MONTH_DAY = rf"{_MONTH}(?:\.? ?| the ){_DAY}(?!:\d)<UNCOUNTED>"
_MAYBE_YEAR = "(?:,? (?P<year><YEAR>))?"
# The whole of a span that is known to be a time.
_ALONE = r"^(?=\S+(?: fifteen| thirty| forty-five)?$)"
_ANY_YEAR = r"(?P<year>\d{4}|\d\d)"
# A date does not run on into more digits, as a serial number would, unless they are a date too.
_ENDS = r"(?:(?![-/.]\d)|(?=[-/]<FULL_DATE>\b))"


def _whole(text: str) -> int:
    return int(words.number(text) or 0)


def _zone(text: str) -> int | None:
    if offset := re.search(r"([+-])(\d\d):?(\d\d)", text):
        return int(offset[1] + "1") * (60 * int(offset[2]) + int(offset[3]))
    hours = words.ZONES.get(text.strip())
    return None if hours is None else 60 * hours


def _clock(found: dict[str, str]) -> Clock:
    hour, half = _whole(found["hour"]), found.get("meridiem", " ")[0]
    second = int(found["second"]) if "second" in found else None
    if half != " " and 1 <= hour <= 12:
        hour = hour % 12 + (12 if half == "p" else 0)
    elif half == "a" and hour > 12:
        hour = _NO_HOUR
    is_padded = found["hour"].startswith("0") or second is not None or "zone" in found
    is_vague = half == " " and 1 <= hour < 12 and not is_padded
    return Clock(hour, _whole(found.get("minute", "0")), second, is_vague)


_MACHINE_DATES = (
    # 2012-11-19T16:49:00Z, 20121119T1649
    rf"(?P<year><YEAR>)(?P<gap>[-/.])(?P<month>\d\d?)(?P=gap)(?P<day>\d\d?){_STAMP}{_ENDS}",
    r"(?P<year><YEAR>)(?P<month>[01]\d)(?P<day>[0-3]\d)t"
    rf"(?P<hour>\d\d)(?P<minute>\d\d)(?P<second>\d\d)?{_ZONE}",
    # 19-Nov-12, 19/Nov/2012:16:49:00, Nov-19-2012, 2012-Nov-19
    rf"(?P<day>\d\d?)(?P<gap>[-/.]?){_MONTH}(?P=gap){_ANY_YEAR}{_STAMP}",
    rf"{_MONTH}(?P<gap>[-/])(?P<day>\d\d?)(?P=gap){_ANY_YEAR}",
    rf"(?P<year><YEAR>)(?P<gap>[-/ ]){_MONTH}(?P=gap)(?P<day>\d\d?)",
    # 11/2012, 2012-W47
    rf"(?<!-)(?P<month>0[1-9]|1[0-2])/(?P<year>(?:19|20)\d\d){_ENDS}",
    r"(?P<year><YEAR>)-?w(?P<week>\d\d)(?:-(?P<weekday>[1-7]))?",
)
_WRITTEN_DATES = (
    # November 2012, Nov '12, December of 384
    rf"{_MONTH}\.?(?:,? | of |-)(?P<year><YEAR>)<UNCOUNTED>",
    rf"{_MONTH}(?:\.? '(?=\d\d\b)| of (?=\d{{3}}\b))(?P<year>\d+)<UNCOUNTED>",
    # the 19th of November 2012, Nov. 19, 2012, last Nov. 19
    rf"(?:the )?{_DAY}(?: of)? {_MONTH}\.?,? (?P<year>\d{{3,4}})<UNCOUNTED>",
    rf"{_MONTH}\.? (?:the )?{_DAY}(?:, ?| )(?P<year><YEAR>)<UNCOUNTED>",
    rf"(?P<which>last|next|this) {_MONTH}\.? {_DAY}<UNCOUNTED>",
    rf"(?:the )?(?P<day><ORDINAL>)(?: day)? of {_MONTH}",
    # November 19-21, 19-21 November
    rf"{_MONTH}\.? (?P<day>\d\d?) ?- ?(?P<last_day>\d\d?)(?![:/]){_MAYBE_YEAR}",
    rf"(?P<day>\d\d?) ?- ?(?P<last_day>\d\d?) {_MONTH}{_MAYBE_YEAR}",
    rf"{_MONTH}\.? (?P<day>\d\d?) (?:and|to|through) (?P<last_day>\d\d?), (?P<year><YEAR>)",
    # "May" and "march" are also verbs, so they need more.
    rf"(?!may|march){_MONTH_DAY}",
    rf"(?:the )?{_DAY}[ -](?!may|march){_MONTH}",
    rf"(?!march|august)(?=\w{{4}}){_MONTH}",
)
_NAMES = (
    r"(?:(?P<which><WHICH>) )?(?P<weekday><FULL_WEEKDAY>)",
    rf"(?P<which>last|next|this past|this coming) (?:{_MONTH}|(?P<part><SEASON>))",
    rf"(?P<which><WHICH>) (?!may|march|fall)(?:{_MONTH}|(?P<part><SEASON>))",
    r"(?P<holiday><HOLIDAY>)(?= <YEAR>)",
    r"(?P<which>last|next|this) (?P<holiday><HOLIDAY>)",
)
_YEARS_AND_PARTS = (
    # the winter of 1776-77, Q3 FY24, 2024 Q3, week 47 of 2012
    r"(?:the )?(?P<part><SEASON>)(?: of)? (?P<year><YEAR>)(?:[-/]\d\d(?:\d\d)?)?",
    r"(?P<part>q[1-4]|h[12])[ /-]?(?:(?P<fiscal>fy) ?|')?(?P<year><YEAR>|(?<=['y])\d\d)",
    r"(?P<year><YEAR>)[ -]?(?P<part>q[1-4]|h[12])",
    r"week (?P<week>\d\d?)(?: of|,) (?P<year><YEAR>)",
    r"(?P<fiscal>fiscal(?: year)? |fy ?)(?P<year><YEAR>|\d\d)",
    r"the year (?P<year>\d{3,4})",
    r"(?:ad|a\.d\.) (?P<era_year>\d{2,4})<UNCOUNTED>",
    r"(?P<era_year>\d{1,4}) ?(?:ad(?! \w+s\b)|a\.d\.|ce)",
)
_CLOCKS = (
    # 4:49 PM EST, 16:49:00, 16:49 GMT, 1649 GMT, four o'clock, 4 in the morning
    r"(?P<hour><HOUR>)(?:[:.](?P<minute>\d\d)(?::(?P<second>\d\d))?)? ?"
    rf"(?P<meridiem><MERIDIEM>){_ZONE}",
    rf"(?<!\d:)(?=\d\d:\d\d:\d\d|\d\d?:\d\d<ZONE>\b){_CLOCK}{_ZONE}(?!:\w)",
    r"(?P<hour>[012]\d)(?P<minute>[0-5]\d)(?P<zone> ?(?:gmt|utc|[ecmp][sd]t))",
    r"(?P<hour>0?[1-9]|1[0-2])(?P<minute>[0-5]\d) ?(?P<meridiem><MERIDIEM>)(?P<zone><ZONE>)",
    r"(?P<hour><HOUR>) o'? ?clock",
    r"(?P<hour><HOUR>)(?:[:.](?P<minute>\d\d))? (?:in the|at) (?P<daypart><DAYPART>)",
)
_BEFORE_A_CLOCK = r"\b(?:at|by|until|till|from|to|since|before|after|around|about|between|time:) "


# The two ends of a life span, or of any other run of years in brackets.
@RULES.add(r"(?P<year><YEAR>)(?= ?- ?(?:c\. ?)?<YEAR>\))", sure=r"\((?:c\. ?)?|[;,] ")
@RULES.add(r"(?P<year><YEAR>)(?=\))", sure=r"\b\d{4} ?- ?(?:c\. ?)?|\((?:born|died|[bd]\.) ")
@RULES.add(*_MACHINE_DATES, *_WRITTEN_DATES, *_NAMES, *_YEARS_AND_PARTS, *_CLOCKS)
@RULES.add(
    _MONTH_DAY,
    rf"(?:the )?{_DAY}[ -]{_MONTH}",
    _MONTH,
    r"(?P<holiday><HOLIDAY>)",
    r"(?:(?P<which><WHICH>) |the )?(?P<part><SEASON>)(?:time)?"
    r"(?! olympic| paralympic| of (?!\d|\w+ year))",
    r"(?P<part>q[1-4])",
    r"(?P<year><YEAR>)<UNCOUNTED>",
    r"'(?P<year>\d\d)",
    sure=AFTER_PREPOSITION,
)
@RULES.add(
    rf"(?<!\d:){_CLOCK}(?!:\d)",
    r"(?P<hour>0\d|(?<=at )[12]\d)(?P<minute>[0-5]\d) ?(?:hours|hrs)",
    sure=rf"{_BEFORE_A_CLOCK}|(?:^|\n)\[?",
)
@RULES.add(
    r"(?P<year><YEAR>)(?P<month>0[1-9]|1[0-2])(?P<day>[0-3]\d)",
    r"(?:(?P<which><WHICH>) )?(?P<weekday><WEEKDAY>)(?:\.(?=,? \d| <MONTH>))?",
    r"the (?P<day><ORDINAL>)(?=[.,;!?\n]|$"
    r"| (?:at|of (?:this|last|next|that|the \w+) month))",
    r"the (?P<day>\d\d?(?:st|nd|rd|th))(?= (?:the|s?he|we|they|i)\b)",
    sure=r"\b(?:on|until|dated?:?) ",
)
@RULES.add(
    rf"(?:the )?{_DAY}(?= (?:to|and|until) (?:the )?(?:<ORDINAL>|\d\d?) (?:of )?<MONTH>\b)",
    sure=r"\b(?:on|from|between) ",
)
@RULES.add(
    rf"(?:{_ALONE}|(?<=\bin )|(?<=\bby )|(?<=until ))(?P<year>\d\d\d)<UNCOUNTED>",
    r"(?:the )?(?<!good )(?P<daypart><DAYPART>)",
    rf"(?:{_ALONE}|(?<=\bat ))(?P<hour><HOUR>)"
    r"(?:[ .](?P<minute>\d\d|fifteen|thirty|forty-five))?<UNCOUNTED>",
    # The span of "at 11 last night" has lost the word that made a clock of the number.
    r"^(?P<hour><HOUR>)(?= (?:last night|tonight|this <DAYPART>|tomorrow|yesterday))",
    sure=NEVER,
)
def _named(match: re.Match[str]) -> Reading:
    """Reads the groups by their names."""
    found = groups(match)
    fields: dict[str, Any] = {
        name: _whole(found[name]) for name in ("day", "last_day", "week") if name in found
    }
    if year := found.get("year") or found.get("era_year"):
        fields |= {"year": int(year), "is_short": len(found.get("year", "")) == 2 or None}
    for name, table in (("month", words.MONTHS), ("weekday", words.WEEKDAYS)):
        if name in found:
            fields[name] = table.get(found[name]) or int(found[name])
    if "part" in found:
        fields["part"] = words.SEASONS.get(found["part"], found["part"].upper())
    return Reading(
        **fields,
        holiday=found.get("holiday"),
        daypart=words.DAYPARTS.get(found.get("daypart", "")),
        clock=_clock(found) if "hour" in found else None,
        zone=_zone(found.get("zone", "")),
        which=_WHICH.get(found.get("which", ""), found.get("which")),
        is_fiscal="fiscal" in found or None,
    )


@RULES.add(
    r"(?:(?<!-)|(?<=/\d{4}-))(?P<month>\d\d?)(?P<gap>[-/])(?P<day>\d\d?)(?P=gap)"
    rf"(?P<year><YEAR>|\d\d){_ENDS}",
    r"(?P<month>\d\d?) / (?P<day>\d\d?) / (?P<year><YEAR>)",
    rf"(?P<month>\d\d?)\.(?P<day>\d\d?)\.(?P<year><YEAR>){_ENDS}",
)
@RULES.add(
    rf"(?P<month>\d\d)\.(?P<day>\d\d)\.(?P<year>\d\d){_ENDS}",
    rf"(?P<month>\d\d?)/(?P<day>\d\d?){_ENDS}(?! of\b| <WEEKDAY>\b)<UNCOUNTED>",
    sure=r"\b(?:on|until|till|since|due|dated?:?) ",
)
def _in_digits(match: re.Match[str]) -> Reading:
    return replace(_named(match), may_swap=True)


@RULES.add(rf"(?P<year><YEAR>)[-/](?P<tail>\d\d){_ENDS}", sure=AFTER_PREPOSITION)
def _month_or_years(match: re.Match[str]) -> Reading | None:
    """2012-03 is a month. 2012-13 and 2009-10 are runs of years."""
    year, tail = int(match["year"]), int(match["tail"])
    if 1 <= tail <= 12 and tail != (year + 1) % 100:
        return Reading(year=year, month=tail)
    last = year + (tail - year) % 100
    return Reading(year=year, last_year=last) if last - year < 50 else None


@RULES.add(r"the year (two thousand(?: (?:and )?<WORDED>)?)")
def _counted_year(match: re.Match[str]) -> Reading:
    return Reading(year=_whole(match[1]))


@RULES.add(rf"the week of (?P<month><MONTH>)\.? {_DAY}", rf"the week of {_DAY} (?P<month><MONTH>)")
def _week_of(match: re.Match[str]) -> Reading:
    return replace(_named(match), means_week=True)


@RULES.add(rf"(?:(?:{_DAY} )?{_MONTH} )?(?P<before>\d{{1,4}}) ?(?:bce?|b\.c\.(?:e\.)?)")
def _before_christ(match: re.Match[str]) -> Reading:
    return replace(_named(match), year=-int(match["before"]))


@RULES.add(r"(?:the year )?((?:eigh|nine)teen|twenty)[ -](?:oh[ -])?(<WORDED>)", sure=NEVER)
def _spoken_year(match: re.Match[str]) -> Reading | None:
    if match[1] == "twenty" and _whole(match[2]) < 10 and " oh" not in match[0]:
        return None
    return Reading(year=100 * _whole(match[1]) + _whole(match[2]))


@RULES.add(r"(?:the )?(?:(?:early|late|mid)[ -])?(?P<full>[12]\d\d)0'?s")
@RULES.add(r"the (?:(?:early|late|mid)[ -])?(?:'?(?P<short>\d)0'?s|(?P<name><DECADE>))")
@RULES.add(r"(?:^|(?<=0s and )|(?<=0s or )|(?<=0s to ))'?(?P<short>\d)0s", sure=r"\d{4}s \w+ ")
@RULES.add(r"'(?P<short>\d)0'?s|(?P<name><DECADE>)", sure=NEVER)
def _decade(match: re.Match[str]) -> Reading:
    found = groups(match)
    if "full" not in found:
        return Reading(
            decade=int(found.get("short") or words.DECADES[found["name"]]), is_short=True
        )
    decade = int(found["full"])
    # "The 1800s" is a century, and "the 2000s" is not.
    return (
        Reading(century=decade // 10) if decade % 10 == 0 < 200 - decade else Reading(decade=decade)
    )


@RULES.add(r"(?:the )?(?:(?:early|late|mid)[ -])?(<ORDINAL>)[ -]century( bce?| b\.c\.)?")
@RULES.add(
    r"(?:the )?(<ORDINAL>)(?= (?:and|to|or) (?:the )?<ORDINAL> centur(?:y|ies)( bce?| b\.c\.)?)",
    r"(?:the )?(<ORDINAL>) centuries( bce?| b\.c\.)?",
)
def _century(match: re.Match[str]) -> Reading:
    return Reading(century=-_whole(match[1]) if match[2] else _whole(match[1]) - 1)


@RULES.add(
    r"(?:the )?(fiscal[ -])?(first|second|third|fourth|1st|2nd|3rd|4th)[ -](fiscal )?(quarter)"
)
@RULES.add(r"the ()(first|second|last|latter) ()(half)(?= of (?:<YEAR>|\w+ year))")
@RULES.add(r"the ()(last|final) ()(quarter)(?= of (?:<YEAR>|\w+ year))")
def _part_of_year(match: re.Match[str]) -> Reading:
    letter, last = ("Q", 4) if match[4] == "quarter" else ("H", 2)
    is_fiscal = bool(match[1] or match[3])
    return Reading(part=f"{letter}{_whole(match[2]) or last}", is_fiscal=is_fiscal or None)


@RULES.add(r"the (first|second|third|fourth|last) (<FULL_WEEKDAY>) (?:of|in) (<MONTH>)")
def _weekday_of_month(match: re.Match[str]) -> Reading:
    nth = words.ORDINALS.get(match[1], -1)
    return Reading(month=words.MONTHS[match[3]], weekday=words.WEEKDAYS[match[2]], nth=nth)


@RULES.add(r"(half|(?:a )?quarter|<WORDED>) past (<HOUR>)(?: ?(<MERIDIEM>))?")
@RULES.add(r"((?:a )?quarter) to (<HOUR>)(?: ?(<MERIDIEM>))?")
def _spoken_clock(match: re.Match[str]) -> Reading:
    clock = _clock({"hour": match[2]} | ({"meridiem": match[3]} if match[3] else {}))
    minute = 30 if match[1] == "half" else _whole(match[1]) or 15
    if " to " in match[0]:
        return Reading(clock=clock._replace(hour=(clock.hour - 1) % 24, minute=60 - minute))
    return Reading(clock=clock._replace(minute=minute))


@RULES.add(
    r"(?<!:)(?P<hour>[1-9]|1[0-2])(?::(?P<minute>\d\d))?"
    r"(?=(?: ?- ?| to | and )(?P<last>[1-9]|1[0-2])(?::\d\d)? ?(?P<meridiem><MERIDIEM>))"
)
def _first_of_two_clocks(match: re.Match[str]) -> Reading:
    """The "pm" of "2-3pm" holds for both ends, and that of "11-1pm" does not."""
    found = groups(match)
    if int(found["hour"]) % 12 > int(found["last"]) % 12:
        found["meridiem"] = "am" if found["meridiem"].startswith("p") else "pm"
    return Reading(clock=_clock(found))


RULES.fixed("(?:12 )?(?:noon|midday)", Reading(clock=Clock(12)))
RULES.fixed("(?:12 )?midnight", Reading(clock=Clock(24)), sure=r"\b(?:at|by|until|after|before) ")
