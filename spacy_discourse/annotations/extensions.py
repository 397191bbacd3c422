"""Registers the extensions. Their getters are module-level functions, so they pickle."""

from spacy.tokens import Doc, Span, Token

from . import attributes, dct, links, vectors


def register_extensions() -> None:
    Doc.set_extension("dct", getter=dct.get_dct, setter=dct.set_dct, force=True)
    Doc.set_extension("tlinks", getter=links.get_tlinks, setter=links.set_tlinks, force=True)
    Doc.set_extension("bridges", getter=links.get_bridges, setter=links.set_bridges, force=True)
    Span.set_extension(
        "event", getter=attributes.get_event, setter=attributes.set_event, force=True
    )
    Span.set_extension(
        "timex", getter=attributes.get_timex, setter=attributes.set_timex, force=True
    )
    Span.set_extension("kg_vector", getter=vectors.get_span_vector, force=True)
    Token.set_extension("kg_vector", getter=vectors.get_token_vector, force=True)
