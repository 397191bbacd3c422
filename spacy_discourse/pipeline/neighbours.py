"""The words around a span. A line break is a token too, so counting tokens would miss them."""

from collections.abc import Iterable
from itertools import islice

from spacy.tokens import Doc, Span, Token


def words_before(span: Span, count: int) -> list[Token]:
    """The nearest first."""
    return _words(span.doc, range(span.start - 1, -1, -1), count)


def words_after(span: Span, count: int) -> list[Token]:
    return _words(span.doc, range(span.end, len(span.doc)), count)


def word_after(span: Span) -> str:
    return "".join(token.lower_ for token in words_after(span, 1))


def _words(doc: Doc, indices: Iterable[int], count: int) -> list[Token]:
    return list(islice((doc[i] for i in indices if not doc[i].is_space), count))
