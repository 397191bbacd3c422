"""Texts with their dates and ids, from the rows of CSV and JSONL."""

import csv
import json
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from ..errors import FormatError

_DELIMITERS = ",;\t|"
_HEADER_SEARCH = 20
_MAX_CELL = 2**24


class Fields(NamedTuple):
    """The names to look for. A date or id that is named must exist; the usual ones need not."""

    text: str = "text"
    date: str | None = None
    id: str | None = None


class Cells(NamedTuple):
    line: int
    text: str
    date: str
    id: str


def _locate(names: Sequence[str], fields: Fields) -> list[int | None]:
    folded = [name.strip().lower() for name in names]
    found = []
    for field, usual in zip(fields, ((), ("dct", "date"), ("id",)), strict=True):
        wanted = [x for x in ([field.strip().lower()] if field else usual) if x in folded]
        if field and not wanted:
            shown = ", ".join(repr(name[:30]) for name in names[:12])
            raise ValueError(f"there is no field {field!r}, only {shown or 'none'}")
        if wanted and folded.count(wanted[0]) > 1:
            raise ValueError(f"more than one field is named {wanted[0]!r}")
        found.append(folded.index(wanted[0]) if wanted else None)
    return found


def jsonl_rows(
    lines: Iterator[str], fields: Fields, name: Path | str
) -> Iterator[Cells | FormatError]:
    for number, line in enumerate(lines, start=1):
        if line.strip():
            try:
                yield _json_cells(number, line.removeprefix("\ufeff"), fields)
            except json.JSONDecodeError as error:
                yield FormatError(name, number, f"bad JSON at column {error.colno}: {error.msg}")
            except (RecursionError, ValueError) as error:
                yield FormatError(name, number, str(error))


def _json_cells(number: int, line: str, fields: Fields) -> Cells:
    record = json.loads(line)
    if not isinstance(record, dict):
        raise ValueError('each line must be one JSON object, such as {"text": "..."}')
    values = list(record.values())
    text, date, id_ = (None if i is None else values[i] for i in _locate(list(record), fields))
    if not isinstance(text, str):
        raise ValueError(f"the field {fields.text!r} holds {json.dumps(text)[:30]}, not a text")
    return Cells(number, text, *("" if value is None else str(value) for value in (date, id_)))


def csv_rows(
    lines: Iterator[str], fields: Fields, name: Path | str
) -> Iterator[Cells | FormatError]:
    """The header is the first line that names the text field, whatever the delimiter."""
    opening = list(islice(lines, _HEADER_SEARCH))
    skipped, delimiter, header = _find_header(opening, fields, name)
    try:
        columns = _locate(header, fields)
    except ValueError as error:
        raise FormatError(name, skipped, str(error)) from None
    csv.field_size_limit(max(csv.field_size_limit(), _MAX_CELL))
    reader = csv.reader(chain(opening[skipped:], lines), delimiter=delimiter, strict=True)
    while True:
        number = skipped + reader.line_num + 1
        try:
            row = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            last = skipped + reader.line_num
            yield FormatError(name, number, f"bad quoting in the row up to line {last}: {error}")
            continue
        if not any(cell.strip() for cell in row) or row == header:
            continue
        text, date, id_ = ("" if i is None or i >= len(row) else row[i] for i in columns)
        if any(cell.strip() for cell in row[len(header) :]):
            cause = f"{len(row)} cells under {len(header)} headings"
            yield FormatError(name, number, f"{cause}; quote a text that holds {delimiter!r}")
        elif len(row) <= (columns[0] or 0):
            yield FormatError(name, number, f"the row ends before the column {fields.text!r}")
        else:
            yield Cells(number, text, date, id_.strip())


def _find_header(lines: list[str], fields: Fields, name: Path | str) -> tuple[int, str, list[str]]:
    wanted = fields.text.strip().lower()
    for number, line in enumerate(lines, start=1):
        # With one column, only the suffix says that commas are text.
        for delimiter in ("\t" if str(name).lower().endswith(".tsv") else "") + _DELIMITERS:
            cells = next(
                csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), []
            )
            if wanted in (cell.strip().lower() for cell in cells):
                return number, delimiter, cells
    first = next((line.strip()[:80] for line in lines if line.strip()), None)
    found = "the file is empty" if first is None else f"the file starts {first!r}"
    raise FormatError(
        name, None, f"no header has a column {fields.text!r} (see --text-field); {found}"
    )
