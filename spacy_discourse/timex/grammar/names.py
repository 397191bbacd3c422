"""Names of days and seasons: "last Friday", "Black Friday 2019", "next spring", "week 27"."""

import re
from dataclasses import replace

from ...lang.calendar import DAYPARTS, NEAR_DAYS
from ..reading import Reading, Shift
from ..rules import Rules, Trust
from ..steps import Around, Offset
from ..values import Unit
from ..words import whole
from .fields import AFTER_ON, AFTER_PREPOSITION, MONTH, WEEKDAY, YEAR, named

RULES = Rules()

_WHICH = "(?P<which><WHICH>)"
_SEASON = "(?P<part><SEASON>)"
_HOLIDAY = "(?P<holiday><HOLIDAY>)"
_WEEK = r"(?P<week>[0-4]?\d|5[0-3])"
# "Sat", "sun", "wed" and "mon" are other words too.
_CLEAR_WEEKDAY = rf"(?!(?:sat|sun|weds?|mon)\b){WEEKDAY}"


@RULES.add(
    {
        "next Friday = 2012-11-30": rf"(?:{_WHICH} )?(?P<weekday><FULL_WEEKDAY>)",
        "last Sat = 2012-11-17": rf"(?P<which>last|next|this coming|this past) {WEEKDAY}",
        "Friday next = 2012-11-30": r"(?P<weekday><FULL_WEEKDAY>) (?P<which>next|last)"
        r"(?=[.,;!?]|$)",
        "last May = 2012-05": rf"(?P<which>last|next|this past|this coming) (?:{MONTH}|{_SEASON})",
        "In 1904, that June = 1904-06": rf"{_WHICH} (?!may|march|fall)(?:{MONTH}|{_SEASON})",
        "Juneteenth 2022 = 2022-06-19": rf"{_HOLIDAY}(?=,? (?:of |in )?(?:<YEAR>|\w+ year\b))",
        "last Easter = 2012-04-08": rf"(?P<which>last|next|this) {_HOLIDAY}",
        "Black Friday = 2012-11-23": rf"(?=[\w'.]+ (?:[\w']+ )?\w*day\b){_HOLIDAY}",
        "calendar week 18 = 2013-W18": rf"(?:calendar week|week (?:number|no\.?)|cw|kw) ?{_WEEK}",
    }
)
@RULES.add(
    {
        "Thanksgiving = 2012-11-22": rf"{_HOLIDAY}<PHRASE_END>",
        "thurs = 2012-11-22": rf"(?:{_WHICH} )?{_CLEAR_WEEKDAY}(?:\.(?=,? \d| <MONTH>))?",
        "this fall = 2012-FA": rf"(?P<which>this) (?:{MONTH}|{_SEASON}|{WEEKDAY})<PHRASE_END>",
        "the summer = 2012-SU": rf"(?:the )?(?!spring|fall){_SEASON}(?:time)?(?! of)<PHRASE_END>",
        "week 47 = 2012-W47": rf"(?:week|wk) ?#?{_WEEK}(?! of (?!\d|\w+ year))<PHRASE_END>",
    },
    Trust.LIKELY,
    cue=AFTER_PREPOSITION,
)
@RULES.add(
    {"in weeks 10 to 12 = 2013-W10": rf"(?:week|wk)s? {_WEEK}(?! of)"}, after=r"\b(?:in|by) "
)
@RULES.add(
    {
        "during Christmas dinner = 2012-12-25": _HOLIDAY,
        "in the fall = 2012-FA": rf"(?:{_WHICH} |the )?{_SEASON}(?:time)?"
        r"(?! olympic| paralympic| of (?!\d|\w+ year))",
        "In 1904, that May = 1904-05": rf"{_WHICH} {MONTH}",
    },
    Trust.DOUBTFUL,
    cue=AFTER_PREPOSITION,
)
@RULES.add(
    {"on Sat = 2012-11-24": rf"(?:{_WHICH} )?{WEEKDAY}(?:\.(?=,? \d| <MONTH>))?"},
    Trust.DOUBTFUL,
    cue=rf"{AFTER_ON}|\b(?:by|for|from) ",
)
def _name(match: re.Match[str]) -> Reading:
    return named(match)


@RULES.add(
    {
        "Easter weekend = 2013-W13-WE": rf"{_HOLIDAY} (?P<unit>weekend|week)(?:,? (?:of |"
        rf"in )?{YEAR})?"
    }
)
def _around_a_holiday(match: re.Match[str]) -> Reading:
    return named(match).stepped(Around(Unit[match["unit"].upper()]))


@RULES.add(
    {
        "three Saturdays ago = 2012-11-03": r"(?P<count><COUNT>) (?P<weekday><FULL_WEEKDAY>)s "
        r"(?:(?P<ago>ago)|from (?:now|today))",
        "the Friday after next = 2012-11-30": r"(?:the )?(?P<weekday><FULL_WEEKDAY>) "
        r"(?:(?P<ago>before last)|after next)(?! \w+day| <PERIOD>)",
    }
)
@RULES.add({"Friday week = 2012-11-30": r"(?P<weekday><FULL_WEEKDAY>) week(?P<ago>)<PHRASE_END>"})
def _weekdays_away(match: re.Match[str]) -> Reading:
    weeks = whole(match.groupdict().get("count", "2")) - 1
    nearest = replace(named(match), which="past" if match["ago"] else "coming")
    return nearest.stepped(Offset(Unit.DAY, Shift(-weeks if match["ago"] else weeks, Unit.WEEK)))


@RULES.add({"the day after tomorrow = 2012-11-21": "<NEAR_DAY>"})
def _near_day(match: re.Match[str]) -> Reading:
    return Reading(shift=Shift(NEAR_DAYS[match[0]], Unit.DAY))


@RULES.add({"this morning = 2012-11-19TMO": r"this (<DAYPART>)"})
def _part_of_today(match: re.Match[str]) -> Reading:
    return Reading(shift=Shift(0, Unit.DAY), daypart=DAYPARTS[match[1]])


@RULES.add({"last night = 2012-11-18TNI": r"(?<!the )last (night|nite|evening)"})
def _part_of_yesterday(match: re.Match[str]) -> Reading:
    return Reading(shift=Shift(-1, Unit.DAY), daypart=DAYPARTS[match[1]])


RULES.fixed(
    {"tonight = 2012-11-19TNI": "tonight|tonite|2nite"},
    Reading(shift=Shift(0, Unit.DAY), daypart="NI"),
)
RULES.fixed(
    {"3 May 2012; overnight = 2012-05-02TNI": "overnight"},
    Reading(shift=Shift(-1, Unit.DAY, in_story=True), daypart="NI"),
    Trust.DOUBTFUL,
)
RULES.fixed(
    {
        "by end of day = 2012-11-19": r"(?:(?:the )?end of (?:the )?(?:business )?day|eod|cob|"
        r"close of (?:business|play))(?!,? (?:on )?(?:<WEEKDAY>|<NEAR_DAY>|<MONTH>|next|\d))"
    },
    Reading(shift=Shift(0, Unit.DAY), mod="END"),
    Trust.DOUBTFUL,
    cue=r"\b(?:by|before|until|till|due) ",
)
