"""One document's share of each kind of output."""

from collections.abc import Sequence

from spacy.tokens import Doc, DocBin

from ..annotations.gold import to_record
from ..cli.choices import Format
from ..display.page import render
from ..display.text import printable, render_text, render_timeline
from ..formats.timeml_writer import to_timeml
from ..timeline.timeline import Timeline
from .exports import COLUMNS, csv_lines, full_record


def serialize(doc: Doc, name: str, kind: Format, include: Sequence[str], *, titled: bool) -> bytes:
    if kind == Format.docbin:
        doc.user_data["id"] = name
        return DocBin(docs=[doc], store_user_data=True).to_bytes()
    if kind == Format.timeml:
        return to_timeml(to_record(doc).model_copy(update={"id": name})).encode()
    if kind == Format.html:
        return render(doc, title=name).encode()
    timeline = Timeline(doc).including("actual", *include)
    if kind in (Format.jsonl, Format.parquet):
        return full_record(doc, name, timeline).model_dump_json(exclude_none=True).encode() + b"\n"
    if kind == Format.csv:
        rows = [row | {"source": name} for row in timeline.to_records()]
        return csv_lines([row[column] for column in COLUMNS] for row in rows).encode()
    text = render_text(doc, timeline) if kind == Format.table else render_timeline(timeline)
    return (f"== {printable(name)}\n{text}\n\n" if titled else f"{text}\n").encode()
