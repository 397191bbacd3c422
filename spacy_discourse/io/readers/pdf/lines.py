"""A page's lines of text, with where they stand. Sizes are in points, from the top left."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from statistics import median
from typing import Any, NamedTuple

from pypdfium2 import raw

from ..blocks import plain
from ..tables import is_date

# pdfium puts one of these for a hyphen that ends a line.
_WORD = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?")
_END_HYPHEN = str.maketrans("\x02\ufffe", "--")
_LEAST_LINE_NUMBERS = 10


class Line(NamedTuple):
    """A line, or as much of one as is in one cell of a table. A word has the same fields."""

    text: str
    left: float
    right: float
    top: float
    bottom: float
    is_bold: bool = False

    @property
    def size(self) -> float:
        return self.bottom - self.top

    def is_beside(self, other: "Line") -> bool:
        overlap = min(self.bottom, other.bottom) - max(self.top, other.top)
        return overlap > 0.4 * min(self.size, other.size)


class Page(NamedTuple):
    number: int
    height: float
    # In the order in which the file draws them, which is as a rule the order of reading.
    lines: list[Line]


class _Word(NamedTuple):
    box: Line
    # Of its first character.
    position: int


def read_page(page: Any, number: int) -> Page:
    with closing(page.get_textpage()) as text_page:
        words, turn = _words(text_page, page.get_bbox())
        if page.get_rotation() == (upright := -90 * turn % 360):
            return Page(number, page.get_height(), _lines(text_page.raw, words))
    # pdfium orders the lines of a page rightly only if they are upright.
    page.set_rotation(upright)
    with closing(page.get_textpage()) as text_page:
        words, _ = _words(text_page, page.get_bbox())
        return Page(number, page.get_height(), _lines(text_page.raw, words))


def _words(text_page: Any, frame: tuple[float, ...]) -> tuple[list[_Word], int]:
    """Those that run in the page's main direction, and that direction in quarter turns."""
    handle, count = text_page.raw, text_page.count_chars()
    text = text_page.get_text_range()
    if len(text) != count:
        text = "".join(chr(min(raw.FPDFText_GetUnicode(handle, i), 0x10FFFF)) for i in range(count))
    matches = list(_WORD.finditer(text))
    angles = [round(math.degrees(raw.FPDFText_GetCharAngle(handle, x.start()))) for x in matches]
    turns = [_quarter_turns(angle) for angle in angles]
    turn = next((x for x, _ in Counter(turns).most_common() if x is not None), 0)
    # What runs in another direction is a watermark, or a stamp in the margin.
    words = [
        _Word(_box(handle, match, frame, turn), match.start())
        for match, own in zip(matches, turns, strict=True)
        if own == turn
    ]
    return words, turn


def _lines(handle: Any, words: list[_Word]) -> list[Line]:
    rows = _without_line_numbers(_rows(words))
    cut = [list(_cells(row)) for row in rows]
    edges = {round(cell[0].box.left) for cells in cut for cell in cells[1:]}
    cells = [part for row in cut for cell in row for part in _cut_after_date(cell, edges)]
    return [_joined(handle, cell) for cell in cells]


def _quarter_turns(degrees: int) -> int | None:
    """Clockwise. A slant that imitates italics counts as upright."""
    turns = round(degrees / 90)
    return turns % 4 if abs(degrees - 90 * turns) <= 22 else None


def _box(handle: Any, word: re.Match[str], frame: tuple[float, ...], turn: int) -> Line:
    first, last = raw.FS_RECTF(), raw.FS_RECTF()
    raw.FPDFText_GetLooseCharBox(handle, word.start(), first)
    raw.FPDFText_GetLooseCharBox(handle, word.end() - 1, last)
    x0, x1 = min(first.left, last.left), max(first.right, last.right)
    y0, y1 = (
        (min(first.bottom, last.bottom), max(first.top, last.top))
        if turn % 2
        else (first.bottom, first.top)
    )
    left, bottom, right, top = frame
    upright = (
        (x0 - left, x1 - left, top - y1, top - y0),
        (top - y1, top - y0, right - x1, right - x0),
        (right - x1, right - x0, y0 - bottom, y1 - bottom),
        (y0 - bottom, y1 - bottom, x0 - left, x1 - left),
    )
    return Line(word[0], *upright[turn])


def _rows(words: list[_Word]) -> list[list[_Word]]:
    rows: list[list[_Word]] = []
    for word in words:
        box, before = word.box, rows[-1][-1].box if rows else None
        # Some scripts run leftwards, but not by a whole column.
        if before and box.is_beside(before) and box.left > before.left - 20 * box.size:
            rows[-1].append(word)
        else:
            rows.append([word])
    return rows


def _without_line_numbers(rows: list[list[_Word]]) -> list[list[_Word]]:
    """Pleadings and transcripts number every line in the left margin."""
    numbers = {
        i: row[0].box for i, row in enumerate(rows) if re.fullmatch(r"\d\d?", row[0].box.text)
    }
    if len(numbers) < _LEAST_LINE_NUMBERS:
        return rows
    edge = median(box.right for box in numbers.values())
    numbers = {i: box for i, box in numbers.items() if abs(box.right - edge) < box.size}
    values = [int(box.text) for box in sorted(numbers.values(), key=lambda box: box.top)]
    # A diary's lines may start with the days of a month, and have only a space after them.
    is_apart = all(
        len(rows[i]) == 1 or rows[i][1].box.left > edge + 0.5 * x.size for i, x in numbers.items()
    )
    if not is_apart or values != list(range(1, max(len(values), _LEAST_LINE_NUMBERS) + 1)):
        return rows
    return [kept for i, row in enumerate(rows) if (kept := row[i in numbers :])]


def _cells(row: list[_Word]) -> Iterator[list[_Word]]:
    """Cut at wide gaps. Those of a justified line are all alike."""
    gaps = [b.box.left - a.box.right for a, b in pairwise(row)]
    wide = max(0.55 * row[0].box.size, 2 * sorted(gaps)[len(gaps) // 4] if len(gaps) > 2 else 0)
    cuts = [i for i, gap in enumerate(gaps, start=1) if gap > wide]
    return (row[start:end] for start, end in pairwise([0, *cuts, len(row)]))


def _cut_after_date(cell: list[_Word], edges: set[int]) -> list[list[_Word]]:
    """A date that fills its cell leaves no wide gap, but other rows show where the column ends."""
    for i, word in enumerate(cell[1:7] if edges else (), start=1):
        if round(word.box.left) in edges and is_date(" ".join(x.box.text for x in cell[:i])):
            return [cell[:i], cell[i:]]
    return [cell]


def _joined(handle: Any, words: list[_Word]) -> Line:
    boxes = [word.box for word in words]
    text = " ".join(box.text for box in boxes).translate(_END_HYPHEN)
    # Characters outside the first plane come as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = plain(text[:-1] + "-" if text.endswith("\xad") else text)
    usual = sorted(boxes, key=lambda box: box.size)[len(boxes) // 2]
    is_bold = all(_is_bold(handle, word.position) for word in (words[0], words[-1]))
    left, right = min(box.left for box in boxes), max(box.right for box in boxes)
    return Line(text, left, right, usual.top, usual.bottom, is_bold)


def _is_bold(handle: Any, position: int) -> bool:
    font = ctypes.create_string_buffer(128)
    raw.FPDFText_GetFontInfo(handle, position, font, len(font), None)
    return b"bold" in font.value.lower()
