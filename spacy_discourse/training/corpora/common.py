"""A reader and splits that suit any corpus."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from spacy.util import registry

from ...annotations.record import Record
from ...errors import DiscourseError
from ...formats.corpora import read_corpus
from ...formats.registry import CORPUS_READERS
from ..declarations import Document, Layer, Reader, Split, Splitter


@registry.misc("spacy-discourse.FormatReader.v1")
def build_format_reader_v1(format: str) -> Reader:
    """Read files as the `convert` command does.

    Args:
        format: A corpus format's name, such as "timeml" or "brat".
    """
    if format not in CORPUS_READERS:
        raise DiscourseError(
            f"A corpus's reader names the format {format!r}. There are {', '.join(CORPUS_READERS)}."
        )
    return lambda path: read_corpus(path, format)


@registry.misc("spacy-discourse.SplitByPath.v1")
def build_split_by_path_v1(dev: Sequence[str] = (), test: Sequence[str] = ()) -> Splitter:
    """Split documents by the file that they are in. The rest are for training.

    Args:
        dev: Glob patterns of the dev files, matched from the right: "dev/*" or "dev.txt".
        test: The same for the test files.
    """

    def split(documents: Sequence[Document], assets: Path) -> Iterator[Split]:
        for path, _ in documents:
            is_dev, is_test = (any(map(path.match, patterns)) for patterns in (dev, test))
            yield "test" if is_test else "dev" if is_dev else "train"

    return split


@registry.misc("spacy-discourse.SplitById.v1")
def build_split_by_id_v1(dev: Sequence[str] = (), test: Sequence[str] = ()) -> Splitter:
    """Split documents by their ids. The rest are for training.

    Args:
        dev: The ids of the dev documents.
        test: The ids of the test documents.
    """

    def split(documents: Sequence[Document], assets: Path) -> Iterator[Split]:
        for _, record in documents:
            yield "test" if record.id in test else "dev" if record.id in dev else "train"

    return split


def layer_from_files(add: Callable[[Sequence[Record], Path], None], files: Sequence[str]) -> Layer:
    """A layer that calls `add` with the records and each of these files among the assets."""

    def add_layer(records: Sequence[Record], assets: Path) -> None:
        for file in files:
            add(records, assets / file)

    return add_layer
