"""Lengths of time: "two hours", "3 days 4 hours", "the past four years"."""

import re

from ..reading import Reading
from ..rules import Rules, Trust, groups
from .quantities import CLIPPED, COMPOUND, MANY, ONE, ROUGHLY, mod_of, quantity

RULES = Rules()

_NOT_AN_AGE = r"(?![ -]olds?\b|s? of age)"
_SIDE = (
    r"(?P<side>past|last|next|coming|upcoming|first|(?<=the )final|previous|prior|following|"
    r"preceding)"
)
_SIGNS = {"past": -1, "last": -1, "next": 1, "coming": 1, "upcoming": 1}
_TAKES_TIME = r"\b(?:for|within|after|in|took|takes?|lasted|lasts?|spent|spend|wait(?:ed)?) "


@RULES.add(
    {
        "two and a half hours = PT2H30M": rf"{ROUGHLY}(?P<length>{MANY})"
        rf"(?<!quarter)(?<!quarters)(?<!-second){_NOT_AN_AGE}",
        "3 days 4 hours = P3DT4H": rf"{ROUGHLY}(?P<length>{COMPOUND}){_NOT_AN_AGE}",
        "a day and a half = P1DT12H": rf"{ROUGHLY}(?=an? \w+ and a )(?P<length>{ONE})",
    }
)
@RULES.add(
    {
        "a week = P1W": rf"(?<!\d ){ROUGHLY}(?P<length>{ONE})(?<!second)(?<!quarter)(?<!century)"
        rf"(?:(?<!minute)|<PHRASE_END>){_NOT_AN_AGE}",
        "1h12 = PT1H12M": r"(?P<length>\dh[0-5]\d)",
        "0.5 h = PT30M": rf"{ROUGHLY}(?=[\d.]+ ?h)(?P<length>{CLIPPED})",
    },
    Trust.LIKELY,
    cue=_TAKES_TIME,
)
@RULES.add(
    {
        "for a second = PT1S": rf"{ROUGHLY}(?P<length>{ONE})",
        "for weeks = PXW": r"(?P<length><PLURAL>)",
        "for 3d = P3D": rf"(?P<length>{CLIPPED}|\d\d?[ms](?=[.,;!?]|$))(?![ -]print| of <MONTH>)",
    },
    Trust.DOUBTFUL,
    cue=_TAKES_TIME,
)
@RULES.add(
    {"the day after loading = P1D": r"the (?P<length>day|week|month|year)(?= (?:after|before) \w)"},
    Trust.LIKELY,
)
@RULES.add({"two quarters = P2Q": rf"(?P<length>{MANY})(?:[ -]old)?"}, Trust.DOUBTFUL)
def _length(match: re.Match[str]) -> Reading | None:
    if (amount := quantity(re.sub(r"(?<=h\d\d)$", "m", match["length"]))) is None:
        return None
    mod = mod_of(groups(match).get("roughly"))
    return Reading(duration=amount.duration, reach=amount.shift(1, in_story=True), mod=mod)


@RULES.add(
    {
        "a third straight day = P3D": r"(?:the |an? )?(?P<count><ORDINAL>) "
        r"(?:straight|consecutive|successive) (?P<unit><PERIOD>)"
    }
)
@RULES.add(
    {
        "the past four years = P4Y": rf"(?:the |these )?{_SIDE} (?P<length>{COMPOUND}|{MANY})",
        "the 4 past years = P4Y": rf"(?:the )?(?P<count><COUNT>) {_SIDE} (?P<unit><PLURAL>)",
        "the last 24h = PT24H": rf"(?:the )?{_SIDE} (?P<length>{CLIPPED})",
        "recent weeks = PXW": r"(?:the |these )?(?P<side>past|recent|coming|upcoming) "
        r"(?P<unit><PLURAL>)",
        "the past year = P1Y": r"(?:the )?(?<!this )(?P<side>past) (?P<unit><PERIOD>|hour|minute)",
        "the next decade = P10Y": r"the (?P<side>last|next|coming) (?P<unit>decade|hour|minute)"
        r"(?! of)(?<!last minute)",
        "the weeks ahead = PXW": r"the (?P<unit><PLURAL>) (?P<side>ahead|to come)",
        "week-long = P1W": r"(?:an? )?(?P<unit><UNIT>)-?long",
    }
)
@RULES.add(
    {"all day = P1D": r"(?:all|the (?:whole|entire)) (?P<unit>day|week|weekend|month|year)"},
    Trust.LIKELY,
)
@RULES.add(
    {"for the hour = PT1H": r"(?:the )?(?P<unit>day|week|month|hour)(?! <COUNT>\b)"},
    Trust.DOUBTFUL,
    after=r"\b(?:for|during|throughout|through|over|within|spent|spend) ",
)
@RULES.add(
    {"ten brutal months = P10M": r"(?P<count><COUNT>) [a-z]{3,12} (?P<unit><PLURAL>)"},
    Trust.DOUBTFUL,
)
def _stretch(match: re.Match[str]) -> Reading | None:
    found = groups(match)
    amount = quantity(found.get("length") or f"{found.get('count', '')} {found['unit']}".strip())
    if amount is None:
        return None
    sign = _SIGNS.get(found.get("side", ""))
    return Reading(duration=amount.duration, reach=amount.shift(sign) if sign else None)


RULES.fixed(
    {"a while = PXX": "a while|some time|a long time"}, Reading(duration="PXX"), Trust.DOUBTFUL
)
