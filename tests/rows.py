"""Rows of every kind that an output must show, whatever a model makes of their texts."""

from dataclasses import replace

from spacy_discourse import Entity, EventDate, merge_timelines
from spacy_discourse.timeline.rows import Conflict
from spacy_discourse.timex.values import TICK, period_of
from tests.helpers import annotate

REPORT = (
    "Ana Reyes bought the mill on 3 May 2021. The roof collapsed on 12 March 2024. "
    "Bo Lind removed a beam on 11 March 2024. The mill closed on 13 March 2024."
)
MAIL = (
    "😀😀 Hello. A storm flooded the cellar on 14 March 2024. "
    "Cy Park called a plumber on 2 April 2024."
)


def dated(value, basis="stated"):
    period = period_of(value)
    return EventDate(value, period.start, period.end - TICK, basis=basis)


def case_rows(nlp):
    """Bought, removed (alleged), collapsed (a conflict), closed (lasts), flooded and called."""
    docs = {"report.txt": annotate(nlp, REPORT), "mail.txt": annotate(nlp, MAIL)}
    rows = {row.event.text: row for row in merge_timelines(docs).including()}
    collapsed, flooded = rows["collapsed"], rows["flooded"]
    sources = (*collapsed.sources, *flooded.sources)
    conflicts = tuple(Conflict(**vars(source.date), source=source) for source in sources)
    began, ended = dated("2024-03-13"), dated("2024-03-25")
    return [
        rows["bought"],
        replace(rows["removed"], status="alleged", claimed_by=Entity("Cy Park")),
        replace(collapsed, sources=sources, conflicts=conflicts),
        replace(rows["closed"], when="2024-03-13 to 2024-03-25", began=began, ended=ended),
        flooded,
        replace(rows["called"], date=dated("2024-04-02", "inherited")),
    ]
