"""Finds what the grammar can read in a text, and joins neighbouring parts into expressions."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from . import calendar_rules, relative_rules
from .reading import Reading

_RULES = [*calendar_rules.RULES, *relative_rules.RULES]
_CUE_CHARS = 12
_FOLDED = str.maketrans("‘’ʼ‐‑‒–—−", "'''------")
_JOINT = re.compile(r",? (?:of |the )?|-|'s ")
# Inside a span that is known to be one expression, more words may join its parts.
LOOSE_JOINT = re.compile(r"[^\d]{0,12}")
_MODIFIER = re.compile(
    r"\b(?:(?:the )?(?:end|start|beginning|middle) of |(?:earl(?:y|ier)|later?|mid)[ -])$"
)
# Addresses, file names, and numbers that label things.
_CODE = re.compile(
    r"(?<!\S)[(<\[\"']?(?:\w+://|www\.|[\w.+-]+@\w|~?/\w+/|\S{1,200}\.(?:com|org|net|pdf|html?|"
    r"txt|csv|docx?|xlsx?|json|log|png|jpe?g|zip|gz)\b)\S*"
    r"|(?:\b(?:order|invoice|ticket|ref|reference|account|serial|case|room|suite|flight|model|"
    r"version|build|port|ext|extension|tel|phone|fax|isbn|sku|id|po|box|code|error|batch|lot|"
    r"page|number|no(?=\.))[.:]? #?|#)[a-z]{0,5}-?\d[\w./-]*(?![\w./:-]| (?:<LENGTH>))"
    r"|\b(?!<WORD>-)[a-z]{1,6}[-_]\d[\w/-]*".replace(
        "<LENGTH>", "second|minute|hour|day|week|month|year|[ap]\\.?m\\b|o'clock"
    ).replace(
        "<WORD>",
        "(?:mid|pre|post|early|late|fy|q\\d|jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec"
        "|march|april|june|july|august|utc|gmt|[ap]m|noon)",
    )
)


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
    """The stretches of a folded text whose digits are no dates."""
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


def read(text: str) -> Reading | None:
    """What a span says. Of several things, the longest that is surely a time."""
    found = scan(fold(text), LOOSE_JOINT)
    best = max(
        found, key=lambda x: (x.reading.reference is None, x.is_sure, x.end - x.start), default=None
    )
    return best.reading if best else None


def _matches(text: str) -> Iterator[Expression]:
    for rule in _RULES:
        for match in rule.pattern.finditer(text):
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
