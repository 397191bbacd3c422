"""How a rule of the grammar is declared. Rules match lower-case text with single spaces."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property
from typing import NamedTuple, TypeVar

from ..lang.words import ARTICLES
from .reading import Reading
from .words import PATTERNS

Builder = Callable[[re.Match[str]], Reading | None]
_Decorated = TypeVar("_Decorated", bound=Builder)

# How far back a rule's context can begin.
_CONTEXT_CHARS = 24
# A match does not start inside a word or a number, but an ISO date may follow a field of digits.
# It is looked up by its first three letters (four of "these") after any article, or as a number.
_START = re.compile(
    r"(?<![\w$£€#])(?:(?<!\d[.,/])|(?=\d{4}-\d\d-\d\d))(?=(?:(?:the|an?) )?(the[a-z]|"
    r"[a-z]{1,3}|[\d'½]))"
)
# Patterns hold these words, and begin with none of them.
_NEVER_FIRST = ARTICLES | {"and", "as", "at", "by", "in", "is", "it", "of", "on", "or", "so", "to"}
_NUMBER = "0"


class Trust(IntEnum):
    """How far the words alone show that they are a time."""

    # "May", "2000", "the fall".
    DOUBTFUL = 0
    # "Now", "at 5".
    LIKELY = 1
    SURE = 2


class Expression(NamedTuple):
    start: int
    end: int
    reading: Reading
    trust: Trust


@dataclass(frozen=True)
class Rule:
    # A text and the value that it has on Monday, 19 November 2012, with " = " between them.
    example: str
    pattern: str
    build: Builder
    trust: Trust
    # What, just before a match, makes it sure.
    cue: str | None
    # What must come just before a match.
    after: str | None

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return compiled(rf"(?:{self.pattern})(?!\w)")

    def read(self, text: str, start: int) -> Expression | None:
        if self.after and not follows(self.after, text, start):
            return None
        match = self.regex.match(text, start)
        if match is None or (reading := self.build(match)) is None:
            return None
        is_cued = self.cue and follows(self.cue, text, start)
        return Expression(start, match.end(), reading, Trust.SURE if is_cued else self.trust)


class Rules(list[Rule]):
    def add(
        self,
        patterns: Mapping[str, str],
        trust: Trust = Trust.SURE,
        *,
        cue: str | None = None,
        after: str | None = None,
    ) -> Callable[[_Decorated], _Decorated]:
        """Decorates a function that reads a match, or returns None to turn it down.

        `patterns` holds each pattern under its example. For the rest, see `Rule`.
        """

        def register(build: _Decorated) -> _Decorated:
            self.extend(Rule(*entry, build, trust, cue, after) for entry in patterns.items())
            return build

        return register

    def fixed(
        self,
        patterns: Mapping[str, str],
        reading: Reading,
        trust: Trust = Trust.SURE,
        *,
        cue: str | None = None,
    ) -> None:
        self.add(patterns, trust, cue=cue)(lambda _: reading)


class Matcher:
    """Tries at each word only the rules whose patterns spell out how that word begins."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self._rules: dict[str, list[Rule]] = defaultdict(list)
        for rule in rules:
            for key in beginnings(rule.pattern) - _NEVER_FIRST:
                self._rules[key].append(rule)

    def __call__(self, text: str) -> Iterator[Expression]:
        for place in _START.finditer(text):
            for rule in self._rules.get(place[1] if place[1].isalpha() else _NUMBER, ()):
                if found := rule.read(text, place.start()):
                    yield found


def beginnings(pattern: str) -> set[str]:
    """The first three letters of the words in a pattern, and "0" if it holds a number."""
    # These two only look ahead.
    pattern = _expanded(re.sub("<UNCOUNTED>|<PHRASE_END>", "", pattern))
    letters = re.sub(r"\\[a-z]|\(\?P[<=]\w+", " ", pattern)
    has_number = re.search(r"\\d|\d(?![,}])", pattern)
    return set(re.findall("(the[a-z]|[a-z]{1,3})[a-z]*", letters)) | {_NUMBER if has_number else ""}


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """With each <NAME> replaced by the words that it stands for."""
    return re.compile(_expanded(pattern))


def follows(context: str, text: str, start: int) -> bool:
    """Whether the text before `start` ends with the pattern `context`."""
    return bool(_ending(context).search(text, max(start - _CONTEXT_CHARS, 0), start))


def groups(match: re.Match[str]) -> dict[str, str]:
    """The named groups that took part in the match."""
    return {name: text for name, text in match.groupdict().items() if text is not None}


@cache
def _ending(context: str) -> re.Pattern[str]:
    return compiled(rf"(?:{context})\Z")


def _expanded(pattern: str) -> str:
    return re.sub(r"(?<!P)<([A-Z_]+)>", lambda name: f"(?:{PATTERNS[name[1]]})", pattern)
