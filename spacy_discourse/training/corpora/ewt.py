"""The English Web Treebank's own split."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from spacy.util import registry

from ...files import numbered_lines
from ..declarations import Document, Split, Splitter


@registry.misc("spacy-discourse.SplitByLists.v1")
def build_split_by_lists_v1(dev: str, test: str) -> Splitter:
    """Split documents by lists of their files' names. The rest are for training.

    Args:
        dev: A file with a dev file's name on each line. Relative to the assets.
        test: The same for the test files.
    """

    def split(documents: Sequence[Document], assets: Path) -> Iterator[Split]:
        in_dev, in_test = (
            {Path(line.strip()).name for _, line in numbered_lines(assets / x)} for x in (dev, test)
        )
        for path, _ in documents:
            yield "test" if path.name in in_test else "dev" if path.name in in_dev else "train"

    return split
