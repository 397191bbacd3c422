"""What every writer is given, and how a text's one file is kept in a folder."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from spacy.tokens import Doc

from ...timeline.timeline import Timeline


@dataclass(frozen=True)
class WriteOptions:
    """The user's options for the output.

    Args:
        include: The statuses of events, besides "actual", that go on the timeline.
        titled: Whether there may be several texts, so that each needs its name above it.
    """

    include: Sequence[str] = ()
    titled: bool = False

    def timeline(self, doc: Doc) -> Timeline:
        """The rows of `doc` that the user asked for."""
        return Timeline(doc).including("actual", *self.include)


def save_file(path: Path, files: Sequence[bytes]) -> None:
    (content,) = files
    path.write_bytes(content)


def load_file(path: Path) -> list[bytes]:
    return [path.read_bytes()]
