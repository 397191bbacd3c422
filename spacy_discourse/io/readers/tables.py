"""A table of dates and events as stamped lines: "2024-03-04: The roof fell."."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from ...timex.scan import fold, scan
from .blocks import LINE, PARAGRAPH, Block, check_length
from .records import is_missing

# How many rows are looked at to choose the columns.
SAMPLE = 60

DATE_HEADING = re.compile(r"\b(?:dates?|time|timestamp|datetime|when|day|year|month)\b", re.I)
_EVENT_HEADING = re.compile(
    r"\b(?:events?|description|what|details?|action|activity|entry|summary|facts?|incident"
    r"|milestone|narrative|proceedings?|notes?)\b",
    re.I,
)
_ACTOR_HEADING = re.compile(r"who|by|actor|author|name|party|person|user|owner", re.I)
_SOURCE_HEADING = re.compile(r"\b(?:sources?|exhibits?|ref|references?|cite|citation|link)\b", re.I)
_NUMERIC_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{2,4}(?:[ T]\d\d?:\d\d[\d:.+Z-]*)?")
_CLOCK = re.compile(
    r"\d\d?[:.]\d\d(?::\d\d)? ?(?:[ap]\.?m\.?)?(?: ?[a-z]{1,4})?|\d\d? ?[ap]m", re.I
)
_DAY_AND_MONTH = re.compile(r"^(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)\b")
_YEAR = re.compile(r"1[5-9]\d\d|20\d\d")
_DURATION = re.compile(r"\b(?:second|minute|min|hour|day|week|month|year)s?\b", re.I)
_BETWEEN_DATES = re.compile(r"(?:\W|\b(?:to|and|at|on|or|about|c|ca|circa|approx|by|from)\b)*")
_WORD = re.compile(r"[^\W\d_]{2,}")

Cells = Sequence[str]


class Columns(NamedTuple):
    """Where a table has its dates, its times of day, and its events."""

    date: int
    clock: int | None
    event: int
    # The index of the first row with a date, and the headings above it.
    first: int
    header: Cells

    @property
    def are_named(self) -> bool:
        date, event = (_cell(self.header, i).replace("_", " ") for i in (self.date, self.event))
        return bool(DATE_HEADING.search(date) and _EVENT_HEADING.search(event))


def is_date(cell: str) -> bool:
    """Whether it is a date, a time of day or a range of them, and nothing else."""
    if len(cell) > 60 or not re.search(r"\d", cell) or _DURATION.search(cell):
        return False
    if _NUMERIC_DATE.fullmatch(cell) or re.fullmatch(r"\d\d?:\d\d(?::\d\d)?", cell):
        return True
    if re.fullmatch(r"[\d.,]+", cell):
        return False
    rest = text = fold(cell)
    for found in reversed(scan(text)):
        rest = f"{rest[: found.start]} {rest[found.end :]}"
    return rest != text and _BETWEEN_DATES.fullmatch(rest) is not None


def find_columns(rows: Sequence[Cells]) -> Columns | None:
    """None if it is no table of dates and events."""
    rows = rows[:SAMPLE]
    width = max(map(len, rows), default=0)
    dated = {i: first for i in range(width) if (first := _first_date(rows, i)) is not None}
    if not dated:
        return None
    first = min(dated.values())
    header = next((row for row in reversed(rows[:first]) if sum(map(bool, row)) > 1), ())
    # Rows above the first date whose own date is missing are data too.
    while header and any(is_missing(_cell(header, i)) for i in dated):
        first = rows.index(header)
        header = next((row for row in reversed(rows[:first]) if sum(map(bool, row)) > 1), ())
    body = rows[first:]
    clocks = [i for i in dated if _CLOCK.fullmatch(rows[dated[i]][i])]
    days = [i for i in dated if i not in clocks] or clocks
    date = next((i for i in days if DATE_HEADING.search(_cell(header, i))), days[0])
    words = {i: sum(len(_WORD.findall(_cell(row, i))) for row in body) for i in range(width)}
    prose = [i for i in words if i not in dated and words[i]]
    prose = [i for i in prose if not _SOURCE_HEADING.search(_cell(header, i))]
    named = [i for i in prose if _EVENT_HEADING.search(_cell(header, i))]
    if not prose:
        return None
    event = max(named or prose, key=words.__getitem__)
    # A statement of payments, or a list of birthdays, has dates beside bare names.
    if not named and words[event] < 2 * sum(bool(_cell(row, event)) for row in body):
        return None
    clock = next((i for i in clocks if i != date), None)
    return Columns(date, clock, event, first, header)


def _first_date(rows: Sequence[Cells], column: int) -> int | None:
    """Its index, if most of the column's cells from there on are dates."""
    cells = [(i, x) for i, row in enumerate(rows) if not is_missing(x := _cell(row, column))]
    has_heading = any(DATE_HEADING.search(cell) and len(cell) < 30 for _, cell in cells[:3])
    takes_years = has_heading or column == 0
    found = [i for i, cell in cells if is_date(cell) or (takes_years and _YEAR.fullmatch(cell))]
    if len(found) < (1 if has_heading else 2):
        return None
    below = sum(i >= found[0] for i, _ in cells)
    return found[0] if len(found) >= 0.6 * below and len(cells) - below <= 4 else None


