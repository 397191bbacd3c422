"""EventTime's accuracy (Reimers, Dehghani and Gurevych 2018): labels must match exactly.

A label is one point for an event of a single day, and a beginning and an end for a longer one.
A point is a day, or "after A", "before B" or "after A before B", where A and B are days.
"""

from collections.abc import Sequence
from datetime import datetime

from spacy.tokens import Doc

from ..annotations.record import DCT, EventDateRecord, Record, WhenRecord
from ..timeline.rows import own_mentions
from ..timeline.timeline import Timeline
from .counts import Compared, Counts, Scores
from .dating import day_of_writing, last_moment, most_overlapping

# The first and the last possible day. None is open.
_Point = tuple[str | None, str | None]
_Label = tuple[_Point] | tuple[_Point, _Point]
_UNKNOWN: _Point = (None, None)


def score_eventtime(pairs: Sequence[Compared]) -> Scores:
    """`eventtime_r` is the share of gold events whose label is matched.

    Our label is written from `date`, `began` and `ended`. A date of more than a day is "after"
    its first day and "before" its last. An event that begins and ends on one day is a single-day
    event. What is missing comes from the event's relation to the day of writing, D:

    | Relation | No date | Only a beginning | Only an end |
    |---|---|---|---|
    | BEFORE | before D | ends before D | begins before the end |
    | AFTER | after D | ends after D | begins after D |
    | INCLUDES | begins before D, ends after D | ends after D | begins before D |
    | IS_INCLUDED, SIMULTANEOUS | D | ends after D | begins before the end |
    | none | no label, so not right | ends after D | begins before the end |

    What begins after D ends after its own beginning.
    """
    counts = Counts()
    for gold, predicted in pairs:
        today = (day_of_writing(gold) or WhenRecord()).value
        relations = _doc_times(predicted)
        for theirs in gold.event_dates or ():
            ours = most_overlapping(theirs, predicted.event_dates or ())
            label = ours and _predicted(ours, relations.get(ours.offsets), today)
            counts.add(predicted=1, gold=1, right=label == _label(theirs))
    return {"eventtime_r": counts.scores("eventtime")["eventtime_r"]}


def with_row_dates(record: Record, doc: Doc) -> Record:
    """A Doc's record, with each event dated as its row of the timeline is.

    A row's dates are cut to its bounds. Those bounds answer for an event that has neither a date
    nor a relation to the day of writing.
    """
    related, dates = _doc_times(record), []
    for row in Timeline(doc).including():
        date, began, ended = (
            _when(x.start, x.end, x.value) if x else None for x in (row.date, row.began, row.ended)
        )
        bounds = _when(row.earliest, row.latest) if row.earliest or row.latest else None
        for start, end in ((x.start_char, x.end_char) for x in own_mentions(row)):
            own = date if date or ended or (start, end) in related else bounds
            dates.append(EventDateRecord(start=start, end=end, date=own, began=began, ended=ended))
    # An event within another's statement has no row of its own, and keeps its date.
    in_rows = {x.offsets for x in dates}
    dates += [x for x in record.event_dates or () if x.offsets not in in_rows]
    return record.model_copy(update={"event_dates": dates})


def _when(first: datetime | None, last: datetime | None, value: str | None = None) -> WhenRecord:
    start, end = (x.isoformat(timespec="seconds") if x else None for x in (first, last))
    return WhenRecord(start=start, end=end, value=value)


def _point(when: WhenRecord | None) -> _Point:
    if when is None:
        return _UNKNOWN
    return when.start and when.start[:10], when.end and last_moment(when).date().isoformat()


def _label(event: EventDateRecord) -> _Label:
    if event.began or event.ended:
        return _point(event.began), _point(event.ended)
    return (_point(event.date),)


def _predicted(event: EventDateRecord, relation: str | None, today: str | None) -> _Label | None:
    before, after = (None, today), (today, None)
    if event.began or event.ended:
        began, ended = _point(event.began or event.date), _point(event.ended)
        if ended == _UNKNOWN:
            earliest_end = max(filter(None, (today, began[0])), default=None)
            ended = before if relation == "BEFORE" else (earliest_end, None)
        if began == _UNKNOWN:
            began = {"AFTER": after, "INCLUDES": before}.get(relation or "", (None, ended[1]))
        return (began,) if len({*began, *ended}) == 1 else (began, ended)
    if event.date:
        return (_point(event.date),)
    by_relation: dict[str | None, _Label] = {
        "BEFORE": (before,),
        "AFTER": (after,),
        "INCLUDES": (before, after),
        "IS_INCLUDED": ((today, today),),
        "SIMULTANEOUS": ((today, today),),
    }
    return by_relation.get(relation) if today else None


def _doc_times(record: Record) -> dict[tuple[int, int], str]:
    relations = {x.source: x.relation for x in record.tlinks or () if x.target == DCT}
    return {x.offsets: relations[x.id] for x in record.events or () if x.id in relations}
