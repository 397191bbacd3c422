"""CoNLL-2012, with the bridging columns that BASHI's author adds to it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path

from ..annotations.record import BridgeRecord, MentionRecord, Record
from ..errors import FormatError
from ..files import located, numbered_lines

# "(12", "12)", "(old$3)", or "(bridging$7$4-20-26" with its antecedent's sentence and words.
_BRACKET = re.compile(r"(\()?(?:([\w-]+)\$)?(\d+)(?:\$(\d+)-(\d+)-(\d+))?(\))?")
_PARSE = re.compile(r"\(([^(*]+)|\)")
_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}", "/.": ".", "/?": "?"}
_STATUSES = ("old", "new", "mediated")

_Row = tuple[int, list[str]]


def read_conll2012(path: Path | str) -> list[Record]:
    """A record for each part of a document. Its text is the words, with spaces between."""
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
    if all(cells[3].isdecimal() for _, cells in rows):
        rows = [(number, cells[:2] + cells[3:]) for number, cells in rows]
    text, places = joined([cells[3] for _, cells in rows])
    firsts = [i for i, (_, cells) in enumerate(rows) if cells[2] == "0"]
    sentences = [range(a, b) for a, b in zip(firsts, [*firsts[1:], len(rows)], strict=False)]
    mentions: dict[str, MentionRecord] = {}
    bridges = []

    def mention(first: int, last: int) -> MentionRecord:
        key = f"m{first}-{last}"
        new = MentionRecord(id=key, start=places[first][0], end=places[last][1])
        return mentions.setdefault(key, new)

    for first, last, bracket in _brackets(path, rows):
        own, label = mention(first, last), bracket[2]
        if label is None:
            own.entity = bracket[3]
        elif label in _STATUSES:
            own.status = label
        elif bracket[4] and "bridging" in label:
            sentence, *ends = map(int, bracket.group(4, 5, 6))
            if sentence >= len(sentences) or not ends[0] <= ends[1] < len(sentences[sentence]):
                raise FormatError(path, rows[first][0], f"{bracket[0]} points outside the text")
            antecedent = mention(*(sentences[sentence][i] for i in ends))
            bridges.append(BridgeRecord(anaphor=own.id, antecedent=antecedent.id))
    # Coreference leaves out what is mentioned once, and information status does not.
    if not any(x.status for x in mentions.values()):
        for first, last in _noun_phrases(path, rows):
            mention(first, last)
    has_bridging = any("bridging$" in cell for _, cells in rows for cell in cells[11:])
    if has_bridging and not bridges:
        raise FormatError(path, rows[0][0], "no anaphor points back, as (bridging$7$4-20-26 does")
    ordered = sorted(mentions.values(), key=lambda x: x.offsets)
    with located(path, None):
        return Record(id=name, text=text, mentions=ordered, bridges=bridges or None)


def _brackets(path: Path | str, rows: list[_Row]) -> Iterator[tuple[int, int, re.Match[str]]]:
    unclosed: dict[tuple[str, ...], list[tuple[int, re.Match[str]]]] = defaultdict(list)
    for i, (number, cells) in enumerate(rows):
        for part in (x for cell in cells[11:] for x in cell.split("|")):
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
