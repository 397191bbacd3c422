"""HTML's tree as blocks of plain text. Markdown, Word and mail come this way too."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from lxml import etree

from ...errors import FormatError
from ..limits import MAX_COLUMNS, MAX_ELEMENT_DEPTH
from .blocks import LINE, PARAGRAPH, Block, check_length, plain
from .tables import find_columns, is_date, stamped_blocks

_UNSEEN = {"head", "title", "script", "style", "noscript", "template", "svg", "iframe", "object"}
_UNSEEN |= {"canvas", "audio", "video", "select", "button", "textarea", "del", "rt", "xml"}
_BLOCKS = {"p", "div", "li", "ul", "ol", "dl", "dt", "dd", "pre", "blockquote", "hr", "address"}
_BLOCKS |= {"article", "section", "main", "header", "footer", "aside", "nav", "form", "center"}
_BLOCKS |= {"figure", "figcaption", "details", "summary", "fieldset", "legend", "caption"}
_BLOCKS |= {"h1", "h2", "h3", "h4", "h5", "h6", "table", "tr", "td", "th"}
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_SPANNING_COLUMNS = 10
_NOTE_MARK = re.compile(r"\s*(?:\[?\d{1,3}\]?|\[[\w ]{1,20}\]|[↑↩^¶#*†]\ufe0e?)\s*")


def parse_html(html: str, name: str) -> Any:
    """The root element. The parser fetches nothing."""
    # A browser shows what follows these tags, and libxml2 may not.
    html = re.sub(r"</(?:html|body)\s*>", "", html, flags=re.IGNORECASE)
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True
    )
    root = etree.fromstring(html.encode(errors="replace"), parser) if html.strip() else None
    root = etree.Element("html") if root is None else root
    depth = 0
    for event, _ in etree.iterwalk(root, events=("start", "end")):
        depth += 1 if event == "start" else -1
        if depth > MAX_ELEMENT_DEPTH:
            cause = f"its elements are nested over the limit of {MAX_ELEMENT_DEPTH:,} deep"
            raise FormatError(name, None, cause)
    return root


def blocks_of(root: Any, name: str, *, is_mail: bool = False) -> list[Block]:
    """What a browser would show.

    Blocks have no place, unless they are rows of a table of events, or an element has `data-line`
    or `data-place`. In a mail, a `div` is a line and not a paragraph, and quotes start with ">".
    """
    writer = _Writer(name, is_mail)
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        is_shown = not is_unseen(element)
        if event == "end":
            if is_shown:
                writer.end(element)
            writer.add(element.tail)
        elif is_shown:
            writer.start(element)
            writer.add(element.text)
        else:
            walk.skip_subtree()
    writer.end_line()
    return writer.blocks


def is_unseen(element: Any) -> bool:
    if element.tag in _UNSEEN or element.get("hidden") not in (None, "until-found"):
        return True
    # The mark of a footnote would become part of the word or the year before it.
    is_link = element.tag == "a" and element.get("href", "").startswith("#")
    if is_link and _NOTE_MARK.fullmatch(text := "".join(element.itertext())):
        return not text.strip().isdigit() or element.getparent().tag == "sup"
    return _HIDDEN.search(element.get("style", "")) is not None


@dataclass
class _Table:
    # Where the table's blocks go.
    outside: list[Block]
    number: int
    rows: list[list[list[Block]]] = field(default_factory=list)
    # For each column, a cell from above that spans rows, and the number of its last row.
    spanning: dict[int, tuple[list[Block], int]] = field(default_factory=dict)

    def new_cell(self, element: Any) -> list[Block]:
        if not self.rows:
            self.rows.append([])
        row = self.rows[-1]
        while (above := self.spanning.get(len(row))) and above[1] >= len(self.rows):
            # Only a date is repeated, since a sentence would give its event again.
            is_repeated = len(above[0]) == 1 and is_date(above[0][0].text)
            row.append(above[0] if is_repeated else [])
        cell: list[Block] = []
        if len(row) < _SPANNING_COLUMNS:
            self.spanning[len(row)] = cell, len(self.rows) + _span(element, "rowspan") - 1
        row += [
            cell,
            *([] for _ in range(min(_span(element, "colspan"), MAX_COLUMNS - len(row)) - 1)),
        ]
        return cell

    def blocks(self, name: str) -> Iterator[Block]:
        texts = [[" ".join(x.text for x in cell) for cell in row] for row in self.rows]
        is_plain = all(len(cell) < 20 for row in self.rows for cell in row)
        if is_plain and max(map(len, texts), default=0) <= MAX_COLUMNS:
            columns = find_columns(texts)
            if columns:
                yield from stamped_blocks(zip(self._places(), texts, strict=True), columns, name)
                return
        joint = PARAGRAPH
        for row in self.rows:
            cells = [cell for cell in row if cell]
            # A form or a memo's header: "Date:" in one cell, and its value in the next.
            if [*map(len, cells)] == [1, 1] and len((label := cells[0][0]).text) < 25:
                text = f"{label.text.rstrip(':')}: {cells[1][0].text}"
                yield Block(text, label.place, joint)
                joint = LINE
            else:
                yield from (block for cell in cells for block in cell)
                joint = PARAGRAPH

    def _places(self) -> Iterator[str]:
        for number, row in enumerate(self.rows, start=1):
            own = next((block.place for cell in row for block in cell), "")
            yield own if own.startswith("line") else f"table {self.number}, row {number}"


def _span(element: Any, name: str) -> int:
    value = element.get(name, "").strip()
    return max(int(value), 1) if value.isdecimal() and len(value) < 6 else 1


class _Writer:
    """Collects text into lines, and lines into the document or the open cell of a table."""

    def __init__(self, name: str, is_mail: bool) -> None:
        self.blocks: list[Block] = []
        self._name, self._is_mail = name, is_mail
        self._pieces: list[str] = []
        self._joint = PARAGRAPH
        self._tables: list[_Table] = []
        self._table_count = self._quotes = self._pres = self._length = self._line = 0
        self._place = ""

    def start(self, element: Any) -> None:
        tag = element.tag
        if tag == "br":
            self._break()
        elif tag in _BLOCKS:
            self._edge(tag)
        if (line := element.get("data-line", "")).isdecimal():
            self._line = int(line[:9])
        self._place = element.get("data-place", self._place)
        self._quotes += tag == "blockquote" and self._is_mail
        self._pres += tag == "pre"
        if tag == "table":
            self._table_count += 1
            self._tables.append(_Table(self.blocks, self._table_count))
        elif tag == "tr" and self._tables:
            self._tables[-1].rows.append([])
        elif tag in ("td", "th") and self._tables:
            self.blocks = self._tables[-1].new_cell(element)

    def end(self, element: Any) -> None:
        tag = element.tag
        if tag in _BLOCKS:
            self._edge(tag)
        self._quotes -= tag == "blockquote" and self._is_mail
        self._pres -= tag == "pre"
        if tag == "table":
            table = self._tables.pop()
            self.blocks = table.outside
            self.blocks.extend(table.blocks(self._name))
        elif tag in ("td", "th") and self._tables:
            self.blocks = self._tables[-1].outside

    def add(self, text: str | None) -> None:
        first, *others = (text or "").split("\n") if self._pres else [text or ""]
        self._pieces.append(first)
        for line in others:
            self._break()
            self._pieces.append(line)

    def end_line(self) -> bool:
        """Whether it held any text."""
        text = " ".join(plain("".join(self._pieces)).split())
        self._pieces = []
        if text:
            text = f"{'>' * self._quotes} {text}".lstrip()
            place = f"line {self._line}" if self._line else self._place
            self.blocks.append(Block(text, place, self._joint))
            self._joint = LINE
            self._length += len(text)
            check_length(self._length, self._name)
        return bool(text)

    def _break(self) -> None:
        if not self.end_line():
            self._joint = PARAGRAPH
        self._line += bool(self._line)

    def _edge(self, tag: str) -> None:
        self.end_line()
        if not (self._is_mail and tag == "div"):
            self._joint = PARAGRAPH
