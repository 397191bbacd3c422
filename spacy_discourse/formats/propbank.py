"""PropBank's `.gold_skel` files, which label a treebank's words and do not hold them."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from pathlib import Path

from ..annotations.record import ArgumentRecord, PredicateRecord, TokenRecord
from ..files import located, numbered_lines

# Each predicate of the sentence has a column after these.
_SENSE, _FIXED_COLUMNS = 7, 8
_PREDICATE = ("V", "C-V")


def read_propbank(path: Path | str, tokens: Sequence[TokenRecord]) -> list[PredicateRecord]:
    """Read a document's predicates, with the head word of each argument.

    Args:
        path: The file.
        tokens: The same document's words and trees. A sentence of another length is passed over.

    Raises:
        FormatError: The file's brackets or columns are wrong.
    """
    lines = ((number, line.split()) for number, line in numbered_lines(path))
    blocks = [list(rows) for is_word, rows in groupby(lines, lambda x: bool(x[1])) if is_word]
    sentences = _sentences(tokens)
    predicates: list[PredicateRecord] = []
    # The treebank has since split or joined a few words and sentences.
    theirs, ours = list(map(len, blocks)), list(map(len, sentences))
    for i, j, count in SequenceMatcher(None, theirs, ours, autojunk=False).get_matching_blocks():
        for block, sentence in zip(blocks[i : i + count], sentences[j : j + count], strict=True):
            with located(path, block[0][0]):
                predicates += _predicates([row for _, row in block], sentence, tokens)
    return predicates


def _sentences(tokens: Sequence[TokenRecord]) -> list[list[int]]:
    by_root = groupby(range(len(tokens)), lambda i: _way_up(i, tokens)[-1])
    return [list(words) for _, words in by_root]


def _way_up(word: int, tokens: Sequence[TokenRecord]) -> list[int]:
    way = [word]
    while tokens[way[-1]].head != way[-1]:
        way.append(tokens[way[-1]].head)
    return way


def _predicates(
    rows: list[list[str]], sentence: list[int], tokens: Sequence[TokenRecord]
) -> Iterator[PredicateRecord]:
    if any(len(row) != max(len(rows[0]), _FIXED_COLUMNS) for row in rows):
        raise ValueError(f"every word needs as many columns, and at least {_FIXED_COLUMNS}")
    words = [word for word, row in zip(sentence, rows, strict=True) if row[_SENSE] != "-"]
    if len(words) != len(rows[0]) - _FIXED_COLUMNS:
        raise ValueError("the sentence needs one column for each of its predicates")
    for column, word in enumerate(words, start=_FIXED_COLUMNS):
        heads = [
            (label, tokens[_head(sentence[first:end], tokens)])
            for label, first, end in _brackets([row[column] for row in rows])
            if label not in _PREDICATE
        ]
        arguments = [ArgumentRecord(start=x.start, end=x.end, label=label) for label, x in heads]
        yield PredicateRecord(start=tokens[word].start, end=tokens[word].end, arguments=arguments)


def _brackets(cells: list[str]) -> Iterator[tuple[str, int, int]]:
    opened = None
    for i, cell in enumerate(cells):
        if cell.startswith("("):
            opened = cell[1:].partition("*")[0], i
        if cell.endswith(")"):
            if opened is None:
                raise ValueError("an argument is closed that was not opened")
            yield *opened, i + 1
            opened = None
    if opened is not None:
        raise ValueError(f"{opened[0]} is never closed")


def _head(words: list[int], tokens: Sequence[TokenRecord]) -> int:
    """The highest in the tree. Of "him to leave", where two are as high, the predicate."""

    def rank(word: int) -> tuple[bool, int, bool]:
        dep = tokens[word].dep
        return dep == "punct", len(_way_up(word, tokens)), dep != "xcomp"

    return min(words, key=rank)
