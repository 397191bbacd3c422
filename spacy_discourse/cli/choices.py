"""The values that the commands' options take."""

from enum import StrEnum, auto

from ..formats.registry import CORPUS_READERS
from ..io.registry import READERS, WRITERS

# Typer takes its choices from enums.
Format = StrEnum("Format", list(WRITERS))  # type: ignore[misc]
InputFormat = StrEnum("InputFormat", list(READERS))  # type: ignore[misc]
CorpusFormat = StrEnum("CorpusFormat", list(CORPUS_READERS))  # type: ignore[misc]


class Status(StrEnum):
    planned = auto()
    negated = auto()
    hypothetical = auto()
    hedged = auto()
    third_party = "third-party"
    alleged = auto()
