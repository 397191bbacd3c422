"""Events that have no statement but another's, as "pay" has in "She promised to pay"."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from spacy.tokens import Span

from ..annotations.event_dates import Dating
from .rows import Row


def embedded_events(
    events: Mapping[int, Span], summaries: Mapping[int, str], datings: Mapping[int, Dating]
) -> Iterator[int]:
    """Of a sentence's events with one summary, all but the one that heads it."""
    statements: dict[tuple[int, str], list[int]] = defaultdict(list)
    for node, event in events.items():
        statements[statement_key(event, summaries[node])].append(node)
    for (_, summary), nodes in statements.items():
        if len(nodes) > 1:
            head, *others = sorted(nodes, key=lambda x: len([*events[x].root.ancestors]))
            yield from (x for x in others if not _adds_a_date(datings[x], datings[head], summary))


def statement_key(event: Span, summary: str) -> tuple[int, str]:
    """The same for the events of a Doc that share a statement."""
    root = event.root
    return [root, *root.ancestors][-1].i, summary


def _adds_a_date(own: Dating, head: Dating, summary: str) -> bool:
    """As the second verb does in "He paid on Monday and paid on Friday"."""
    shown = {date.value for date in head if date}
    return any(
        date.basis == "pinned" or not any(time.text in summary for time in date.evidence[:1])
        for date in own
        if date and date.basis != "inherited" and date.value not in shown
    )


def with_embedded(row: Row, inner: Sequence[Row]) -> Row:
    if not inner:
        return row
    events = tuple(x.event for x in inner)
    scores = (x.salience for x in (row, *inner) if x.salience is not None)
    return replace(
        row, mentions=row.mentions + events, embedded=events, salience=max(scores, default=None)
    )
