"""The exceptions that the library raises on purpose."""

from collections.abc import Sequence
from pathlib import Path


class DiscourseError(ValueError):
    """Base class. The message says what went wrong and what to do."""


class FormatError(DiscourseError):
    """A file that cannot be read as its format."""

    def __init__(self, path: Path | str, line: int | None, cause: str) -> None:
        super().__init__(path, line, cause)
        self.path, self.line, self.cause = path, line, cause

    def __str__(self) -> str:
        place = self.path if self.line is None else f"{self.path}, line {self.line}"
        return f"{place}: {self.cause}"


class MissingComponentError(DiscourseError):
    """A component ran on a Doc that lacks one of its inputs."""


class PinError(DiscourseError):
    """Pins that cannot be read, or that no timeline satisfies. `pins` holds them."""

    def __init__(self, message: str, pins: Sequence[object] = ()) -> None:
        super().__init__(message)
        self.pins = list(pins)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        # Spans do not pickle, and an error may have to leave a worker process.
        return PinError, self.args


class BackboneError(DiscourseError, OSError):
    """The pretrained transformer is unavailable, or is not the one that was adapted."""
