"""The caption of a judgment: its court, its parties, and when it was heard."""

import re

from ...annotations.sections import LINE
from .page import Draft, Line, Page
from .stamps import read_stamp

_COURT = re.compile(r"\b(?:COURT|TRIBUNAL|Court of|District Court|Supreme Court)\b")
_STEP = re.compile(
    r"(?:Argued|Reargued|Submitted|Heard|Hearing|Decided)(?: and \w+| dates?| on)?:? +"
)
_LINES, _WIDTH = 40, 100


def take_caption(page: Page, lines: list[Line]) -> list[Draft]:
    """Set it aside, as far as its last date. Gives the steps that it dates, such as the hearing."""
    steps, last, is_a_court = [], 0, False
    for i, line in enumerate(lines[:_LINES]):
        if len(line.text) > _WIDTH or _is_prose(line):
            break
        is_a_court = is_a_court or bool(_COURT.search(line.text))
        label = _STEP.match(line.text)
        stamp = label and read_stamp(line.text, label.end())
        if stamp and stamp.is_full and stamp.year and len(line.text) - stamp.end < 2:
            steps.append(
                Draft(LINE, line.start, line.end, stamp.shifted(line.start), is_record=True)
            )
        if line.is_label or (steps and steps[-1].start == line.start):
            last = i + 1
    if not is_a_court:
        return []
    dated = {step.start for step in steps}
    for line in lines[:last]:
        (page.set_apart if line.start in dated else page.take)(line)
        line.is_label = True
    return steps


def _is_prose(line: Line) -> bool:
    """As against "Appeal from the District Court for the District of Oregon"."""
    words = line.text.split()
    return sum(word.isalpha() and word.islower() and len(word) > 3 for word in words) > 2
