"""Finds what the grammar can read in a text, and joins neighbouring parts into expressions."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

from . import calendar_rules, relative_rules
from .reading import Reading
from .rules import Matcher, compiled

_CUE_CHARS = 12
_FOLDED = str.maketrans("‘’ʼ‐‑‒–—−", "'''------")
_JOINT = re.compile(r",? (?:of |the )?|-|'s ")
# Inside a span that is known to be one expression, more words may join its parts.
LOOSE_JOINT = re.compile(r"[^\d]{0,12}")
_MODIFIER = re.compile(
    r"\b(?:(?:the )?(?:end|start|beginning|middle) of |(?:earl(?:y|ier)|later?|mid)[ -])$"
)
# These also end a phrase, as in "lost the case", so a whole date after one is a date.
_THINGS = "order|case|room|flight|error|batch|lot|page|build|port|box|account|ticket"
_LABELS = (
    "invoice|ref|reference|serial|suite|model|version|ext|extension|tel|phone|fax|isbn|sku|id|po|"
    r"code|pin|zip|number|no(?=\.)"
)
_CODES = (
    # Addresses and file names.
    r"(?<!\S)[(<\[\"']?(?:\w+://|www\.|[\w.+-]+@\w|~?/\w+/|\S{1,200}\.(?:com|org|net|pdf|html?|"
    r"txt|csv|docx?|xlsx?|json|log|png|jpe?g|zip|gz)\b|[\w.-]{1,200}\w\.[a-z]{2,4}/\w)\S*",
    # Numbers that label things.
    rf"(?:\b(?:{_THINGS})[.:]? (?!<FULL_DATE>(?![-/]?\d))|\b(?:{_LABELS})[.:]? |"
    r"\b(?:number|code|pin|id) (?:is|was) |#)(?!\d\d?(?:st|nd|rd|th)?[ -]<MONTH>\b)"
    r"[a-z]{0,5}-?\d[\w./-]*"
    r"(?![\w./:-]| (?:second|minute|hour|day|week|month|year|[ap]\.?m\b|o'clock))",
    r"\b(?!(?:mid|pre|post|early|late|fy|<MONTH>|utc|gmt|[ap]m|noon)-)[a-z]{1,6}[-_]\d[\w/-]*",
    # Amounts, of which only the last shows what they count.
    r"\b(?:between \d+ and|from \d+ to) \d+(?![.,]\d)\b(?!<UNCOUNTED>)",
    r"\b\d\d?:\d\d (?:scale|ratio|dilution)\b",
    # Names, and other senses of the words for times.
    r"\b(?:<HOLIDAY>|<FULL_WEEKDAY>) (?:islands?|telegraph|herald|mirror)\b",
    r"\b(?:the sunday times|usa today)\b",
    r"(?<!\bin )(?<!\bby )(?<!until )(?<!during )\bthe fall in (?!\d|which)|\bthe fall from an? ",
    r"\b(?:quarter|half) of (?:the|a|\w+'s) (?:game|match|final)\b",
)
_CODE = compiled("|".join(_CODES))


class Expression(NamedTuple):
    start: int
    end: int
    reading: Reading
    # False where the words could be something else: "may", "2000", "the fall".
    is_sure: bool


def fold(text: str) -> str:
    """As the rules expect it."""
    return " ".join(text.lower().translate(_FOLDED).split())


def find_codes(text: str) -> list[tuple[int, int]]:
    """The stretches of a folded text whose digits and words are no dates."""
    return [match.span() for match in _CODE.finditer(text)]


def scan(text: str, joint: re.Pattern[str] = _JOINT) -> list[Expression]:
    """The expressions of a folded text, in order."""
    found: list[Expression] = []
    for part in _longest(text):
        found.append(part)
        # Joining may close a gap, as "March 3" does between "Friday" and "2024".
        while len(found) > 1 and (both := _joined(text, found[-2], found[-1], joint)):
            found[-2:] = [both]
    return [
        _with_modifier(text, x, before) for before, x in zip([None, *found], found, strict=False)
    ]


@lru_cache(4096)
def read(text: str) -> Reading | None:
    """What a span says. Of several things, the longest that is surely a time."""
    text = fold(text)
    found = scan(text, LOOSE_JOINT)
    if len(found) == 2 and text[found[0].end : found[1].start] in ("-", "/"):
        first, last = (x.reading for x in found)
        if last.year and (first.year or first.month):
            return replace(first.opening(last), until=last)
    best = max(
        found, key=lambda x: (x.reading.reference is None, x.is_sure, x.end - x.start), default=None
    )
    return best.reading if best else None


def read_start(text: str, whole: str) -> Reading | None:
    """What a span says as the start of a longer text: the "3" of "3 to 5 March" is a day."""
    found = scan(fold(whole))
    return found[0].reading if found and found[0][:2] == (0, len(fold(text))) else read(text)


@cache
def _matcher() -> Matcher:
    """Compiled on first use, which takes a third of a second."""
    return Matcher([*calendar_rules.RULES, *relative_rules.RULES])


def _matches(text: str) -> Iterator[Expression]:
    for rule, match in _matcher()(text):
        if reading := rule.build(match):
            start, end = match.span()
            is_sure = rule.cue.search(text, max(start - _CUE_CHARS, 0), start)
            yield Expression(start, end, reading, bool(is_sure))


def _longest(text: str) -> list[Expression]:
    taken, kept = bytearray(len(text)), []
    for part in sorted(_matches(text), key=lambda x: (x.start - x.end, not x.is_sure)):
        if not any(taken[part.start : part.end]):
            taken[part.start : part.end] = b"\1" * (part.end - part.start)
            kept.append(part)
    return sorted(kept, key=lambda part: part.start)


def _joined(text: str, a: Expression, b: Expression, joint: re.Pattern[str]) -> Expression | None:
    reading = a.reading.joined(b.reading) if joint.fullmatch(text, a.end, b.start) else None
    return Expression(a.start, b.end, reading, a.is_sure or b.is_sure) if reading else None


def _with_modifier(text: str, found: Expression, before: Expression | None) -> Expression:
    modifier = _MODIFIER.search(
        text, max(found.start - 20, before.end if before else 0), found.start
    )
    if modifier is None or found.reading.duration or found.reading.reference:
        return found
    return found._replace(start=modifier.start())
