"""How a rule of the grammar is declared. Rules match lower-case text with single spaces."""

import re
from collections.abc import Callable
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
    pattern: re.Pattern[str]
    build: Builder
    cue: re.Pattern[str]


class Rules(list[Rule]):
    def add(self, *patterns: str, sure: str = ALWAYS) -> Callable[[_Decorated], _Decorated]:
        """Decorates a function that reads a match, or returns None to turn it down."""

        def register(build: _Decorated) -> _Decorated:
            for pattern in patterns:
                whole = compiled(rf"{_STARTS}(?:{pattern})(?!\w)")
                self.append(Rule(whole, build, re.compile(f"(?:{sure})$")))
            return build

        return register

    def fixed(self, pattern: str, reading: Reading, *, sure: str = ALWAYS) -> None:
        self.add(pattern, sure=sure)(lambda _: reading)


def compiled(pattern: str) -> re.Pattern[str]:
    """With each <NAME> replaced by the words that it stands for."""
    return re.compile(re.sub(r"(?<!P)<([A-Z_]+)>", lambda m: f"(?:{PATTERNS[m[1]]})", pattern))


def groups(match: re.Match[str]) -> dict[str, str]:
    """The named groups that took part in the match."""
    return {name: text for name, text in match.groupdict().items() if text is not None}
