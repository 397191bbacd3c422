"""Registers the extensions. Their getters are module-level functions, so they pickle."""

from typing import Any

from spacy.tokens import Doc, Span, Token

from . import anchors, attributes, dct, links, pins, vectors


def _get_timeline(doc: Doc) -> Any:
    # Imported on use, since every spaCy user imports this module.
    from ..timeline.timeline import Timeline

    return Timeline(doc)


def register_extensions() -> None:
    Doc.set_extension("dct", getter=dct.get_dct, setter=dct.set_dct, force=True)
    Doc.set_extension("anchors", getter=anchors.get_anchors, setter=anchors.set_anchors, force=True)
    Doc.set_extension("tlinks", getter=links.get_tlinks, setter=links.set_tlinks, force=True)
    Doc.set_extension("bridges", getter=links.get_bridges, setter=links.set_bridges, force=True)
    Doc.set_extension("pins", getter=pins.get_pins, setter=pins.set_pins, force=True)
    Doc.set_extension("timeline", getter=_get_timeline, force=True)
    Span.set_extension(
        "event", getter=attributes.get_event, setter=attributes.set_event, force=True
    )
    Span.set_extension(
        "timex", getter=attributes.get_timex, setter=attributes.set_timex, force=True
    )
    Span.set_extension("kg_vector", getter=vectors.get_span_vector, force=True)
    Token.set_extension("kg_vector", getter=vectors.get_token_vector, force=True)
    Span.set_extension("kg_sense", getter=vectors.get_span_sense, force=True)
    Token.set_extension("kg_sense", getter=vectors.get_token_sense, force=True)
