"""`span._.citation`: where in its file a stretch of text stands."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

from spacy.tokens import Doc, Span

from . import store
from .layer import Extension, Layer, Part

# The character at which a place starts, and its name, such as "page 3".
Places = Sequence[tuple[int, str]]


def set_citations(doc: Doc, source: str, places: Places = ()) -> None:
    """`source` names the whole text, such as "inbox.mbox, message 3"."""
    entry = {"start": 0, "length": len(doc.text), "source": source, "places": list(places)}
    store.write(doc, "citations", [entry])


def source_and_place(span: Span) -> tuple[str, str]:
    """Each is empty where it is not known."""
    for entry in store.read(span.doc, "citations", ()):
        offset, places = span.start_char - entry["start"], entry["places"]
        if 0 <= offset < entry["length"]:
            index = bisect_right(places, offset, key=itemgetter(0))
            return entry["source"], places[index - 1][1] if index else ""
    return "", ""


def has_places(doc: Doc) -> bool:
    """Whether the places tell any two parts of the text apart."""
    return any(len(entry["places"]) > 1 for entry in store.read(doc, "citations", ()))


def get_citation(span: Span) -> str | None:
    return ", ".join(filter(None, source_and_place(span))) or None


@dataclass(frozen=True, kw_only=True)
class _Citations(Layer):
    """An entry for each text that the Doc was made from."""

    def merge(self, parts: Sequence[Part]) -> Any:
        stored = self.stored(parts)
        return [x | {"start": x["start"] + shift} for xs, shift in stored for x in xs] or None


LAYER = _Citations(name="citations", extensions=[Extension(Span, "citation", get_citation)])
