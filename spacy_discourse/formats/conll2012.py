"""CoNLL-2012, with the bridging columns of Rösiger's BridgingSystem, in its two layouts.

BASHI and ISNotes keep OntoNotes' columns, add theirs at the end, and count from 0. ARRAU counts
from 1, and its columns are: document, part, sentence, word number, word, tag, parse, coreference,
bridging, kind of bridge, markables, and then the markables' attributes.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from xml.sax.saxutils import unescape

from ..annotations.record import BridgeRecord, MentionRecord, Record
from ..errors import FormatError
from ..files import located, numbered_lines

# "(12", "12)", "(old$3)", or "(bridging$7$4-20-26" with its antecedent's sentence and words.
_BRACKET = re.compile(r"(\()?(?:([\w-]+)\$)?(\d+)(?:\$(\d+)-(\d+)-(\d+))?(\))?")
_PARSE = re.compile(r"\(([^(*]+)|\)")
_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}", "/.": ".", "/?": "?"}
_STATUSES = ("old", "new", "mediated")
_QUOTES = {"&apos;": "'", "&quot;": '"'}
# The columns that hold brackets, once the sentences' numbers are gone.
_ONTONOTES_COLUMNS, _ARRAU_COLUMNS = slice(11, None), slice(6, 10)
_ARRAU_KINDS = 8

_Row = tuple[int, list[str]]


def read_conll2012(path: Path | str) -> list[Record]:
    """Read CoNLL-2012 with bridging columns, as for BASHI, ISNotes or ARRAU.

    Args:
        path: The file. Its word numbers show which layout it has.

    Returns:
        A record for each part of a document. Its text is the words, with spaces between.

    Raises:
        FormatError: The file cannot be read as CoNLL-2012.
    """
    documents: list[tuple[str, list[_Row]]] = []
    for number, line in numbered_lines(path):
        if begin := re.match(r"#begin document \(?([^);]*)\)?(?:; part (\d+))?", line):
            part = f"-{begin[2]}" if int(begin[2] or 0) else ""
            documents.append((begin[1].strip().rpartition("/")[2] + part, []))
        elif line.strip() and not line.startswith("#"):
            if not documents or len(line.split()) < 12:
                raise FormatError(path, number, "expected #begin document, then 12 or more columns")
            documents[-1][1].append((number, line.split()))
    if not documents:
        raise FormatError(path, None, "the file has no #begin document line")
    return [_record(path, name, rows) for name, rows in documents]


def joined(words: Sequence[str]) -> tuple[str, list[tuple[int, int]]]:
    """A text, and each word's offsets in it."""
    words = [_ESCAPES.get(word, word) for word in words]
    starts = accumulate((len(word) + 1 for word in words), initial=0)
    return " ".join(words), [(x, x + len(word)) for x, word in zip(starts, words, strict=False)]


def _record(path: Path | str, name: str, rows: list[_Row]) -> Record:
    # Some files number the sentences too, in a column before the words' numbers.
    is_arrau = False
    if rows and all(cells[3].isdecimal() for _, cells in rows):
        rows = [(number, cells[:2] + cells[3:]) for number, cells in rows]
        is_arrau = rows[0][1][2] == "1"
    origin, columns = (1, _ARRAU_COLUMNS) if is_arrau else (0, _ONTONOTES_COLUMNS)
    text, places = joined([unescape(x[3], _QUOTES) if is_arrau else x[3] for _, x in rows])
    firsts = [i for i, (_, cells) in enumerate(rows) if cells[2] == str(origin)]
    sentences = [range(a, b) for a, b in zip(firsts, [*firsts[1:], len(rows)], strict=False)]
    mentions: dict[str, MentionRecord] = {}
    bridges = []

    def mention(first: int, last: int) -> MentionRecord:
        key = f"m{first}-{last}"
        new = MentionRecord(id=key, start=places[first][0], end=places[last][1])
        return mentions.setdefault(key, new)

    for first, last, bracket in _brackets(path, rows, columns):
        own, label = mention(first, last), bracket[2]
        if label is None:
            own.entity = bracket[3]
        elif label in _STATUSES:
            own.status = label
        elif bracket[4] and "bridging" in label:
            sentence, *ends = (int(x) - origin for x in bracket.group(4, 5, 6))
            words = sentences[sentence] if 0 <= sentence < len(sentences) else range(0)
            if not 0 <= ends[0] <= ends[1] < len(words):
                raise FormatError(path, rows[first][0], f"{bracket[0]} points outside the text")
            antecedent = mention(*(words[i] for i in ends))
            kinds = _kinds(rows[first][1][_ARRAU_KINDS], bracket[3]) if is_arrau else []
            bridges.append(BridgeRecord(anaphor=own.id, antecedent=antecedent.id, kinds=kinds))
    # Coreference leaves out what is mentioned once. Markables and information status do not.
    if not is_arrau and not any(x.status for x in mentions.values()):
        for first, last in _noun_phrases(path, rows):
            mention(first, last)
    has_bridging = any("bridging$" in cell for _, cells in rows for cell in cells[columns])
    if has_bridging and not bridges:
        raise FormatError(path, rows[0][0], "no anaphor points back, as (bridging$7$4-20-26 does")
    ordered = sorted(mentions.values(), key=lambda x: x.offsets)
    with located(path, None):
        return Record(id=name, text=text, mentions=ordered, bridges=bridges or None)


def _kinds(cell: str, bridge: str) -> list[str]:
    """From a cell such as "1$subset|2$poss", those of the bridge with this number."""
    pairs = (part.partition("$") for part in cell.split("|"))
    return [kind for number, _, kind in pairs if number == bridge and kind not in ("", "-")]


def _brackets(
    path: Path | str, rows: list[_Row], columns: slice
) -> Iterator[tuple[int, int, re.Match[str]]]:
    unclosed: dict[tuple[str, ...], list[tuple[int, re.Match[str]]]] = defaultdict(list)
    for i, (number, cells) in enumerate(rows):
        for part in (x for cell in cells[columns] for x in cell.split("|")):
            if bracket := _BRACKET.fullmatch(part):
                stack = unclosed[bracket.group(2, 3)]
                if bracket[1]:
                    stack.append((i, bracket))
                if bracket[7]:
                    if not stack:
                        raise FormatError(path, number, f"{part} closes nothing")
                    first, opening = stack.pop()
                    yield first, i, opening
    for first, opening in (x for stack in unclosed.values() for x in stack):
        raise FormatError(path, rows[first][0], f"{opening[0]} is never closed")


def _noun_phrases(path: Path | str, rows: list[_Row]) -> Iterator[tuple[int, int]]:
    stack = []
    for i, (number, cells) in enumerate(rows):
        for label in _PARSE.findall(cells[5]):
            if label:
                stack.append((label, i))
            elif not stack:
                raise FormatError(path, number, "the parse closes a bracket that is not open")
            elif (phrase := stack.pop())[0] == "NP":
                yield phrase[1], i
