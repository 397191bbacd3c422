"""Results as plain text, for people to read."""

from spacy.tokens import Doc

from ...display.text import printable, render_text, render_timeline
from .common import WriteOptions


def write_table(doc: Doc, name: str, options: WriteOptions) -> bytes:
    """Events, times, links, bridges and the timeline."""
    return _titled(render_text(doc, options.timeline(doc)), name, options)


def write_timeline(doc: Doc, name: str, options: WriteOptions) -> bytes:
    """The timeline alone."""
    return _titled(render_timeline(options.timeline(doc)), name, options)


def _titled(text: str, name: str, options: WriteOptions) -> bytes:
    return (f"== {printable(name)}\n{text}\n\n" if options.titled else f"{text}\n").encode()
