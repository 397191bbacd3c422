"""A processed Doc as plain text for a terminal."""

from collections import Counter
from collections.abc import Sequence

from spacy.tokens import Doc, Span

from ..annotations import store
from ..annotations.citations import has_places, source_and_place
from ..annotations.types import Bridge
from ..timeline.offsets import time_in_words
from ..timeline.rows import ACTUAL, Row
from ..timeline.timeline import Timeline

_PHRASE_WIDTH = 44
_DOC_TIMES = {"BEFORE": "past", "AFTER": "future"}


def render_text(doc: Doc, timeline: Timeline) -> str:
    """The timeline comes last, where a terminal leaves it in view."""
    events, times = store.spans_of(doc, store.EVENTS), store.spans_of(doc, store.TIMEXES)
    names = {
        store.offsets(span): f"{prefix}{i} {_phrase(span)}"
        for prefix, spans in (("e", events), ("t", times))
        for i, span in enumerate(spans, start=1)
    }

    def name(span: Span) -> str:
        return names.get(store.offsets(span), _phrase(span))

    sections: dict[str, Sequence[Sequence[str]]] = {
        "Events": [(name(x), x.label_, _notes(x), _context(x)) for x in events],
        "Times": [(name(x), x.label_, time_in_words(x)) for x in times],
        "Temporal links": [
            (name(x.source), x.relation, name(x.target), f"{x.score:.2f}") for x in doc._.tlinks
        ],
        "Bridges": [_bridge(x) for x in doc._.bridges],
    }
    tables = [f"{title}\n{_table(rows)}" for title, rows in sections.items()]
    return "\n\n".join([*tables, render_timeline(timeline)])


def render_timeline(timeline: Timeline) -> str:
    has_dates = any(row.date or row.ended for row in timeline)
    is_cited = len(timeline) > 0 and has_places(timeline[0].event.doc)

    def place(row: Row) -> str:
        return f"  [{printable(source_and_place(row.event)[1])}]" if is_cited else ""

    rows = [
        (
            "~" if row.tie_break else "",
            row.when,
            row.basis if has_dates else "",
            printable(row.clause)
            + ("" if row.status == ACTUAL else f" ({row.status})")
            + place(row),
        )
        for row in timeline
    ]
    lines = ["Timeline", _table(rows)]
    if any(row.tie_break for row in timeline):
        lines.append("  ~ The text does not order this after the row above.")
    shown = {row.status for row in timeline}
    hidden = Counter(row.status for row in timeline.including() if row.status not in shown)
    lines += [f"  {n} {status} not shown; see --include." for status, n in sorted(hidden.items())]
    return "\n".join(lines)


def _bridge(bridge: Bridge) -> tuple[str, ...]:
    ends = _phrase(bridge.anaphor), "->", _phrase(bridge.antecedent)
    return *ends, bridge.kind or "", f"{bridge.score:.2f}", printable("; ".join(bridge.evidence))


def _notes(span: Span) -> str:
    event = span._.event
    when = event.doc_time and _DOC_TIMES.get(event.doc_time, "present")
    notes = [when, "negated" if event.negated else None if event.actual else "not actual"]
    notes.append(event.experiencer if event.experiencer != "patient" else None)
    return ", ".join(filter(None, notes))


def _context(span: Span) -> str:
    doc, sentence = span.doc, span.sent
    before = doc[max(span.start - 3, sentence.start) : span.start]
    after = doc[span.end : max(span.end, min(span.end + 3, sentence.end))]
    return printable(f"{before.text_with_ws}[{span.text}]{span[-1].whitespace_}{after.text}")


def _phrase(span: Span) -> str:
    text = printable(span.text)
    return text if len(text) <= _PHRASE_WIDTH else text[: _PHRASE_WIDTH - 3] + "..."


def printable(text: str) -> str:
    """On one line, and without control characters that a terminal would obey."""
    return "".join(char if char.isprintable() else "?" for char in " ".join(text.split()))


def _table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join(x.ljust(n) for x, n in zip(row, widths, strict=True) if n).rstrip()
        for row in rows
    ]
    return "\n".join(f"  {line}" for line in lines or ["none"])
