"""How a pattern's matches can begin, so that a rule is tried only where it has a chance.

An opening is the first letters or mark in a match, after any article, and says whether a number
comes before it. The pattern's lookarounds are passed over, so it never misses a match.
"""

import re
from collections.abc import Iterator
from functools import cache

from .words import PATTERNS

# Whether a number comes first, and then the letters. None where there are none so far.
Opening = tuple[bool, str | None]

_ATOM = re.compile(
    r"\(\?P=\w+\)|\((?:\?(?:P<\w+>|<?[=!]|:))?|<[A-Z_]+>|\[(?:\\.|[^]])+]|\\.|"
    r"the |(?:[a-z](?![?*{]))+|[?*+]\??|\{[\d,]+}|."
)
_NOTHING, _NUMBER, _ANYTHING = {(False, None)}, {(True, None)}, {(False, ""), (True, "")}
LETTERS = 4


@cache
def openings(pattern: str) -> set[Opening]:
    return _alternatives(iter(_ATOM.findall(pattern)))


def _alternatives(atoms: Iterator[str]) -> set[Opening]:
    """Up to the bracket that closes them."""
    found: set[Opening] = set()
    so_far: set[Opening] = set(_NOTHING)
    before = so_far
    for atom in atoms:
        if atom == ")":
            break
        if atom == "|":
            found, so_far = found | so_far, set(_NOTHING)
        elif atom[0] in "?*" or atom.startswith("{0"):
            so_far = so_far | before
        elif atom[0] not in "+{":
            before, so_far = so_far, _followed(so_far, _of_atom(atom, atoms))
    return found | so_far


def _followed(first: set[Opening], second: set[Opening]) -> set[Opening]:
    longer = {(a or b, key) for a, done in first if done is None for b, key in second}
    return longer | {opening for opening in first if opening[1] is not None}


def _of_atom(atom: str, rest: Iterator[str]) -> set[Opening]:
    if atom.startswith("(?P=") or atom in (".", r"\w", r"\S"):
        return {*_ANYTHING, *_NOTHING}
    if atom[0] == "(":
        inner = _alternatives(rest)
        return {*_NOTHING} if atom[-1] in "=!" else inner
    if atom[0] == "<":
        return openings(PATTERNS[atom[1:-1]])
    if atom[0] == "[":
        members = re.findall(r"\\.|\w-\w|.", atom[1:-1])
        if atom[1] == "^" or "a-z" in members:
            return {*_ANYTHING}
        return {opening for member in members for opening in _of_character(member)}
    return {*_NOTHING} if atom in ("the ", "^", "$", r"\b") else _of_character(atom)


def _of_character(text: str) -> set[Opening]:
    if text == r"\d" or text[0].isdecimal():
        return {*_NUMBER}
    if text == r"\w":
        return {*_ANYTHING}
    text = text.removeprefix("\\") or text
    return {*_NOTHING} if text == " " else {(False, text[:LETTERS])}
