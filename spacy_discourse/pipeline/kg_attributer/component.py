"""Gives words and multi-word entries their vectors from tables of knowledge graphs."""

from collections.abc import Callable, Iterable
from itertools import count, takewhile
from pathlib import Path
from typing import Any

import numpy
import srsly
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example

from ...annotations import store
from ...annotations.vectors import entries_around_head, set_vectors
from ...errors import DiscourseError
from ...files import read_bytes
from ...knowledge.senses import unit
from ...knowledge.table import VectorTable
from ..requirements import LEMMAS, PARTS_OF_SPEECH, require
from ..shared_folders import readable_folder, writable_folder
from .lookup import Match, look_up

SENSES = ("word", "average", "lesk")
# Of the bytes that hold several tables.
FORMAT_VERSION = 1
_ARCHIVE_START = b"PK"

Matches = dict[tuple[int, int], Match]


class KGAttributer(Pipe):
    def __init__(self, name: str, *, senses: str = "word") -> None:
        if senses not in SENSES:
            raise DiscourseError(f"{name}.senses is one of {', '.join(SENSES)}, not {senses!r}.")
        self.name = name
        self.senses = senses
        self._tables: list[VectorTable] = []

    def initialize(  # type: ignore[override]
        self,
        get_examples: Callable[[], Iterable[Example]] | None = None,
        *,
        nlp: Language | None = None,
        table: Path | list[Path] | None = None,
    ) -> None:
        """The vectors of several tables are concatenated, in the order given."""
        if table is not None:
            paths = [table] if isinstance(table, str | Path) else table
            self._tables = [VectorTable.from_bytes(read_bytes(path), path) for path in paths]
        self._need_tables()

    @property
    def graph_width(self) -> int:
        return sum(table.rows.shape[1] for table in self._need_tables())

    def _need_tables(self) -> list[VectorTable]:
        if not self._tables:
            raise DiscourseError(
                f"{self.name} has no vectors. Make a table with `python -m spacy_discourse embed`, "
                f"and set initialize.components.{self.name}.table to its path."
            )
        if self.senses != "word" and not any(table.senses for table in self._tables):
            raise DiscourseError(
                f"{self.name}.senses is {self.senses!r}, and none of its tables holds senses. "
                "Make one with `embed --senses`, or set senses to 'word'."
            )
        return self._tables

    def __call__(self, doc: Doc) -> Doc:
        tables = self._need_tables()
        require(doc, self.name, [LEMMAS, PARTS_OF_SPEECH])
        found = [
            {store.offsets(match.span): match for match in look_up(doc, table, self.senses)}
            for table in tables
        ]
        matches = found[0] if len(found) == 1 else self._joined(found)
        distinct: dict[bytes, int] = {}
        places = {
            at: distinct.setdefault(x.row.tobytes(), len(distinct)) for at, x in matches.items()
        }
        rows = numpy.frombuffer(b"".join(distinct), "int8").reshape(-1, self.graph_width)
        set_vectors(doc, places, rows, {at: x.sense for at, x in matches.items() if x.sense})
        return doc

    def _joined(self, found: list[Matches]) -> Matches:
        """A table that lacks "hot dog" gives its "dog". Each table's part is equally long."""
        spans = {at: match.span for matches in found for at, match in matches.items()}
        joined = {}
        for at, span in spans.items():
            entries = [at, *entries_around_head(span)] if len(span) > 1 else [at]
            parts = [next((own[x] for x in entries if x in own), None) for own in found]
            vectors = [
                numpy.zeros(table.rows.shape[1]) if part is None else unit(part.row)
                for part, table in zip(parts, self._tables, strict=True)
            ]
            row = numpy.rint(127 * numpy.concatenate(vectors)).astype("int8")
            joined[at] = Match(span, row, next((x.sense for x in parts if x and x.sense), None))
        return joined

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        tables = [table.to_bytes() for table in self._tables]
        if len(tables) <= 1:
            return b"".join(tables)
        return srsly.msgpack_dumps({"version": FORMAT_VERSION, "tables": tables})

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "KGAttributer":
        tables = [data] if data else []
        if data and not data.startswith(_ARCHIVE_START):
            tables = self._unpacked(data)
        self._tables = [VectorTable.from_bytes(table) for table in tables]
        return self

    def _unpacked(self, data: bytes) -> list[bytes]:
        try:
            stored: Any = srsly.msgpack_loads(data)
            if stored["version"] <= FORMAT_VERSION:
                return stored["tables"]
        except (ValueError, LookupError, TypeError):
            # The table's own reader says what is wrong.
            return [data]
        raise DiscourseError(
            f"{self.name}: format {stored['version']} needs a newer spacy-discourse"
        )

    def to_disk(self, path: Path | str, *, exclude: Iterable[str] = ()) -> None:
        writable_folder(path).mkdir(parents=True, exist_ok=True)
        for stale in _further_files(path):
            stale.unlink()
        for i, data in enumerate([table.to_bytes() for table in self._tables] or [b""]):
            _file(path, i).write_bytes(data)

    def from_disk(self, path: Path | str, *, exclude: Iterable[str] = ()) -> "KGAttributer":
        path = readable_folder(path)
        files = {file: read_bytes(file) for file in (_file(path, 0), *_further_files(path))}
        self._tables = [VectorTable.from_bytes(data, file) for file, data in files.items() if data]
        return self


def _file(folder: Path | str, i: int) -> Path:
    return Path(folder) / (f"table-{i + 1}.npz" if i else "table.npz")


def _further_files(folder: Path | str) -> list[Path]:
    return list(takewhile(Path.exists, (_file(folder, i) for i in count(1))))
