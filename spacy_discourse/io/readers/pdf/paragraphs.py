"""Joins the lines of pages into paragraphs, whole words, and the rows of tables."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from ..blocks import LINE, PARAGRAPH, Block
from ..tables import DATE_HEADING, in_one_order, is_date, stamped_line
from .lines import Line, Page

_SPACE = " "
_ENDS_SENTENCE = re.compile(r"""[.!?:]["'”’)\]]*\d{0,2}$""")
_OPEN_ENDING = re.compile(r"\b(?:an?|the|and|or|of|to|by|at|from|with|against|that)$")
_BULLET = re.compile(r"[•◦▪‣●○■\uf0a7\uf0b7]\s*")
# How the lines of a mail's header or of a log begin.
_ENTRY = re.compile(r"(?:From|To|Cc|Date|Sent|Subject|Re):|>|\[?\d{4}-\d\d-\d\d[ T]\d\d:\d\d", re.I)
_STAMP_OR_LABEL = re.compile(r"\[?\d|[A-Z][a-z]+ \d|[A-Z][\w -]{1,20}: ")
# Words that a hyphen follows wherever they stand.
_HYPHENATED = {"twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"}
_HYPHENATED |= {"self", "well", "half", "ill", "cross", "third", "long", "full", "high", "follow"}


class _Piece(NamedTuple):
    """A line on its page. `margin` is how far to the right its column's lines go."""

    line: Line
    page: int
    margin: float
    is_row: bool = False


def blocks_of(pages: Sequence[Page]) -> Iterator[Block]:
    """A block for each line, since a paragraph may go over a page."""
    lines = [line for page in pages for line in page.lines]
    size = median(line.size for line in lines for _ in line.text[::10] or " ")
    leading = _leading(pages)
    words = {x for line in lines for x in re.findall(r"\w+(?:-\w+)*", line.text.lower())}
    blocks: list[Block] = []
    pieces = list(_in_reading_order(pages, size))
    rows = iter(in_one_order([piece.line.text for piece in pieces if piece.is_row]))
    for before, piece in zip([None, *pieces], pieces, strict=False):
        joint = _joint(before, piece, leading) if before else PARAGRAPH
        text = next(rows) if piece.is_row else piece.line.text
        if joint == _SPACE and before and not piece.line.is_beside(before.line):
            ending, joint = _rejoined(blocks[-1].text, text, words)
            blocks[-1] = blocks[-1]._replace(text=ending)
        if bullet := _BULLET.match(text):
            text, joint = text[bullet.end() :], PARAGRAPH
        if blocks and not blocks[-1].text:
            joint = blocks.pop().joint
        blocks.append(Block(text, f"page {piece.page}", joint))
    return (block for block in blocks if block.text)


def _leading(pages: Sequence[Page]) -> float:
    """The usual step from a line to the next of its sentence, in heights of a line."""
    steps = [
        (b.top - a.top) / a.size
        for page in pages
        for a, b in pairwise(page.lines)
        if _runs_on(a, b) and a.size and 0.6 < (b.top - a.top) / a.size < 3
    ]
    return median(steps) if steps else 1.0


def _runs_on(a: Line, b: Line) -> bool:
    return b.text[:1].islower() or _OPEN_ENDING.search(a.text[-20:]) is not None


def _in_reading_order(pages: Sequence[Page], size: float) -> Iterator[_Piece]:
    """Footnotes wait for the end of the sentence that runs past them."""
    notes: list[_Piece] = []
    for page in pages:
        body = list(_pieces(page))
        end = len(body)
        while end and body[end - 1].line.size < 0.93 * size:
            end -= 1
        end = end if end and body[end - 1].line.top < body[-1].line.top else len(body)
        for i, piece in enumerate(body[:end], start=1):
            yield piece
            notes += body[end:] if i == end else []
            if notes and _ENDS_SENTENCE.search(piece.line.text):
                yield from notes
                notes = []
    yield from notes


