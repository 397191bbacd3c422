"""`doc.noun_chunks` over Universal Dependencies. spaCy's English rules expect other labels."""

from collections.abc import Iterator

from spacy.errors import Errors
from spacy.tokens import Doc, Span, Token

_NOMINALS = ("NOUN", "PROPN", "PRON")
# A noun with one of these labels is part of another's chunk.
_INSIDE = (
    "compound",
    "flat",
    "nmod:poss",
    "nmod:desc",
    "amod",
    "det",
    "nummod",
    "fixed",
    "goeswith",
)


def noun_chunks(doclike: Doc | Span) -> Iterator[tuple[int, int, int]]:
    """Each noun with what modifies it from the left, and with the rest of its name."""
    doc = doclike.doc
    if not doc.has_annotation("DEP"):
        raise ValueError(Errors.E029)
    label = doc.vocab.strings.add("NP")
    first, last = (doclike.start, doclike.end) if isinstance(doclike, Span) else (0, len(doc))
    for token in doclike:
        if token.pos_ in _NOMINALS and not token.dep_.startswith(_INSIDE) and token.i >= first:
            start, end = _extent(token)
            yield max(start, first), min(end, last), label
            first = end


def _extent(noun: Token) -> tuple[int, int]:
    parts = [child for child in noun.children if child.dep_.startswith(_INSIDE)]
    start = min((x.left_edge.i for x in parts if x.i < noun.i), default=noun.i)
    end = max((x.i for x in parts if x.dep_.startswith(("flat", "goeswith"))), default=noun.i)
    return start, max(end, noun.i) + 1
