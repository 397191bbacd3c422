"""Texts with their dates and ids, from the rows of CSV and JSONL."""

import csv
import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice, product, tee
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
    anchors: Mapping[str, object] | None = None


def locate(names: Sequence[str], fields: Fields) -> list[int | None]:
    """Where the text, the date and the id are among the names."""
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
    found = [None if i is None else values[i] for i in locate(list(record), fields)]
    anchors = record.get("anchors")
    if not isinstance(anchors, dict | None):
        raise ValueError('anchors must be an object, such as {"surgery": "2024-03-22"}')
    return cells_of(number, found, fields)._replace(anchors=anchors)


def cells_of(number: int, values: Sequence[object], fields: Fields) -> Cells:
    text, date, id_ = values
    if not isinstance(text, str):
        shown = json.dumps(text, default=repr)[:30]
        raise ValueError(f"the field {fields.text!r} holds {shown}, not a text")
    written, name = ("" if value is None else str(value) for value in (date, id_))
    return Cells(number, text, written, name)


def csv_rows(
    lines: Iterator[str], fields: Fields, name: Path | str
) -> Iterator[Cells | FormatError]:
    opening = list(islice(lines, _HEADER_SEARCH))
    skipped, delimiter, header = _find_header(opening, fields, name)
    try:
        columns = locate(header, fields)
    except ValueError as error:
        raise FormatError(name, skipped, str(error)) from None
    is_spaced = f"{delimiter} " in opening[skipped - 1]
    for number, row in _split(chain(opening[skipped:], lines), skipped + 1, delimiter, is_spaced):
        if isinstance(row, str):
            yield FormatError(name, number, row)
        elif any(cell.strip() for cell in row[len(header) :]):
            cause = f"{len(row)} cells under {len(header)} headings"
            yield FormatError(name, number, f"{cause}; quote a text that holds {delimiter!r}")
        elif not any(cell.strip() for cell in row) or row == header:
            continue
        elif len(row) <= (columns[0] or 0):
            yield FormatError(name, number, f"the row ends before the column {fields.text!r}")
        else:
            text, date, id_ = ("" if i is None or i >= len(row) else row[i] for i in columns)
            yield Cells(number, text, date, id_.strip())


def _split(
    lines: Iterator[str], number: int, delimiter: str, is_spaced: bool
) -> Iterator[tuple[int, list[str] | str]]:
    """Each row's first line, and its cells or what is wrong with it."""
    csv.field_size_limit(max(csv.field_size_limit(), _MAX_CELL))
    lines, again = tee(lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=is_spaced, strict=True)
    while True:
        before, row = reader.line_num, None
        try:
            row = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            fault = f"bad quoting in the row up to line {number + reader.line_num - 1}: {error}"
        taken = list(islice(again, reader.line_num - before))
        has_swallowed = len(taken) > 1 and all("\t" in line for line in taken)
        # Spreadsheets quote the cells of a TSV, and databases do not.
        if delimiter == "\t" and (row is None or has_swallowed):
            for i, line in enumerate(taken, start=number + before):
                yield i, line.rstrip("\r\n").split("\t")
        else:
            yield number + before, fault if row is None else row


def _find_header(lines: list[str], fields: Fields, name: Path | str) -> tuple[int, str, list[str]]:
    """Of the lines that name the text field, the one with most cells. A title may name it too."""
    # With one column, only the suffix says that commas are text.
    delimiters = ("\t" if str(name).lower().endswith(".tsv") else "") + _DELIMITERS
    options = []
    for (number, line), delimiter in product(enumerate(lines, start=1), delimiters):
        cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
        if fields.text.strip().lower() in (cell.strip().lower() for cell in cells):
            options.append((number, delimiter, cells))
    if options:
        return max(options, key=lambda option: sum(bool(cell.strip()) for cell in option[2]))
    first = next((line.strip()[:80] for line in lines if line.strip()), None)
    found = "the file is empty" if first is None else f"the file starts {first!r}"
    cause = f"no header has a column {fields.text!r} (see --text-field); {found}"
    raise FormatError(name, None, cause)
