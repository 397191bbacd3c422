"""A processed Doc as a JSONL record with everything in it, and as rows of CSV."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from typing import Any

from spacy.tokens import Doc

from ..annotations.layers import scored_record
from ..annotations.record import Record, RowRecord
from ..timeline.timeline import Timeline

COLUMNS = ("source", *RowRecord.model_fields)
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def full_record(doc: Doc, name: str, timeline: Timeline) -> Record:
    record = scored_record(doc)
    record.id = name
    rows = timeline.to_records()
    record.timeline = [RowRecord(**{key: row[key] for key in COLUMNS[1:]}) for row in rows]
    return record


def csv_lines(rows: Iterable[Sequence[Any]]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, quoting=csv.QUOTE_ALL).writerows(map(_cell, row) for row in rows)
    return buffer.getvalue()


def _cell(value: Any) -> Any:
    """A spreadsheet shows a cell that starts with an apostrophe as text."""
    if isinstance(value, dict | list):
        value = json.dumps(value, ensure_ascii=False) if value else ""
    if not isinstance(value, str):
        return value
    text = " ".join(value.split())
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text
