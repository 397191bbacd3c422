"""How far each heading or stamped line reaches, and what kind of entry it opens."""

import re
from collections import Counter
from dataclasses import replace

from ...annotations.sections import HEADING, LINE
from .candidates import (
    NOTES,
    PARAGRAPH,
    VERSION,
    Entry,
)
from .page import BULLET, Draft, Line, Page
from .titles import MARKDOWN, is_title

_MEETING = re.compile(r"\b(?:minutes|meeting|committee|sync|stand-?up|diary)\b", re.IGNORECASE)
# Titles that end the dated part of a report.
_AFTERWORD = re.compile(
    r"\W*(?:\d+\.? )?(?:root causes?|lessons|what went|where we got|action items|follow-?ups?|"
    r"next steps|conclusions?|recommendations|contributing factors|analysis|appendix|references|"
    r"unreleased|background|impact|remediation|corrective actions?)\b",
    re.IGNORECASE,
)


def with_extents(page: Page, entries: list[Entry], lines: list[Line]) -> list[Draft]:
    by_line = {entry.line: entry for entry in entries}
    headings = sum(entry.kind == HEADING for entry in entries)
    # Whether another entry of the same rank follows, up to which a diary's entry runs.
    last_of_rank = {_rank(entry): entry for entry in entries}
    ranks = Counter(map(_rank, entries))
    drafts: list[Draft] = []
    open_: list[tuple[Entry, Draft]] = []
    is_continued = True
    for line in lines:
        entry = by_line.get(line)
        if entry:
            while open_ and _rank(open_[-1][0]) >= _rank(entry):
                open_.pop()
            drafts.append(
                _draft(
                    entry,
                    is_continued,
                    has_peers=ranks[_rank(entry)] > 1 or len(open_) > 0 and entry.stamp.is_clock,
                )
            )
            open_.append((entry, drafts[-1]))
            is_continued = True
        else:
            is_continued = is_continued and not _is_new_title(line)
            for i, (above, draft) in enumerate(open_):
                is_last = last_of_rank[_rank(above)] is above
                if _ends(above, draft, line, is_last=is_last, is_only=headings == 1):
                    del open_[i:]
                    break
        for _, draft in open_:
            draft.end = line.end
        # No one wraps the lines of a chat.
        if open_ and open_[-1][0].speaker and not line.dangles:
            page.breaks.add(line.end)
    return drafts


def _rank(entry: Entry) -> int:
    """An entry holds the later ones of a higher rank: a year its days, and a day its hours."""
    stamp = entry.stamp
    precision = 3 if stamp.clock else 2 if stamp.names_day else 1 if stamp.month else 0
    return 2 * precision + (entry.kind == LINE)


def _is_new_title(line: Line) -> bool:
    return is_title(line) and not (line.previous and line.previous.text)


def _ends(entry: Entry, draft: Draft, line: Line, *, is_last: bool, is_only: bool) -> bool:
    """Whether a line with no stamp lies outside an entry."""
    own, other = MARKDOWN.match(entry.line.text), MARKDOWN.match(line.text)
    if own and other:
        return len(other[1]) <= len(own[1])
    if entry.kind == HEADING and not (own or entry.stamp.names_day or entry.stamp.clock):
        return _is_new_title(line) and draft.end > entry.line.end
    if entry.kind == HEADING:
        return not is_only and _is_new_title(line) and bool(_AFTERWORD.match(line.text))
    if other:
        return True
    if line.previous and line.previous.text:
        is_sibling = line.start - line.margin <= entry.line.start - entry.line.margin
        return is_sibling and entry.is_listed and bool(BULLET.match(line.text))
    if entry.body == len(entry.line.text) and draft.end == entry.line.end:
        return False
    is_spoken = entry.speaker is not None
    runs_on = is_spoken or not (entry.stamp.clock or entry.is_listed)
    return is_last or not runs_on or (is_title(line) and not is_spoken)


def _draft(entry: Entry, is_continued: bool, *, has_peers: bool) -> Draft:
    line = entry.line
    if entry.is_labelled:
        is_entry = _MEETING.search(line.text) or (
            has_peers and (NOTES.search(line.text) or line.text.startswith("Date"))
        )
    else:
        # "1980: The invasion" opens a chapter, which may run on for years.
        is_entry = has_peers and (entry.stamp.names_day or entry.body == len(line.text))
    # By itself, a stamp above prose is the text's dateline.
    is_timed = entry.stamp.clock is not None and not entry.is_labelled and has_peers
    is_logged = entry.kind == LINE and (has_peers or len(line.text) < PARAGRAPH)
    is_log = entry.speaker is None and (is_logged or is_timed)
    is_only_title = entry.kind == HEADING and entry.is_labelled and not has_peers
    # A meeting lasts beyond the hour in its title.
    stamp = replace(entry.stamp, clock=None) if is_only_title else entry.stamp
    return Draft(
        entry.kind,
        line.start,
        line.end,
        stamp.shifted(line.start),
        author=entry.speaker,
        is_record=is_log or (entry.is_labelled and bool(VERSION.match(line.text))),
        is_entry=bool(is_entry if entry.kind == HEADING else entry.speaker),
        is_continued=is_continued,
    )
