"""A record on each line."""

from spacy.tokens import Doc

from ..exports import full_record
from .common import WriteOptions


def write(doc: Doc, name: str, options: WriteOptions) -> bytes:
    """Every annotation, with scores and the timeline."""
    record = full_record(doc, name, options.timeline(doc))
    return record.model_dump_json(exclude_none=True).encode() + b"\n"
