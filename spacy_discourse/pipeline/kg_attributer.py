"""Looks words and multi-word entries up in a table of knowledge-graph vectors."""

from collections.abc import Callable, Iterable, Iterator, Set
from pathlib import Path

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span, Token
from spacy.training import Example

from ..annotations import store
from ..annotations.vectors import MAX_ENTRY_TOKENS, set_vectors
from ..errors import DiscourseError
from ..formats.text import read_bytes
from ..knowledge.graph import entry_key
from ..knowledge.table import VectorTable
from .requirements import LEMMAS, PARTS_OF_SPEECH, require

# WordNet lists "he" as helium and "in" as the inch.
_CONTENT_WORDS = {"NOUN", "PROPN", "VERB", "ADJ", "ADV"}
_FILE = "table.npz"


class KGAttributer(Pipe):
    def __init__(self, name: str) -> None:
        self.name = name
        self._table: VectorTable | None = None

    def initialize(  # type: ignore[override]
        self,
        get_examples: Callable[[], Iterable[Example]] | None = None,
        *,
        nlp: Language | None = None,
        table: Path | None = None,
    ) -> None:
        if table is not None:
            self._table = VectorTable.from_bytes(read_bytes(table), table)
        self._need_table()

    @property
    def graph_width(self) -> int:
        return self._need_table().rows.shape[1]

    def _need_table(self) -> VectorTable:
        if self._table is None:
            raise DiscourseError(
                f"{self.name} has no vectors. Make a table with `python -m spacy_discourse embed`, "
                f"and set initialize.components.{self.name}.table to its path."
            )
        return self._table

    def __call__(self, doc: Doc) -> Doc:
        table = self._need_table()
        require(doc, self.name, [LEMMAS, PARTS_OF_SPEECH])
        matches = {}
        for span, keys in _entries(doc, table.openings):
            row = next(
                (table.index[key] for key in map(entry_key, keys) if key in table.index), None
            )
            if row is not None:
                matches[store.offsets(span)] = row
        set_vectors(doc, matches, table.rows)
        return doc

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return b"" if self._table is None else self._table.to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "KGAttributer":
        self._table = VectorTable.from_bytes(data) if data else None
        return self

    def to_disk(self, path: Path | str, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        (Path(path) / _FILE).write_bytes(self.to_bytes())

    def from_disk(self, path: Path | str, *, exclude: Iterable[str] = ()) -> "KGAttributer":
        file = Path(path) / _FILE
        data = read_bytes(file)
        self._table = VectorTable.from_bytes(data, file) if data else None
        return self


def _entries(doc: Doc, openings: Set[str]) -> Iterator[tuple[Span, list[str]]]:
    """Each stretch that could be an entry, with its spellings from the most to the least likely."""
    tokens = list(doc)
    for i, first in enumerate(tokens):
        if first.pos_ in _CONTENT_WORDS:
            yield doc[i : i + 1], [*_phrasal_verbs(first), first.lemma_, first.text]
        if first.pos_ == "DET" or first.is_space or first.is_punct:
            continue
        inner = first.whitespace_
        for last in tokens[i + 1 : i + MAX_ENTRY_TOKENS]:
            starts = first.text + inner, first.lemma_ + inner
            if inner[-1:].isspace() and openings.isdisjoint(map(entry_key, starts)):
                break
            if not last.is_space and {first.pos_, last.pos_} & _CONTENT_WORDS:
                ends = [
                    (first.text, last.text),
                    (first.text, last.lemma_),
                    (first.lemma_, last.text),
                ]
                yield doc[i : last.i + 1], [start + inner + end for start, end in ends]
            inner += last.text_with_ws


def _phrasal_verbs(verb: Token) -> list[str]:
    return [f"{verb.lemma_} {child.text}" for child in verb.rights if child.dep_.endswith("prt")]
