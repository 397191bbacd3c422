"""How a rule of the grammar is declared. Rules match lower-case text with single spaces."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple, TypeVar

from .openings import LETTERS, Opening, openings
from .reading import Reading
from .words import PATTERNS

Builder = Callable[[re.Match[str]], Reading | None]
_Decorated = TypeVar("_Decorated", bound=Builder)

# How far back a rule's context can begin.
_CONTEXT_CHARS = 24
# A match does not start inside a word or a number, but an ISO date may follow a field of digits.
# The groups are those of an opening, and any article.
_START = re.compile(
    r"(?<![\w$£€#])(?=[\w'½])(?:(?<!\d[.,/])|(?=\d{4}-\d\d-\d\d))(?!(?:and|as|at|be|by|for|i|"
    r"in|is|it|of|on|to|was|we) )"
    rf"(?=(the )?(\d[\d ]{{0,15}})?([a-z]{{1,{LETTERS}}}|.?))"
)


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

    def trust_at(self, text: str, start: int) -> Trust:
        return Trust.SURE if self.cue and follows(self.cue, text, start) else self.trust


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
    """Tries at each word only the rules whose matches can begin as it does."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self._rules = list(rules)
        self._numbers: dict[Opening, set[int]] = defaultdict(set)
        for number, rule in enumerate(self._rules):
            for opening in openings(rule.pattern):
                self._numbers[opening].add(number)
        self._for_place = lru_cache(2**14)(self._find_for_place)

    def __call__(self, text: str) -> Iterator[tuple[Rule, re.Match[str]]]:
        for place in _START.finditer(text):
            article, number, letters = place.groups()
            start = place.start()
            for rule, match_at in self._for_place(bool(article), bool(number), letters):
                match = match_at(text, start)
                if match and (rule.after is None or follows(rule.after, text, start)):
                    yield rule, match

    def _find_for_place(self, article: bool, number: bool, letters: str) -> list[tuple[Rule, Any]]:
        keys: list[Opening] = [(number, letters[:size]) for size in range(len(letters) + 1)]
        if not number and len(letters) > 2:  # The "a" of "an?" begins no longer word.
            del keys[1]
        keys += [(number, None)] * number + [(False, "the"), (False, "")] * article
        found = {i for key in keys for i in self._numbers.get(key, ())}
        return [(self._rules[i], self._rules[i].regex.match) for i in sorted(found)]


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
