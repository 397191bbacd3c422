"""Who speaks in each line of a chat."""

import re

from ...annotations.sections import LINE
from .candidates import (
    NAME,
    NO_NAMES,
    Entry,
    stamp_first,
)

_SPEAKER = re.compile(
    rf"<[@+]?(?P<nick>[\w.|-]+)> +|[@~]? ?\**(?P<name>{NAME}|\+[\d ()-]{{7,18}})"
    r"(?: \([\w ,.-]{1,30}\))?\**:\**(?: +|$)"
)


def find_speakers(entries: list[Entry]) -> None:
    """Lines are a chat if most of them name who speaks."""
    lines = [x for x in entries if x.kind == LINE and x.stamp.clock and not x.is_labelled]
    found = {}
    for entry in lines:
        text = entry.line.text
        match = _SPEAKER.match(text, entry.body)
        is_bracketed = text[entry.stamp.start - 1 : entry.stamp.start] in ("[", "(")
        if match and (match["nick"] or _is_speaker(match["name"], entry, is_bracketed)):
            found[entry] = entry.line.offsets(match, match.lastgroup or 0), match.end()
        elif entry.stamp.is_full and is_bracketed and entry.line.next and entry.line.next.text:
            # Teams: "[3/5/24 10:32 AM] Ana Ruiz", and her words on the next line.
            name = text[entry.body :]
            if re.fullmatch(NAME, name) and name.istitle() and not stamp_first(entry.line.next):
                found[entry] = (entry.line.start + entry.body, entry.line.end), len(text)
    if 3 * len(found) >= 2 * len(lines):
        for entry, (speaker, body) in found.items():
            entry.speaker, entry.body = speaker, body


def _is_speaker(name: str, entry: Entry, is_bracketed: bool) -> bool:
    """As against the program that a syslog names."""
    if NO_NAMES.match(name):
        return False
    is_handle = " " not in name and (is_bracketed or not entry.stamp.has_seconds)
    return is_handle or all(not word[0].islower() for word in name.split())
