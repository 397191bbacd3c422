"""Commands."""

from collections.abc import Callable

COMMANDS: list[Callable] = []
