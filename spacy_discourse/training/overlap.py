"""Tells whether one corpus reuses another's texts."""

import re
from collections.abc import Iterable

# So many words in a row are not shared by chance.
_RUN = 15


class OverlapIndex:
    """Goes by runs of words, since a corpus that reuses a text may correct or tokenise it."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._runs = set().union(*map(_runs, texts))

    def __contains__(self, text: str) -> bool:
        return bool(self._runs) and not self._runs.isdisjoint(_runs(text))


def _runs(text: str) -> set[int]:
    words = re.findall(r"\w+", text.lower())
    return {hash(tuple(words[i : i + _RUN])) for i in range(len(words) - _RUN + 1)}
