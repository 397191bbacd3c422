"""WordNet's database files in any folder, through NLTK."""

import warnings
from functools import cached_property
from pathlib import Path
from typing import Any

from ..errors import FormatError
from .lines import content_lines


def open_wordnet(folder: Path) -> Any:
    import nltk
    from nltk.corpus.reader.wordnet import Lemma, WordNetCorpusReader

    class Reader(WordNetCorpusReader):
        def map_wn(self, version: str = "wordnet") -> None:
            """NLTK would look for an installed WordNet here, to map other languages to."""

        @cached_property
        def counts(self) -> dict[str, int]:
            rows = (line.split() for _, line in content_lines(folder / "cntlist.rev"))
            return {row[0]: int(row[-1]) for row in rows}

        def lemma_count(self, lemma: Lemma) -> int:
            """NLTK would search the file anew for each lemma, which takes most of a minute."""
            return self.counts.get(lemma.key(), 0)

    # NLTK reads only from the folders on its path.
    nltk.data.path.append(str(folder.resolve()))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        try:
            return Reader(str(folder.resolve()), None)
        except OSError as error:
            raise FormatError(folder, None, f"not a WordNet database: {error}") from None
