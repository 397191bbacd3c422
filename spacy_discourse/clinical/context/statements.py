"""A note's sentences, cut again where a new line starts an item with no bullet."""

from collections.abc import Iterator

from spacy.tokens import Doc, Span

# A line that ends in one of these was only wrapped, or introduces what follows.
_OPEN_ENDS = frozenset(
    {",", ":", "-", "/", "a", "an", "and", "any", "denied", "denies", "for", "had", "has", "her"}
    | {"his", "in", "no", "nor", "of", "on", "or", "the", "to", "with", "without"}
)


def statements(doc: Doc) -> Iterator[Span]:
    for sentence in doc.sents:
        start = sentence.start
        for i in range(sentence.start + 2, sentence.end):
            if starts_a_line(doc, i):
                yield doc[start:i]
                start = i
        yield doc[start : sentence.end]


def starts_a_line(doc: Doc, i: int) -> bool:
    is_after_a_break = i > 1 and "\n" in doc[i - 1].text
    return is_after_a_break and doc[i].text[0].isupper() and doc[i - 2].lower_ not in _OPEN_ENDS
