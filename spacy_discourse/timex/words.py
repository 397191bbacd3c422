"""The grammar's units, holidays and numbers, and the patterns that its rules name."""

import re
from collections.abc import Iterable
from datetime import date, timedelta
from fractions import Fraction

from dateutil.easter import easter

from ..lang.calendar import (
    DAYPARTS,
    DECADES,
    MONTHS,
    ORDINALS,
    SEASONS,
    SMALL,
    TENS,
    WEEKDAYS,
    ZONES,
)
from .values import Unit


def any_of(words: Iterable[str]) -> str:
    return "(?:" + "|".join(map(re.escape, sorted(words, key=lambda x: (-len(x), x)))) + ")"


_SCALES = {"couple": 2, "dozen": 12, "hundred": 100, "thousand": 1000, "million": 10**6}
_SCALES["billion"] = 10**9

_UNIT_NAMES = {
    Unit.SECOND: "second seconds sec secs",
    Unit.MINUTE: "minute minutes min mins",
    Unit.HOUR: "hour hours hr hrs",
    Unit.DAY: "day days nights",
    Unit.WEEKEND: "weekend weekends",
    Unit.WEEK: "week weeks wk wks fortnight fortnights",
    Unit.MONTH: "month months mos",
    Unit.QUARTER: "quarter quarters",
    Unit.YEAR: "year years yr yrs millennium millennia",
    Unit.DECADE: "decade decades",
    Unit.CENTURY: "century centuries",
}
UNITS = {name: unit for unit, names in _UNIT_NAMES.items() for name in names.split()}
MULTIPLES = {"fortnight": 2, "fortnights": 2, "millennium": 1000, "millennia": 1000}
FREQUENCIES = {
    "hourly": "PT1H",
    "daily": "P1D",
    "nightly": "P1D",
    "weekly": "P1W",
    "fortnightly": "P2W",
    "biweekly": "P2W",
    "monthly": "P1M",
    "quarterly": "P3M",
    "yearly": "P1Y",
    "annually": "P1Y",
}

_FIXED_HOLIDAYS = {
    "new year's day": (1, 1),
    "valentine's day": (2, 14),
    "st. patrick's day": (3, 17),
    "halloween": (10, 31),
    "veterans day": (11, 11),
    "christmas eve": (12, 24),
    "christmas": (12, 25),
    "christmas day": (12, 25),
    "boxing day": (12, 26),
    "new year's eve": (12, 31),
}
_DAYS_FROM_EASTER = {"ash wednesday": -46, "palm sunday": -7, "good friday": -2, "easter": 0}
_DAYS_FROM_EASTER |= {"easter sunday": 0, "easter monday": 1}
# The month, the weekday, and which of them. These are the dates in the United States.
_MOVING_HOLIDAYS = {"memorial day": (5, 1, -1), "labor day": (9, 1, 1)}
_MOVING_HOLIDAYS |= dict.fromkeys(("thanksgiving", "thanksgiving day"), (11, 4, 4))
HOLIDAYS = (*_FIXED_HOLIDAYS, *_DAYS_FROM_EASTER, *_MOVING_HOLIDAYS)


def holiday_in(year: int, name: str) -> date:
    if name in _FIXED_HOLIDAYS:
        return date(year, *_FIXED_HOLIDAYS[name])
    if name in _DAYS_FROM_EASTER:
        return easter(year) + timedelta(_DAYS_FROM_EASTER[name])
    return nth_weekday(year, *_MOVING_HOLIDAYS[name])


def nth_weekday(year: int, month: int, weekday: int, nth: int) -> date:
    days = [date(year, month, 1) + timedelta(n) for n in range(31)]
    matching = [day for day in days if (day.month, day.isoweekday()) == (month, weekday)]
    return matching[nth - 1 if nth > 0 else nth]


def number(text: str) -> Fraction | None:
    """Digits or words, cardinal or ordinal. None for "several" and its kin."""
    total, current = Fraction(0), Fraction(0)
    # Contracts say it twice: "thirty (30)".
    text = text.partition(" (")[0]
    for word in re.findall(r"\d[\d,]*(?:[./]\d+)?|[a-z]+", text):
        if word[0].isdigit():
            current += Fraction(word.replace(",", ""))
        elif word in ("few", "several", "many", "hundreds", "thousands", "millions"):
            return None
        elif word == "half":
            current += Fraction(1, 2)
        elif word in _SCALES:
            current = (current or Fraction(1)) * _SCALES[word]
            if _SCALES[word] >= 1000:
                total, current = total + current, Fraction(0)
        else:
            current += SMALL.get(word) or TENS.get(word) or ORDINALS.get(word) or 0
    if total + current or text[:1].isdigit():
        return total + current
    return Fraction(1) if text in ("a", "an", "another") else None


_WORDED = rf"(?:{any_of(TENS)}(?:[ -]{any_of(list(SMALL)[:9])})?|{any_of(SMALL)})"
_DIGITS = r"\d{1,9}(?:,\d{3}){0,3}(?:\.\d{1,3}| [13]/[24])?"

# What the rules write as <NAME>.
PATTERNS = {
    "MONTH": any_of(MONTHS),
    "WEEKDAY": any_of(WEEKDAYS),
    "FULL_WEEKDAY": any_of(name for name in WEEKDAYS if name.endswith("day")),
    "SEASON": any_of(SEASONS),
    "DAYPART": any_of(DAYPARTS),
    "HOLIDAY": any_of(HOLIDAYS),
    "DECADE": any_of(DECADES),
    "UNIT": any_of(UNITS),
    "PERIOD": r"(?:day|weekend|week|month|quarter|year|decade|century)",
    "PLURAL": any_of(name for name in UNITS if name.endswith("s") and len(name) > 4) + "|days",
    "FREQUENCY": any_of(FREQUENCIES),
    "WORDED": _WORDED,
    "HOUR": rf"(?:\d\d?|{any_of(list(SMALL)[:12])})",
    "ORDINAL": rf"(?:\d\d?(?:st|nd|rd|th)|(?:(?:twenty|thirty)[ -])?{any_of(ORDINALS)})",
    "YEAR": r"(?:1\d|2[01])\d\d",
    "FULL_DATE": r"\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/]\d\d?[-/]\d{4}",
    "COUNT": (
        rf"(?:(?:{_DIGITS}|{_WORDED}|an?)(?:[ -]{any_of(_SCALES)}){{1,2}}"
        rf"(?: of| (?:and )?{_WORDED})?|couple(?: of)?|{_DIGITS}|{_WORDED})"
        r"(?:[ -]and[ -]a[ -]half| \(\d{1,4}\))?"
    ),
    "SOME": r"(?:(?:a )?few|several|many|some|a number of|(?:hundred|thousand|million)s of)",
    "WHICH": r"(?:this past|this coming|the following|the previous|the next|last|next|this|that)",
    "ZONE": rf" ?(?:(?:utc|gmt)?[+-](?:0\d|1[0-4]):?(?:00|30|45)|{any_of(ZONES)}|local time|[ep]t)",
    "MERIDIEM": r"[ap]\.?m\b(?:(?<=\.m)\.)?",
    # What shows that the number before it counts things.
    "UNCOUNTED": (
        r"(?![.,]\d| ?%| (?:percent|per cent|million|billion|people|men|women|soldiers|troops|"
        r"miles|km|metres|meters|feet|dollars|euros|pounds|units|times|votes|words|mg|ml|kg)\b)"
    ),
}
