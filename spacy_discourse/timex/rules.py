"""How a rule of the grammar is declared. Rules match lower-case text with single spaces."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from .reading import Reading
from .words import PATTERNS

Builder = Callable[[re.Match[str]], Reading | None]
_Decorated = TypeVar("_Decorated", bound=Builder)

# Values of `sure`: what must come before a match for it to be a time whatever the tagger thinks.
ALWAYS = ""
NEVER = "(?!)"
AFTER_PREPOSITION = r"\b(?:in|on|by|until|till|since|from|before|after|during|due|dated?:?) "
# A match does not start inside a word or a number, but an ISO date may follow a field of digits.
_STARTS = r"(?<![\w$£€#])(?:(?<!\d[.,/])|(?=\d{4}-\d\d-\d\d))"


class Rule(NamedTuple):
    pattern: str
    build: Builder
    cue: re.Pattern[str]


class Rules(list[Rule]):
    def add(self, *patterns: str, sure: str = ALWAYS) -> Callable[[_Decorated], _Decorated]:
        """Decorates a function that reads a match, or returns None to turn it down."""

        def register(build: _Decorated) -> _Decorated:
            self.extend(Rule(pattern, build, re.compile(f"(?:{sure})$")) for pattern in patterns)
            return build

        return register

    def fixed(self, pattern: str, reading: Reading, *, sure: str = ALWAYS) -> None:
        self.add(pattern, sure=sure)(lambda _: reading)


class Matcher:
    """One pass finds the few places where some rule matches, and only there is each one tried."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._rules = [(rule, compiled(rf"(?:{rule.pattern})(?!\w)")) for rule in rules]
        # Rules share the names of their groups, so here those must go.
        either = re.sub(r"\(\?P<\w+>", "(?:", "|".join(rule.pattern for rule in rules))
        either = re.sub(r"\(\?P=\w+\)", ".?", either)
        self._places = compiled(rf"{_STARTS}(?=[\w'])(?=(?:{either})(?!\w))")

    def __call__(self, text: str) -> Iterator[tuple[Rule, re.Match[str]]]:
        for place in self._places.finditer(text):
            for rule, pattern in self._rules:
                if match := pattern.match(text, place.start()):
                    yield rule, match


def compiled(pattern: str) -> re.Pattern[str]:
    """With each <NAME> replaced by the words that it stands for."""
    return re.compile(re.sub(r"(?<!P)<([A-Z_]+)>", lambda m: f"(?:{PATTERNS[m[1]]})", pattern))


def groups(match: re.Match[str]) -> dict[str, str]:
    """The named groups that took part in the match."""
    return {name: text for name, text in match.groupdict().items() if text is not None}
