"""The exceptions that the library raises on purpose."""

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


class BackboneError(DiscourseError, OSError):
    """The pretrained transformer is unavailable, or is not the one that was adapted."""
