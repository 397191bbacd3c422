"""The Event StoryLine corpus 1.5 (Caselli and Vossen 2017): links from times to events."""

import re
from collections import defaultdict
from datetime import date, timedelta
from pathlib import Path

from ..annotations.record import Record, SalienceRecord
from ..files import located
from ..timex.values import Unit, period_of
from .cat import CatDocument, Markable, read_cat
from .detokenize import Detokenized, detokenize
from .event_dates import Relation, TimeLink, date_from_links, known_part

# How the event stands to the time. The time is a link's source, so AFTER is an earlier event.
_RELATIONS: dict[str, Relation] = {
    "CONTAINS": "within",
    "SIMULTANEOUS": "within",
    "OVERLAP": "overlap",
    "AFTER": "before",
    "BEFORE": "after",
    "BEGINS_ON": "begins",
    "BEGUN_ON": "begins",
    "ENDS_ON": "ends",
    "ENDED_ON": "ends",
}
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_UNLABELLED_TAIL = 2  # Sentences kept after the last labelled one.


def read_storyline(path: Path | str) -> Record:
    """Read one document, without its address and the unlabelled sentences at its end.

    Only some sentences are labelled, so there is no `events` layer.
    """
    document = read_cat(path)
    joined = _join(document)
    creation = [x for x in document.markables.values() if x.element.get("DCT") == "TRUE"]
    for time in creation:
        _mend_year(document, time)
    periods = [period_of(_value(document, time)) for time in creation]
    days = [x.start.date().isoformat() for x in periods if x and x.unit <= Unit.DAY]
    links = _read_links(document, joined, has_dct=bool(days))
    dates = [
        date_from_links(extent, found)
        for name, found in links.items()
        if (extent := document.markables[name].extent(joined))
    ]
    with located(path, None):
        return Record(
            id=Path(path).name.partition(".")[0],
            text=joined.text,
            dct=days[0] if days else None,
            event_dates=sorted(filter(None, dates), key=lambda x: x.offsets),
        )


def read_climaxes(path: Path | str) -> Record:
    """Read the same text, with the event that its story turns on.

    Only reporting and aspect verbs are known not to be key events, so `salience` is partial.
    """
    document = read_cat(path)
    joined = _join(document)
    scores = {}
    for markable in document.markables.values():
        is_climax = markable.element.get("climaxEvent") == "TRUE"
        is_minor = markable.element.tag in ("ACTION_REPORTING", "ACTION_ASPECTUAL")
        if (is_climax or is_minor) and (extent := markable.extent(joined)):
            scores[extent.offsets] = float(is_climax)
    salience = [SalienceRecord(start=a, end=b, score=x) for (a, b), x in sorted(scores.items())]
    name = Path(path).name.partition(".")[0]
    return Record(id=name, text=joined.text, salience=salience, partial=["salience"])


def _join(document: CatDocument) -> Detokenized:
    last = max((i for x in document.markables.values() for i, _ in x.tokens), default=0)
    sentences = [
        [] if "".join(tokens).startswith(("http:", "https:", "www.")) else tokens
        for tokens in document.sentences[: last + 1 + _UNLABELLED_TAIL]
    ]
    # Paragraphs are not marked, but a headline or a dateline has no full stop.
    lines = {i for i, x in enumerate(sentences) if not re.search(r"[.!?]\W*$", "".join(x))}
    for time in document.markables.values():
        if time.element.get("DCT") == "TRUE":
            lines |= {i for i, _ in time.tokens if len(sentences[i]) < 2 * len(time.tokens)}
    return detokenize(sentences, lines | {i + 1 for i in lines}, split_words=True)


def _mend_year(document: CatDocument, dateline: Markable) -> None:
    """Where the date of writing has another year than its words, the values repeat the slip."""
    written = re.findall(r"\b(?:19|20)\d\d\b", _words(document, dateline))
    labelled = dateline.element.get("value", "")[:4]
    if len(written) == 1 and labelled.isdecimal():
        for time in document.markables.values():
            value = time.element.get("value", "")
            if value.startswith(labelled) and labelled not in _words(document, time):
                time.element.set("value", written[0] + value[4:])


def _words(document: CatDocument, markable: Markable) -> str:
    return " ".join(document.sentences[i][j] for i, j in markable.tokens).lower()


def _read_links(
    document: CatDocument, joined: Detokenized, *, has_dct: bool
) -> dict[str, list[TimeLink]]:
    links = defaultdict(list)
    for link in document.root.iter("TLINK"):
        ends = {end.tag: end.get("m_id", "") for end in link}
        time, event = (document.markables.get(ends.get(x, "")) for x in ("source", "target"))
        relation = _RELATIONS.get(link.get("relType", ""))
        if not (relation and time and event):
            continue
        if time.element.tag.startswith("TIME") and "ACTION" in event.element.tag:
            is_dct = has_dct and time.element.get("DCT") == "TRUE"
            place = time.extent(joined)
            links[ends["target"]].append(
                TimeLink(relation, "dct" if is_dct else place, _value(document, time))
            )
    return links


def _value(document: CatDocument, time: Markable) -> str:
    """A time's value, mended. Clock times were mostly moved to UTC, so only their day is kept."""
    value = re.sub(r"^t\d*_", "", time.element.get("value", "").strip())
    value = re.sub(r"^(\d{4})W", r"\1-W", re.sub(r"^(\d{4}):(\d\d):", r"\1-\2-", value))
    day, _, clock = value.partition("T")
    day = known_part(re.sub(r"-(\d)\b", r"-0\1", day))
    period = period_of(day)
    if period is None or period.unit != Unit.DAY:
        return day
    named = _named_day(period.start.date(), _words(document, time), has_clock=bool(clock))
    if named is None:
        return ""
    return f"{named}T{clock}" if clock in ("MO", "AF", "EV", "NI") else named.isoformat()


def _named_day(day: date, words: str, *, has_clock: bool) -> date | None:
    """The day itself or, as UTC may have crossed midnight, the one beside it that the words name.

    None if they name the weekday of neither.
    """
    nearby = [day + timedelta(days) for days in (0, -1, 1)]
    if weekday := re.search(rf"\b({'|'.join(_WEEKDAYS)})(?:[a-z]*day)?\b", words):
        return next((x for x in nearby if _WEEKDAYS[x.weekday()] == weekday[1]), None)
    words = re.sub(r"\d+ [:.] \d+(?: : \d+)?|\d+ ?[ap] ?\.? ?m", "", words)
    return next((x for x in nearby if has_clock and re.search(rf"\b0?{x.day}(?!\d)", words)), day)
