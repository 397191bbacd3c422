"""Where the grammar of times meets a Doc, and how a domain adds its own ways to write a time."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence

from spacy.attrs import ORTH, SENT_START, SPACY
from spacy.tokens import Doc, Span

from ..annotations.types import Timex
from ..timex.resolve import Mention, Resolved
from ..timex.scan import fold
from ..timex.values import TICK

Resolve = Callable[[Sequence[Mention]], list[Resolved]]


class FoldedText:
    """A Doc's text as the grammar reads it, with a line break only between paragraphs and items."""

    def __init__(self, doc: Doc) -> None:
        self._words: list[int] = []
        self._starts: list[int] = []
        self._ends: list[int] = []
        rows = doc.to_array([ORTH, SPACY, SENT_START]).tolist()
        folded = {key: fold(doc.vocab.strings[key]) for key in {row[0] for row in rows}}
        parts, length, gap = [], 0, ""
        for i, (key, is_spaced, sent_start) in enumerate(rows):
            if not folded[key]:
                gap = "\n" if "\n" in doc.vocab.strings[key] else " "
                continue
            parts.append((" " if gap and sent_start != 1 else gap) + folded[key])
            length += len(parts[-1])
            self._words.append(i)
            self._starts.append(length - len(folded[key]))
            self._ends.append(length)
            gap = " " * is_spaced
        self.text = "".join(parts)

    def tokens(self, start: int, end: int) -> range:
        first, last = bisect_right(self._ends, start), bisect_left(self._starts, end) - 1
        return range(self._words[first], self._words[last] + 1)


class DomainTimes:
    """What a domain adds to the general grammar. This class adds nothing."""

    def find(self, doc: Doc, folded: FoldedText) -> tuple[list[Span], set[int]]:
        """The domain's own time expressions, and the tokens that only look like times."""
        return [], set()

    def normalize(
        self, spans: Sequence[Span], mentions: Sequence[Mention], resolve: Resolve
    ) -> list[Timex]:
        """A Timex for each span. `resolve` is the general grammar's arithmetic."""
        return [to_timex(result) for result in resolve(mentions)]


def to_timex(result: Resolved) -> Timex:
    value, period = result
    return Timex(value, period.start, period.end - TICK) if period else Timex(value)
