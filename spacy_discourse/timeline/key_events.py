"""The rows that a person would list."""

from collections.abc import Sequence

from ..annotations.salience import get_salience
from ..lang.speech import FILLERS, REPORTING
from .rows import Row


def key_rows(rows: Sequence[Row], n: int | None = None) -> list[Row]:
    """At most `n` of the rows, in the order given. By default, about a third."""
    scores = {
        i: max(get_salience(event) or 0 for event in row.mentions)
        for i, row in enumerate(rows)
        if row.event.root.lemma_.lower() not in FILLERS | REPORTING
    }
    ranked = sorted(scores, key=lambda i: -scores[i])
    return [rows[i] for i in sorted(ranked[: len(rows) // 3 + 1 if n is None else n])]
