"""What `event_matcher` leaves on a Doc, so that events can be matched with no pipeline at hand."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy
from spacy.tokens import Doc, Span

from ..errors import DiscourseError
from . import store
from .event_rows import row_of, with_events
from .layer import DocValue, RowLayer
from .record import ChainRecord, Record

FORMAT_VERSION = 1
_CHAINS, _MATCHER = "event_chains", "event_matcher"
# What a vector's values, from -1 to 1, are multiplied by to be stored as int8.
SCALE = 127


class Matcher(NamedTuple):
    """All of a matcher that comparing two events needs.

    Attributes:
        tag: A digest of its weights. Vectors with different tags cannot be compared.
        threshold: The least probability at which events are one.
        weights: Those that score a pair from its features, as float16.
    """

    tag: str
    threshold: float
    weights: bytes


class Encoded(NamedTuple):
    """An event's vector as int8, and the offsets of its first mention in the Doc."""

    vector: bytes
    first: tuple[int, int]


def has_event_vectors(doc: Doc) -> bool:
    """Whether a matcher has run."""
    return store.read(doc, _CHAINS) is not None


def get_matcher(doc: Doc) -> Matcher | None:
    """None if no matcher has run, or the Doc joins the work of different ones."""
    stored = store.read(doc, _MATCHER)
    if stored is not None and stored["version"] > FORMAT_VERSION:
        raise DiscourseError(
            f"This Doc holds event vectors in format {stored['version']}, and this release reads "
            f"up to format {FORMAT_VERSION}. Upgrade spacy-discourse."
        )
    return stored and Matcher(stored["tag"], stored["threshold"], stored["weights"])


def get_encoded(event: Span) -> Encoded | None:
    row = row_of(event, _CHAINS)
    return row and Encoded(row["vector"], tuple(row["first"]))  # type: ignore[return-value]


def set_event_vectors(doc: Doc, matcher: Matcher, events: Iterable[tuple[Span, Encoded]]) -> None:
    """The events are in reading order."""
    store.write(doc, _MATCHER, {"version": FORMAT_VERSION, **matcher._asdict()})
    store.write(doc, _CHAINS, [{"event": store.offsets(x), **y._asdict()} for x, y in events])


def quantised(vectors: numpy.ndarray) -> list[bytes]:
    return [row.tobytes() for row in numpy.rint(vectors * SCALE).astype("int8")]


def _export(doc: Doc, record: Record) -> list[ChainRecord] | None:
    if not has_event_vectors(doc):
        return None
    chains: dict[int, str] = {}
    return [
        ChainRecord(
            start=event.start_char,
            end=event.end_char,
            chain=chains.setdefault(row["first"][0], f"c{len(chains) + 1}"),
        )
        for event, row in with_events(doc, _CHAINS)
    ]


LAYERS = (
    DocValue(name=_MATCHER),
    RowLayer(name=_CHAINS, export=_export, spans=["event", "first"]),
)
