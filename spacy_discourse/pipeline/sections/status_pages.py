"""The updates of a status page, each of which has its stamp under it."""

import re

from ...annotations.sections import HEADING
from .page import Draft, Line, Page
from .stamps import Stamp, read_stamp

_POSTED = re.compile(r"Posted (?:[\w ]{1,20} ago\. )?(?:on )?")
_STATE = re.compile(r"Resolved|Monitoring|Identified|Investigating|Update|Completed|Scheduled")


def find_status_updates(page: Page, lines: list[Line]) -> list[Draft]:
    written = [line for line in lines if line.text]
    drafts, first = [], None
    for line in written:
        if first is None and _STATE.fullmatch(line.text):
            first = line
        elif first and (stamp := _posted(line)):
            drafts.append(Draft(HEADING, first.start, line.end, stamp, is_record=True))
            page.take(first, line)
            first = None
    return drafts


def _posted(line: Line) -> Stamp | None:
    label = _POSTED.match(line.text)
    stamp = label and read_stamp(line.text, label.end())
    return stamp.shifted(line.start) if stamp and stamp.is_full else None
