"""How often one event precedes another, in TemProb's format (Ning et al. 2018).

A line holds two events, a relation and a count, with tabs between: `chop.01 taste.01 before 285`.
"""

import math
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import srsly
from spacy.tokens import Doc

from ..annotations import store
from ..errors import FormatError
from .lines import entry_key, parse_lines

FORMAT_VERSION = 1
RELATIONS = ("before", "after", "includes", "included", "equal", "undef")
_INVERSES = (1, 0, 3, 2, 4, 5)
_OF_LABEL = {
    "BEFORE": "before",
    "AFTER": "after",
    "INCLUDES": "includes",
    "IS_INCLUDED": "included",
    "SIMULTANEOUS": "equal",
    "EQUAL": "equal",
}
_FRAME = re.compile(r"(?<=[^\d.])\.\d\d$")
_HEADER = ["verb1", "verb2"]


class OrderPriors:
    """Counts of each relation between two lemmas. A pair and its reverse are pooled."""

    FEATURES = 3

    def __init__(self) -> None:
        # The lemmas of a key are in alphabetical order.
        self._counts: dict[tuple[str, str], list[int]] = {}

    def __len__(self) -> int:
        return len(self._counts)

    def add(self, lemma_a: str, lemma_b: str, relation: str, count: int = 1) -> None:
        """Count a relation, read as "lemma_a relation lemma_b".

        Args:
            lemma_a: The first event's lemma.
            lemma_b: The second event's lemma.
            relation: "before", "after", "includes", "included", "equal" or "undef".
            count: How many times it was seen.
        """
        a, b, column = entry_key(lemma_a), entry_key(lemma_b), RELATIONS.index(relation)
        if b < a:
            a, b, column = b, a, _INVERSES[column]
        if count:
            self._counts.setdefault((a, b), [0] * len(RELATIONS))[column] += count

    def add_links(self, doc: Doc) -> None:
        """Count the links between a Doc's events.

        Args:
            doc: A processed Doc.
        """
        events = {store.offsets(span) for span in store.spans_of(doc, store.EVENTS)}
        for link in doc._.tlinks:
            ends = link.source, link.target
            if all(store.offsets(end) in events for end in ends):
                a, b = (entry_key(end.root.lemma_ or end.root.text) for end in ends)
                # A line that starts with "#" would be read as a comment.
                if a[:1].isalnum() and b[:1].isalnum():
                    self.add(a, b, _OF_LABEL.get(link.relation, "undef"))

    def pairs(self) -> Iterator[tuple[str, str]]:
        """Each pair of lemmas that has a count, in alphabetical order."""
        return iter(sorted(self._counts))

    def probabilities(self, lemma_a: str, lemma_b: str) -> dict[str, float]:
        """Each relation's share of the pair's count; zeros for a pair that was never seen.

        Args:
            lemma_a: The first event's lemma.
            lemma_b: The second event's lemma.
        """
        counts = self._directed(lemma_a, lemma_b)
        total = sum(counts) or 1
        return {relation: n / total for relation, n in zip(RELATIONS, counts, strict=True)}

    def features(self, lemma_a: str, lemma_b: str) -> list[float]:
        """P(a before b), P(a after b) and log(1 + count); zeros for a pair that was never seen.

        Args:
            lemma_a: The first event's lemma.
            lemma_b: The second event's lemma.
        """
        counts = self._directed(lemma_a, lemma_b)
        total = sum(counts)
        return [counts[0] / (total or 1), counts[1] / (total or 1), math.log1p(total)]

    def _directed(self, lemma_a: str, lemma_b: str) -> list[float]:
        a, b = entry_key(lemma_a), entry_key(lemma_b)
        counts = self._counts.get((min(a, b), max(a, b)), [0] * len(RELATIONS))
        forward = (a < b) + (a == b) / 2
        return [forward * counts[i] + (1 - forward) * counts[j] for i, j in enumerate(_INVERSES)]

    def _rows(self) -> Iterator[tuple[str, str, str, int]]:
        for pair in self.pairs():
            for relation, count in zip(RELATIONS, self._counts[pair], strict=True):
                if count:
                    yield (*pair, relation, count)

    @classmethod
    def _from_rows(cls, rows: Iterable[tuple[str, str, str, int]]) -> "OrderPriors":
        priors = cls()
        for row in rows:
            priors.add(*row)
        return priors

    @classmethod
    def from_file(cls, path: Path | str) -> "OrderPriors":
        """Read counts in TemProb's format.

        The frames of a verb, such as sew.01 and sew.02, are pooled under its lemma.

        Args:
            path: The file, such as `order-graph` writes.

        Raises:
            FormatError: A line is malformed, or the file holds no counts.
        """
        priors = cls._from_rows(parse_lines(path, _parse))
        if not priors:
            raise FormatError(path, None, "the file holds no counts")
        return priors

    def to_file(self, path: Path | str) -> None:
        """Write the counts in TemProb's format.

        Args:
            path: The file, which is replaced if it exists.
        """
        with open(path, "w", encoding="utf-8") as file:
            file.writelines("\t".join(map(str, row)) + "\n" for row in self._rows())

    def to_bytes(self) -> bytes:
        """The counts as msgpack, to save with a model."""
        return srsly.msgpack_dumps({"version": FORMAT_VERSION, "rows": list(self._rows())})

    @classmethod
    def from_bytes(cls, data: bytes, name: Path | str = "order priors") -> "OrderPriors":
        """Read what `to_bytes` gave.

        Args:
            data: The bytes.
            name: What to call them in an error.

        Raises:
            FormatError: They are not order priors, or come from a newer release.
        """
        try:
            stored: dict = srsly.msgpack_loads(data)  # type: ignore[assignment]
            if stored["version"] <= FORMAT_VERSION:
                return cls._from_rows(stored["rows"])
        except (ValueError, LookupError, TypeError):
            raise FormatError(name, None, "these are not stored order priors") from None
        raise FormatError(name, None, f"format {stored['version']} needs a newer spacy-discourse")


def is_count_line(line: str) -> bool:
    cells = line.lower().split()
    return cells[:2] == _HEADER or len(cells) == 4 and cells[2] in RELATIONS and cells[3].isdigit()


def _parse(line: str) -> tuple[str, str, str, int] | None:
    cells = [cell.strip() for cell in line.lower().split("\t" if "\t" in line else None)]
    if cells[:2] == _HEADER:
        return None
    if len(cells) != 4 or not all(cells):
        raise ValueError("expected two events, a relation and a count, with tabs between")
    a, b, relation, count = cells
    if relation not in RELATIONS:
        raise ValueError(f"the relation {relation!r} is none of {', '.join(RELATIONS)}")
    if not count.isdecimal():
        raise ValueError(f"the count {count!r} is not a whole number")
    return _FRAME.sub("", a), _FRAME.sub("", b), relation, int(count)
