"""Whether events were given their dates. For an event that lasts, that is its beginning."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from enum import StrEnum
from typing import TypeVar

from ..annotations.dct import parse_dct
from ..annotations.record import EventDateRecord, Extent, Record, WhenRecord
from .calibration import Judged
from .counts import Compared, Counts, Scores

Found = TypeVar("Found", bound=Extent)

CONFIDENT = 0.9
_MONTH = timedelta(days=31)


class Outcome(StrEnum):
    RIGHT = "right"  # Our date lies within theirs.
    VAGUE = "vague"  # We give no date, or one that overlaps theirs and reaches beyond it.
    WRONG = "wrong"  # The two are disjoint.
    MISSED = "missed"  # We found no event there.


def score_event_dates(pairs: Sequence[Compared]) -> Scores:
    """Score the `event_dates` of predictions, over the gold events whose date has both ends.

    Returns:
        Shares, whose names end in `_r`. `dating_right_r` and its like give each `Outcome`, and
        `other_day_right_r` and its like the same for events whose date leaves out the day of
        writing. `undated_r` is the share of events with no gold date that were given one of a
        month or less, and `confident_r` the share right among dates that score 0.9 or more.
        `dating_f` is the F1 of right dates, for choosing among models.
    """
    names = [f"{events}_{outcome}" for events in ("dating", "other_day") for outcome in Outcome]
    counts = {name: Counts() for name in (*names, "undated", "confident")}

    def count(name: str, holds: bool) -> None:
        counts[name].add(predicted=1, gold=1, right=holds)

    for gold, predicted in pairs:
        today = day_of_writing(gold)
        for theirs, ours in _matched(gold, predicted):
            if is_undated(theirs):
                count("undated", _is_precise(ours.date if ours else None))
            elif theirs.date and is_closed(theirs.date):
                found = compare_dates(theirs.date, ours.date) if ours else Outcome.MISSED
                is_other_day = today is None or compare_dates(theirs.date, today) == Outcome.WRONG
                for outcome in Outcome:
                    count(f"dating_{outcome}", found == outcome)
                    if is_other_day:
                        count(f"other_day_{outcome}", found == outcome)
    for judged in judge_event_dates(pairs):
        if judged.score >= CONFIDENT:
            count("confident", judged.is_right)
    given = judge_event_dates(pairs, with_undated=True)
    overall = Counts()
    dated = counts["dating_right"]
    overall.add(predicted=len(given), gold=dated.gold, right=sum(x.is_right for x in given))
    shares = {f"{name}_r": found.scores(name)[f"{name}_r"] for name, found in counts.items()}
    return shares | {"dating_f": overall.scores("dating")["dating_f"]}


def judge_event_dates(pairs: Sequence[Compared], *, with_undated: bool = False) -> list[Judged]:
    """The score of each predicted date that the gold can judge, and whether it is right.

    Args:
        pairs: Gold records, each with its prediction.
        with_undated: Whether a date also counts, as not right, where the gold says there is none.
    """
    judged = []
    for gold, predicted in pairs:
        for theirs, ours in _matched(gold, predicted):
            if ours is None or ours.date is None or ours.date.score is None:
                continue
            if theirs.date and is_closed(theirs.date):
                is_right = compare_dates(theirs.date, ours.date) == Outcome.RIGHT
                judged.append(Judged(ours.date.score, is_right))
            elif with_undated and is_undated(theirs):
                judged.append(Judged(ours.date.score, False))
    return judged


def compare_dates(theirs: WhenRecord, ours: WhenRecord | None) -> Outcome:
    if ours is None:
        return Outcome.VAGUE
    (first, last), (start, end) = _bounds(theirs), _bounds(ours)
    if end < first or last < start:
        return Outcome.WRONG
    return Outcome.RIGHT if first <= start and last_moment(ours) <= last else Outcome.VAGUE


def last_moment(when: WhenRecord) -> datetime:
    """A night runs into the next day, but "Monday night" lies within Monday."""
    start, end = _bounds(when)
    is_night = (when.value or "").endswith("TNI")
    return start.replace(hour=23, minute=59, second=59) if is_night else end


def is_closed(when: WhenRecord | None) -> bool:
    return bool(when and when.start and when.end)


def is_undated(event: EventDateRecord) -> bool:
    return not (event.date or event.began or event.ended or event.time or event.relation)


def day_of_writing(record: Record) -> WhenRecord | None:
    if record.dct is None:
        return None
    day = parse_dct(record.dct).isoformat()[:10]
    return WhenRecord(start=f"{day}T00:00:00", end=f"{day}T23:59:59", value=day)


def most_overlapping(target: Extent, candidates: Sequence[Found]) -> Found | None:
    """The candidate that shares most characters with the target, if any shares one."""

    def shared(other: Extent) -> int:
        return min(target.end, other.end) - max(target.start, other.start)

    return max((x for x in candidates if shared(x) > 0), key=shared, default=None)


def _matched(
    gold: Record, predicted: Record
) -> Iterator[tuple[EventDateRecord, EventDateRecord | None]]:
    for event in gold.event_dates or ():
        yield event, most_overlapping(event, predicted.event_dates or ())


def _bounds(when: WhenRecord) -> tuple[datetime, datetime]:
    start, end = (
        x and datetime.fromisoformat(x).replace(tzinfo=None) for x in (when.start, when.end)
    )
    return start or datetime.min, end or datetime.max


def _is_precise(when: WhenRecord | None) -> bool:
    start, end = _bounds(when or WhenRecord())
    return end - start <= _MONTH
