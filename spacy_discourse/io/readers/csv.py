"""A text in each row of a table, whatever its delimiter."""

import csv
from collections.abc import Iterator
from itertools import chain, islice, product, tee

from ...errors import FormatError
from .common import Document, Fields, Source, locate

_DELIMITERS = ",;\t|"
_HEADER_SEARCH = 20
_MAX_CELL = 2**24


def read(source: Source) -> Iterator[Document | FormatError]:
    """A text, or what is wrong with it, for each row of `source` under its header."""
    lines, fields, name = source.lines(), source.fields, source.name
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
            yield Document(text, number, date, id_.strip())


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


def _find_header(lines: list[str], fields: Fields, name: str) -> tuple[int, str, list[str]]:
    """Of the lines that name the text field, the one with most cells. A title may name it too."""
    # With one column, only the suffix says that commas are text.
    delimiters = ("\t" if name.lower().endswith(".tsv") else "") + _DELIMITERS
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
