"""Figures as Markdown."""

from collections.abc import Iterable, Sequence


def percent(value: float | None) -> str:
    return "" if value is None else f"{100 * value:.1f}"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A short row is filled with empty cells."""
    rule = ["---"] + ["--:"] * (len(header) - 1)
    filled = ([*row, *[""] * (len(header) - len(row))] for row in [header, rule, *rows])
    return "\n".join(f"| {' | '.join(row)} |" for row in filled)