def _pieces(page: Page) -> Iterator[_Piece]:
    lines = page.lines
    # How far right the lines go that start in each inch of the page.
    margins: dict[int, float] = defaultdict(float)
    for line in lines:
        margins[int(line.left // 72)] = max(margins[int(line.left // 72)], line.right)
    pieces: list[_Piece] = []
    i = 0
    while i < len(lines):
        if row := _row_at(lines, i):
            _drop_headings(pieces)
            pieces.append(_Piece(row[0], page.number, 0, is_row=True))
            i = row[1]
        else:
            inch = int(lines[i].left // 72)
            margin = max(margins[inch + step] for step in (-1, 0, 1))
            pieces.append(_Piece(lines[i], page.number, margin))
            i += 1
    return iter(pieces)


def _row_at(lines: Sequence[Line], start: int) -> tuple[Line, int] | None:
    """A date's cell with the cells to its right, as a stamped line, and the index after them."""
    first = lines[start]
    for end in range(start + 1, min(start + 4, len(lines))):
        date = lines[start:end]
        right, bottom = max(line.right for line in date), date[-1].bottom
        if lines[end].left > right and lines[end].top < bottom:
            break
        if not 0 < lines[end].top - date[-1].top < 1.5 * first.size:
            return None
    else:
        return None
    stamp = " ".join(line.text for line in date)
    # The last cell of one row is not the start of the next row's date.
    if not (is_date(stamp) or re.fullmatch(r"(?:1[5-9]|20)\d\d", stamp)):
        return None
    cells: list[str] = []
    while end < len(lines) and lines[end].left > right:
        line, above = lines[end], lines[end - 1]
        if cells and line.left < above.right and line.top - above.top > 1.6 * line.size:
            break
        if cells and line.left < above.right:
            cells[-1] += line.text if cells[-1].endswith("-") else f" {line.text}"
        else:
            cells.append(line.text)
        end += 1
    if len(cells) > 1 and is_date(cells[0]) and is_date(f"{stamp} {cells[0]}"):
        stamp = f"{stamp} {cells.pop(0)}"
    event = max(cells, key=len)
    others = [("", cell) for cell in cells if cell is not event]
    return first._replace(text=stamped_line(stamp, event, others)), end


def _drop_headings(pieces: list[_Piece]) -> None:
    """Those of the columns, right above a table's first row."""
    last = [x for x in pieces[-8:] if not x.is_row and x.line.is_beside(pieces[-1].line)]
    are_short = all(len(x.line.text) < 30 for x in last)
    if len(last) > 1 and are_short and DATE_HEADING.search(last[0].line.text):
        del pieces[-len(last) :]


def _joint(before: _Piece, piece: _Piece, leading: float) -> str:
    a, b = before.line, piece.line
    if before.is_row or piece.is_row:
        return LINE if before.is_row and piece.is_row else PARAGRAPH
    is_same_page = before.page == piece.page
    if is_same_page and b.is_beside(a) and b.left > a.left:
        return _SPACE
    has_ended = _ENDS_SENTENCE.search(a.text) is not None
    if _runs_on(a, b) and not has_ended and not _ENTRY.match(b.text):
        return _SPACE
    is_below = is_same_page and b.top > a.top
    is_spaced = is_below and b.top - a.top > (leading + 0.25) * a.size
    is_restyled = abs(a.size - b.size) > 0.1 * a.size or a.is_bold != b.is_bold
    if is_spaced or is_restyled:
        return PARAGRAPH
    # Whether the next word would have fitted. Its width is a guess, so leave some to spare.
    word = (len(b.text.partition(" ")[0]) + 1) * (b.right - b.left) / max(len(b.text), 1)
    is_short = before.margin - a.right > word + (1 if has_ended else 4) * a.size
    is_indented = is_below and b.left - a.left > a.size
    if (has_ended and is_indented and is_short) or (is_short and not is_below):
        return PARAGRAPH
    if _ENTRY.match(b.text) or ((has_ended or is_short) and _STAMP_OR_LABEL.match(b.text)):
        return LINE
    if is_short:
        # A heading, or an item whose bullet is a drawing, has no full stop to end it.
        return LINE if has_ended or a.text.endswith((",", ";")) else PARAGRAPH
    return _SPACE


def _rejoined(ending: str, start: str, words: set[str]) -> tuple[str, str]:
    """A line's end and the joint after it. The document's own words say if a hyphen belongs."""
    broken, rest = re.search(r"(\w+)-$", ending[-50:]), re.match(r"\w+", start)
    if not broken or not rest:
        return ending, _SPACE
    first, second = broken[1].lower(), rest[0].lower()
    is_compound = f"{first}-{second}" in words or first in _HYPHENATED
    is_word = (first + second).isalpha() and rest[0][0].isupper() == broken[1][-1].isupper()
    is_split = first + second in words or (is_word and not is_compound)
    return ending[:-1] if is_split else ending, ""