def stamped_blocks(
    rows: Iterable[tuple[str, Cells]], columns: Columns, name: str
) -> Iterator[Block]:
    """From each row's place and cells. Titles above the headings are paragraphs."""
    table, length = [], 0
    for row in rows:
        check_length(length := length + 1 + sum(map(len, row[1])), name)
        table.append(row)
    for place, cells in table[: columns.first]:
        if any(cells) and cells != columns.header:
            yield Block(" ".join(filter(None, cells)), place)
    joint = PARAGRAPH
    body = table[columns.first :]
    days = in_one_order([_cell(cells, columns.date) for _, cells in body])
    for (place, cells), day in zip(body, days, strict=True):
        if not any(cells) or cells == columns.header:
            continue
        when = day, "" if columns.clock is None else _cell(cells, columns.clock)
        stamp = " ".join(cell for cell in when if not is_missing(cell))
        others = [
            (_cell(columns.header, i), cell)
            for i, cell in enumerate(cells)
            if i not in (columns.date, columns.clock, columns.event)
        ]
        if line := stamped_line(stamp, _cell(cells, columns.event), others):
            # A row with no date is set apart, so that it does not go on the line above.
            yield Block(line, place, joint if stamp else PARAGRAPH)
            joint = LINE if stamp else PARAGRAPH


def in_one_order(stamps: list[str]) -> list[str]:
    """A column with 25/03/2024 shows how to read its 04/03/2024. Then all are written in ISO."""
    found = [match for stamp in stamps if (match := _DAY_AND_MONTH.match(stamp))]
    is_day_first, is_month_first = (any(int(x[i]) > 12 for x in found) for i in (1, 2))
    # 24-03-04 may start with its year.
    if is_day_first == is_month_first or any("-" in x[0] and len(x[3]) == 2 for x in found):
        return stamps

    def in_iso(match: re.Match[str]) -> str:
        month, day = (match[2], match[1]) if is_day_first else (match[1], match[2])
        year = match[3] if len(match[3]) == 4 else datetime.strptime(match[3], "%y").year
        return f"{year}-{month:0>2}-{day:0>2}"

    return [_DAY_AND_MONTH.sub(in_iso, stamp) for stamp in stamps]


def stamped_line(stamp: str, event: str, others: Iterable[tuple[str, str]] = ()) -> str:
    """`others` are the row's other headings and cells.

    Only prose and who acted are kept of them, since "Status: Closed" would become an event.
    """
    sentences, actors = [event] if event else [], []
    for heading, cell in others:
        if is_missing(cell) or is_date(cell) or not _WORD.search(cell):
            continue
        if _ACTOR_HEADING.fullmatch(heading):
            actors.append(f"({cell})")
        elif _is_prose(heading, cell):
            sentences.append(cell)
    ended = [x if x.rstrip("\"'”’)").endswith(tuple(".!?")) else f"{x}." for x in sentences]
    return ": ".join(filter(None, [stamp, " ".join(ended + actors)]))


def _is_prose(heading: str, cell: str) -> bool:
    words = _WORD.findall(cell)
    is_phrase = len(words) > 1 and any(word.islower() for word in words)
    if not heading or _EVENT_HEADING.search(heading):
        return is_phrase
    return len(words) > 3 and not _SOURCE_HEADING.search(heading)


def _cell(cells: Cells, index: int) -> str:
    return cells[index] if index < len(cells) else ""
