"""A processed Doc as one HTML page: the marked text, and the timeline beside it."""

import base64
import hashlib
import html
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import pairwise, permutations
from typing import Any, NamedTuple

import jinja2
from spacy.tokens import Doc, Span

from ..annotations import store
from ..annotations.citations import has_places, source_and_place
from ..timeline.offsets import time_in_words
from ..timeline.rows import ACTUAL, OTHER_STATUSES, Row
from ..timeline.timeline import Timeline


class Page(str):
    """HTML that a notebook shows in a frame, where its styles touch nothing else."""

    def _repr_html_(self) -> str:
        return (
            f'<iframe srcdoc="{html.escape(self)}" sandbox="allow-scripts" title="Timeline" '
            'style="width: 100%; height: 32rem; border: 1px solid #ccc"></iframe>'
        )


class _Mark(NamedTuple):
    span: Span
    kind: str
    # What lights up together when one of them is pointed at.
    key: str
    note: str


def render(doc: Doc, *, title: str = "Timeline") -> Page:
    """Draw a Doc as one HTML page: the marked text, with its timeline beside it.

    Args:
        doc: A processed Doc. Its text is escaped, so markup in it is shown and not run.
        title: The page's title.

    Returns:
        The HTML, as a string that a notebook shows inline. It loads no outside resources.
    """
    timeline = Timeline(doc).including()
    rows = list(timeline)
    bridges = doc._.bridges
    dates = _dates_of(doc, rows)
    marks = [
        _Mark(span, f"event {row.status}", f"r{i}", str(row))
        for i, row in enumerate(rows)
        for span in row.mentions
    ]
    for i, span in enumerate(store.spans_of(doc, store.TIMEXES)):
        marks.append(_Mark(span, "time", f"t{i}", time_in_words(span) or "no value"))
    for i, bridge in enumerate(bridges):
        marks.append(_Mark(bridge.anaphor, "anaphor", f"b{i}", f"→ {bridge.antecedent.text}"))
        marks.append(_Mark(bridge.antecedent, "antecedent", f"b{i}", ""))
    script = _source("page.js")
    page = _environment().get_template("page.html")
    return Page(
        page.render(
            title=title,
            dct=doc._.dct and doc._.dct.isoformat(),
            pieces=_pieces(doc.text, marks),
            rows=[
                _entry(timeline, rows, i, dates.get(row.event, [])) for i, row in enumerate(rows)
            ],
            others=sum(row.status != ACTUAL for row in rows),
            statuses=_either([x for x in OTHER_STATUSES if any(row.status == x for row in rows)]),
            bridges=bridges,
            style=_source("page.css"),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
    )


def _either(words: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


@cache
def _environment() -> jinja2.Environment:
    return jinja2.Environment(loader=jinja2.PackageLoader(__package__, "."), autoescape=True)


def _source(name: str) -> str:
    loader: Any = _environment().loader
    return loader.get_source(_environment(), name)[0]


def _dates_of(doc: Doc, rows: list[Row]) -> dict[Span, list[str]]:
    """The keys of the times that each event is linked into, or that its date rests on."""
    keys = {store.offsets(x): f"t{i}" for i, x in enumerate(store.spans_of(doc, store.TIMEXES))}
    firsts = {store.offsets(span): row.event for row in rows for span in row.mentions}
    dates = defaultdict(list)
    for link in doc._.tlinks:
        for event, time in permutations(map(store.offsets, (link.source, link.target))):
            if event in firsts and time in keys and link.relation not in ("BEFORE", "AFTER"):
                dates[firsts[event]].append(keys[time])
    for row in rows:
        evidence = [span for date in (row.date, row.ended) if date for span in date.evidence]
        dates[row.event] += [key for x in evidence if (key := keys.get(store.offsets(x)))]
    return dates


def _entry(timeline: Timeline, rows: list[Row], i: int, dates: list[str]) -> dict[str, Any]:
    """With the other events hidden, an actual row follows the last actual one."""
    row = rows[i]
    above = next((rows[j] for j in range(i - 1, -1, -1) if rows[j].status == ACTUAL), None)
    is_ordered = above is None or timeline._starts_in_order(above, row)
    place = source_and_place(row.event)[1] if has_places(row.event.doc) else ""
    return {"row": row, "keys": [f"r{i}", *dates], "is_loose": not is_ordered, "place": place}


def _pieces(text: str, marks: list[_Mark]) -> Iterator[tuple[str, list[_Mark]]]:
    """The text cut wherever a mark starts or ends, since marks may cross."""
    starting = defaultdict(list)
    for mark in marks:
        starting[mark.span.start_char].append(mark)
    cuts = {0, len(text), *(offset for mark in marks for offset in store.offsets(mark.span))}
    active: list[_Mark] = []
    for start, end in pairwise(sorted(cuts)):
        active = [mark for mark in active + starting[start] if mark.span.end_char > start]
        yield text[start:end], active
