"""A page for each text."""

from spacy.tokens import Doc

from ...display.page import render
from .common import WriteOptions


def write(doc: Doc, name: str, options: WriteOptions) -> bytes:
    """The text beside its timeline."""
    return render(doc, title=name).encode()
