"""A TimeML document for each text."""

from spacy.tokens import Doc

from ...annotations.gold import covering_span, to_record
from ...formats.timeml_writer import to_timeml
from .common import WriteOptions

_PARTS_OF_SPEECH = {
    "VERB": "VERB",
    "AUX": "VERB",
    "NOUN": "NOUN",
    "PROPN": "NOUN",
    "ADJ": "ADJECTIVE",
}


def write(doc: Doc, name: str, options: WriteOptions) -> bytes:
    """Events, times and temporal links. TimeML also wants each event's part of speech."""
    record = to_record(doc).model_copy(update={"id": name})
    for event in record.events or ():
        if span := covering_span(doc, event):
            event.pos = _PARTS_OF_SPEECH.get(span.root.pos_)
    return to_timeml(record).encode()
