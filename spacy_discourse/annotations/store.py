"""Where annotations live: `SpanGroup.attrs`, which every spaCy serialiser keeps.

Only primitives are stored, and spans go by character offsets, which retokenizing leaves alone.
"""

from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc, Span

from ..errors import DiscourseError

FORMAT_VERSION = 1

EVENTS = "events"
TIMEXES = "timexes"
MENTIONS = "mentions"
ANAPHORS = "anaphors"
# An empty group for what belongs to the whole Doc, since users replace the other groups.
DOCUMENT = "discourse"


def read(doc: Doc, group: str, field: str, default: Any = None) -> Any:
    if group not in doc.spans:
        return default
    attrs = doc.spans[group].attrs
    if attrs.get("version", FORMAT_VERSION) > FORMAT_VERSION:
        raise DiscourseError(
            f"This Doc holds annotations in format {attrs['version']}, and this release reads "
            f"up to format {FORMAT_VERSION}. Upgrade spacy-discourse."
        )
    return attrs.get(field, default)


def write(doc: Doc, group: str, field: str, value: Any) -> None:
    if group not in doc.spans:
        doc.spans[group] = []
    doc.spans[group].attrs.update({"version": FORMAT_VERSION, field: value})


def offsets(span: Span) -> tuple[int, int]:
    return span.start_char, span.end_char


def offset_key(start: int, end: int) -> str:
    return f"{start}:{end}"


def key_offsets(key: str) -> tuple[int, int]:
    start, end = key.split(":")
    return int(start), int(end)


def pack_span(span: Span) -> tuple[int, int, str]:
    return span.start_char, span.end_char, span.label_


def unpack_span(doc: Doc, packed: Sequence[Any]) -> Span:
    """The tokens that now cover the stored characters."""
    start, end, label = packed
    span = doc.char_span(start, end, label=label, alignment_mode="expand")
    if span is None:
        raise DiscourseError(f"Characters {start} to {end} are not in this Doc.")
    return span


def spans_of(doc: Doc, *groups: str) -> list[Span]:
    """The groups' distinct spans in reading order, each before the spans that it contains."""
    distinct: dict[tuple[int, int], Span] = {}
    for group in groups:
        for member in filter(len, doc.spans.get(group, ())):
            # Groups keep their old token indices when a Doc is retokenized.
            span = unpack_span(doc, pack_span(member))
            distinct.setdefault(offsets(span), span)
    return sorted(distinct.values(), key=lambda span: (span.start, -span.end))
