"""A searchable body of everyday knowledge."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy
from tqdm import tqdm

from ..errors import BackboneError, DiscourseError, FormatError
from ..files import read_bytes
from ..models.encoder.hub import lasting_name
from ._embedder import DEFAULT_EMBEDDER, Embedder, load_embedder
from ._entries import Entries, sift
from ._faiss import faiss
from ._folders import read_settings, replacing
from ._vectors import cosines, empty_index, sample_size

FORMAT_VERSION = 1
SETTINGS, _SENTENCES, _VECTORS = FILES = "index.json", "sentences.txt", "vectors.faiss"
_AT_ONCE = 4096


@dataclass(frozen=True)
class Hit:
    """A line that a search found.

    Attributes:
        text: The line.
        score: Its cosine with the query, from -1 to 1.
    """

    text: str
    score: float

    def __str__(self) -> str:
        return self.text


class Index:
    """Sentences that can be searched by meaning. Make one with `Index.build` or `Index.load`.

    Args:
        entries: The sentences.
        vectors: The FAISS index, with a row for each sentence.
        embedder: The model that made the vectors.
    """

    def __init__(self, entries: Entries, vectors: Any, embedder: Embedder) -> None:
        self._entries, self._vectors, self._embed = entries, vectors, embedder

    @classmethod
    def build(
        cls,
        sentences: Iterable[str],
        *,
        embedder: str | Path = DEFAULT_EMBEDDER,
        compressed: bool = False,
        min_words: int = 3,
        progress: bool = False,
    ) -> "Index":
        """Embed sentences, leaving out duplicates and fragments.

        Args:
            sentences: One fact each. `read_sentences` gives those of a file.
            embedder: A sentence-transformers model: a name on the hub, or a folder.
            compressed: Whether to quantize the vectors, which saves memory and loses some hits.
            min_words: A sentence with fewer words, articles aside, is a fragment.
            progress: Whether to show progress bars, and how many sentences were dropped.

        Returns:
            The index, in memory.

        Raises:
            DiscourseError: If `sentences` holds something other than texts, or none is kept.
            BackboneError: If the embedder cannot be loaded.
        """
        if isinstance(sentences, str | Path):
            raise DiscourseError("Give a list of sentences. For a file, use read_sentences(path).")
        kept, duplicates, fragments = sift(
            tqdm(sentences, "Reading", unit=" lines", delay=2, disable=not progress), min_words
        )
        if not kept:
            raise DiscourseError(f"Nothing to index: no sentence has {min_words} words or more.")
        if progress:
            tqdm.write(f"Dropped {duplicates:,} duplicates and {fragments:,} fragments.")
        embed = load_embedder(lasting_name(embedder))
        vectors = _embed_all(kept, embed, compressed=compressed, progress=progress)
        return cls(Entries.of(kept), vectors, embed)

    @classmethod
    def load(cls, path: Path | str, *, embedder: str | Path | None = None) -> "Index":
        """Open a saved index.

        Args:
            path: The folder that `save` wrote.
            embedder: Where the model that built the index is, if it has moved.

        Returns:
            The index, in memory.

        Raises:
            FormatError: If a file is missing or damaged.
            BackboneError: If the embedder cannot be loaded, or did not build this index.
        """
        folder = Path(path)
        settings = read_settings(folder / SETTINGS, FORMAT_VERSION, embedder=str, fingerprint=str)
        entries = Entries(read_bytes(folder / _SENTENCES))
        vectors = _read_vectors(folder / _VECTORS)
        if len(entries) != vectors.ntotal:
            cause = f"{len(entries)} lines for {vectors.ntotal} vectors; build the index again"
            raise FormatError(folder / _SENTENCES, None, cause)
        embed = load_embedder(lasting_name(embedder or settings["embedder"]))
        if embed.fingerprint != settings["fingerprint"]:
            raise BackboneError(
                f"'{embed.source}' is not the embedder that built {folder}: its weights differ. "
                "Give the original model as `embedder`, or build the index again."
            )
        return cls(entries, vectors, embed)

    def save(self, path: Path | str) -> None:
        """Write the index to a folder. The embedder is named there, and not copied.

        Args:
            path: A new or empty folder, or one with an index to replace.

        Raises:
            DiscourseError: If the folder holds anything else.
        """
        settings = {
            "version": FORMAT_VERSION,
            "embedder": self._embed.source,
            "fingerprint": self._embed.fingerprint,
        }
        with replacing(Path(path), FILES) as folder:
            (folder / _SENTENCES).write_bytes(self._entries.data)
            with (folder / _VECTORS).open("wb") as file:
                faiss.write_index(self._vectors, faiss.PyCallbackIOWriter(file.write))  # type: ignore[attr-defined]
            (folder / SETTINGS).write_text(json.dumps(settings, indent=2), encoding="utf-8")

    def __len__(self) -> int:
        return len(self._entries)

    def search(self, query: str, k: int = 10) -> list[Hit]:
        """Find the lines that are nearest in meaning.

        Args:
            query: A word, a phrase or a sentence.
            k: The most lines to return.

        Returns:
            The lines with their scores, best first.

        Raises:
            DiscourseError: If the query is blank, or `k` is under 1.
        """
        if k < 1 or not query.strip():
            raise DiscourseError("A search needs a query with words in it, and a k of 1 or more.")
        scores, rows = self._vectors.search(self._embed([query]), min(k, len(self)))
        found = zip(rows[0], cosines(self._vectors, scores[0]), strict=True)
        return [Hit(self._entries[row], float(score)) for row, score in found if row >= 0]

    def _nearest(self, queries: numpy.ndarray, k: int) -> list[tuple[list[str], numpy.ndarray]]:
        """For each query, the nearest lines and their vectors."""
        _, found = self._vectors.search(queries, min(k, len(self)))
        return [
            ([self._entries[row] for row in rows], self._vectors.reconstruct_batch(rows))
            for rows in (rows[rows >= 0] for rows in found)
        ]


def _embed_all(
    sentences: Sequence[str], embed: Embedder, *, compressed: bool, progress: bool
) -> Any:
    """A compressed index never holds more whole vectors than the sample that it learns from."""
    vectors, waiting = None, []
    needed = sample_size(len(sentences)) if compressed else 1
    with tqdm(desc="Embedding", total=len(sentences), unit=" lines", disable=not progress) as bar:
        for start in range(0, len(sentences), _AT_ONCE):
            waiting.append(embed(sentences[start : start + _AT_ONCE]))
            bar.update(len(waiting[-1]))
            if start + _AT_ONCE >= needed:
                rows, waiting = numpy.concatenate(waiting), []
                if vectors is None:
                    vectors = empty_index(rows, len(sentences), compressed=compressed)
                vectors.add(rows)
    return vectors


def _read_vectors(path: Path) -> Any:
    # Through Python's file, since FAISS cannot open every name that a system allows.
    try:
        with path.open("rb") as file:
            return faiss.read_index(faiss.PyCallbackIOReader(file.read))  # type: ignore[attr-defined]
    except OSError as error:
        raise FormatError(path, None, error.strerror or str(error)) from None
    except (RuntimeError, MemoryError):
        raise FormatError(path, None, "the file is damaged; build the index again") from None
