"""The exceptions that the library raises on purpose."""

import warnings
from collections.abc import Sequence
from pathlib import Path


def escaped(message: object) -> str:
    """With "?" for each control character, which a terminal would obey. Line ends stay."""
    return "".join(x if x.isprintable() or x == "\n" else "?" for x in str(message))


def warn(message: str) -> None:
    """For a warning that quotes a file's name or content."""
    warnings.warn(escaped(message.replace("\n", " ")), stacklevel=3)


class DiscourseError(ValueError):
    """The base class of our errors, and a `ValueError`. Its message says what to do."""


class FormatError(DiscourseError):
    """A file cannot be read as its format. Each argument is also an attribute.

    Args:
        path: The file.
        line: The line, counted from 1, or None if no one line is at fault.
        cause: What is wrong there.
    """

    def __init__(self, path: Path | str, line: int | None, cause: str) -> None:
        super().__init__(path, line, cause)
        self.path, self.line, self.cause = path, line, cause

    def __str__(self) -> str:
        place = self.path if self.line is None else f"{self.path}, line {self.line}"
        return escaped(f"{place}: {self.cause}")


class UnreachableError(FormatError):
    """A file or a folder cannot be opened, so nothing is known of what it holds."""


class MissingComponentError(DiscourseError):
    """A component ran on a Doc that lacks one of its inputs."""


class PinError(DiscourseError):
    """Pins cannot be read, or no timeline satisfies them.

    Args:
        message: What is wrong.
        pins: The pins at fault. They are kept as the attribute `pins`, except through pickling.
    """

    def __init__(self, message: str, pins: Sequence[object] = ()) -> None:
        super().__init__(message)
        self.pins = list(pins)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        # Spans do not pickle, and an error may have to leave a worker process.
        return PinError, self.args


class BackboneError(DiscourseError, OSError):
    """The pretrained transformer is unavailable, or is not the one that was adapted."""
