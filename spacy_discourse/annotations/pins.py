"""`doc._.pins`: the links and dates that a user has fixed."""

from collections.abc import Iterable
from datetime import date

from spacy.tokens import Doc, Span

from ..errors import DiscourseError
from . import store
from .layer import Extension, RowLayer
from .types import DatePin, TLink

Pin = TLink | DatePin


def get_pins(doc: Doc) -> list[Pin]:
    pins: list[Pin] = []
    for row in store.read(doc, "pins", ()):
        source = store.unpack_span(doc, row["source"])
        if "value" in row:
            pins.append(DatePin(source, row["value"]))
        else:
            target = store.unpack_span(doc, row["target"])
            pins.append(TLink(source, row["relation"], target, pinned=True))
    return pins


def set_pins(doc: Doc, pins: Iterable[Pin]) -> None:
    rows = []
    for pin in pins:
        if not isinstance(pin, Pin):
            raise DiscourseError(f"A pin is a TLink or a DatePin, not {pin!r}.")
        for span in ends_of(pin):
            if not isinstance(span, Span) or not len(span) or span.doc.text != doc.text:
                raise DiscourseError(f"A pin needs Spans of this Doc, and {span!r} is not one.")
        row: dict = {"source": store.pack_span(ends_of(pin)[0])}
        if isinstance(pin, DatePin):
            row["value"] = pin.value.isoformat() if isinstance(pin.value, date) else str(pin.value)
        else:
            row |= {"relation": pin.relation, "target": store.pack_span(pin.target)}
        rows.append(row)
    store.write(doc, "pins", rows)


def ends_of(pin: Pin) -> list[Span]:
    return [pin.span] if isinstance(pin, DatePin) else [pin.source, pin.target]


def pinned_date(span: Span) -> str | None:
    """It builds no Spans, since it is asked of every event."""
    at = store.offsets(span)
    rows = reversed(store.read(span.doc, "pins", ()))
    return next((x["value"] for x in rows if "value" in x and tuple(x["source"][:2]) == at), None)


def pinned_dates(doc: Doc) -> dict[tuple[int, int], str]:
    pins = get_pins(doc)
    return {store.offsets(pin.span): str(pin.value) for pin in pins if isinstance(pin, DatePin)}


LAYER = RowLayer(
    name="pins",
    extensions=[Extension(Doc, "pins", get_pins, set_pins)],
    spans=["source", "target"],
)
