"""Dated headings, and the stamped lines of logs, chats, lists and tables."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from ...annotations.sections import HEADING, LINE, Offsets
from .page import BULLET, Draft, Line, Page
from .stamps import Stamp, find_stamp, read_stamp
from .titles import MARKDOWN, is_title

_LEVEL = r"(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERR(?:OR)?|CRIT(?:ICAL)?|FATAL)"
_LEAD = re.compile(
    rf"(?:#{{1,6}} +|(?P<bullet>{BULLET.pattern}|\| *(?:\d{{1,3}} *\| *)?))?(?:\[?{_LEVEL}\]?:? +)?"
    r"(?P<open>[-=—]{2,} *|[*_`]{1,2})?(?P<bracket>[\[(<])?(?:~ ?|c\. ?|ca\. |[Aa]pprox\.? )?"
)
_TAIL = re.compile(
    r"(?P<close>[*_`]{0,2}[\])>]?[*_`]{0,2})"
    r"(?P<gap>(?: *(?:[:|–—=→]|-+>?(?![^\s])|--|\.(?![^\s—–*-]))[*_]{0,2})*)(?P<space>\s*)"
    rf"(?:[\[<]?{_LEVEL}\b *[\]>]?:?[ |-]*)?"
)
_NAME = r"[^\W\d][\w.'-]*(?: [^\W\d][\w.'-]*){0,3}"
_SPEAKER = re.compile(
    rf"<[@+]?(?P<nick>[\w.|-]+)> +|[@~]? ?\**(?P<name>{_NAME}|\+[\d ()-]{{7,18}})"
    r"(?: \([\w ,.-]{1,30}\))?\**:\**(?: +|$)"
)
# "Ana Ruiz [10:32]", "Resolved (Dec 7, 01:25)" and "Ana Ruiz  10:32 AM".
_LABEL_FIRST = re.compile(
    r"[-*•]? ?\**(?P<name>[^\W\d][\w.'-]*(?: [^\W\d][\w.'-]*){0,3}?)\**"
    r"(?: ?(?P<bracket>[\[(])|,? +(?:[–—·-] +|commented (?:on|at) )?|\t)"
    r"(?=\d|(?:[A-Z][a-z]{2,8}\.?,? (?:\d|at |[A-Z][a-z]{2,8}\.? \d)))"
)
_NO_NAMES = re.compile(
    r"(?:alert|alarm|error|warning|update|note|status|action|impact|resolved|monitoring|"
    r"investigating|identified|completed|scheduled|in progress|fix|deploy|incident|decision|"
    r"detected|start|end|started|ended|time|date|day|week|sent|posted|published|updated)\b",
    re.IGNORECASE,
)
_PARAGRAPH = 200
_FRACTIONS = {(1, 2), (1, 3), (2, 3), (1, 4), (3, 4), (1, 8)}
_VERSION = re.compile(r"\W*(?:v|[Vv]ersion |[Rr]elease |[\w-]+ )?\d+\.\d+")
# A title with such a word gives the date of what is under it. Others give that of their subject.
NOTES = re.compile(
    r"\b(?:minutes|meeting|notes?|log|logbook|diary|journal|daybook|notebook|update|status|"
    r"hand-?over|stand-?up|retro|committee|council|board|session|entry|sync|held|bulletin|"
    r"timeline|day \d+|shift|call|interview|visit|hearing|transcript)\b",
    re.IGNORECASE,
)
_MEETING = re.compile(r"\b(?:minutes|meeting|committee|sync|stand-?up|diary)\b", re.IGNORECASE)
_IN_A_SENTENCE = re.compile(
    r"\b(?:by|until|since|from|before|after|due|to|and|born|died)\W+$", re.I
)
# A date under such a label is its value, and heads nothing.
_AWAITS_A_DATE = re.compile(
    r"\b(?:next \w+|due(?: date| by)?|deadline|(?:expiry|effective) date|"
    r"born|died|birth|until)\W*$",
    re.IGNORECASE,
)
_OF_ITS_SUBJECT = re.compile(r"\b(?:of|on|in|through|at)\W+$", re.IGNORECASE)
_FIELD = re.compile(r"[*_]*(?P<label>[^:]{1,30}):[*_]* +")
_DATE_FIELD = re.compile(
    r"date(?:/time| and time)?|(?:meeting|entry|visit|note) date|day \d+", re.I
)
# Titles that end the dated part of a report.
_AFTERWORD = re.compile(
    r"\W*(?:\d+\.? )?(?:root causes?|lessons|what went|where we got|action items|follow-?ups?|"
    r"next steps|conclusions?|recommendations|contributing factors|analysis|appendix|references|"
    r"unreleased|background|impact|remediation|corrective actions?)\b",
    re.IGNORECASE,
)


@dataclass(eq=False)
class _Entry:
    line: Line
    stamp: Stamp
    kind: str
    # Where the line's own words start, in the line.
    body: int = 0
    # Punctuation or brackets set the stamp off from them.
    is_set_off: bool = True
    is_listed: bool = False
    speaker: Offsets | None = None
    # The stamp follows a name or a title.
    is_labelled: bool = False


def find_entries(page: Page, lines: list[Line]) -> list[Draft]:
    """In reading order. Their extents nest."""
    written = [line for line in lines if line.text and not line.is_taken]
    entries = _confirmed(_with_numbers_read(_candidates(written)))
    _find_speakers(entries)
    for entry in entries:
        _mark(page, entry)
    return _with_extents(page, entries, written)


def _candidates(lines: list[Line]) -> list[_Entry]:
    entries: list[_Entry] = []
    # Whether the line above is an entry, or the rest of one.
    in_entry = False
    for line in lines:
        above = line.previous
        in_entry = in_entry and bool(above and above.text)
        entry = _stamp_first(line) or _label_first(line) or _dated_title(line)
        if entry and not (line.opens_block or entry.is_listed):
            assert above is not None
            is_sure = entry.stamp.clock and not entry.stamp.is_number and entry.is_set_off
            is_under_title = above.opens_block and len(above.text) < 70 and " " in line.text
            is_machine = is_sure and entry.stamp.is_full
            # The next line of a log, though the one above ends with a word such as "on".
            is_next = bool(entries) and entries[-1].line is above and _starts_afresh(entry)
            if not (is_machine or is_next) and (
                above.dangles or not (in_entry or is_sure or is_under_title)
            ):
                entry = None
        if entry:
            entries.append(entry)
            in_entry = True
    return entries


def _starts_afresh(entry: _Entry) -> bool:
    return entry.is_set_off or entry.line.text[entry.body : entry.body + 1].isupper()


def _stamp_first(line: Line) -> _Entry | None:
    text = line.text[:200]
    lead = _LEAD.match(text)
    assert lead is not None
    stamp = read_stamp(text, lead.end())
    tail = stamp and _TAIL.match(text, stamp.end)
    if not (stamp and tail) or text[stamp.start].islower():
        return None
    if lead["bracket"] and not tail["close"].strip("*_`"):
        return None
    rest = text[tail.end() :]
    is_set_off = bool(tail["close"] or tail["gap"] or tail["space"] not in ("", " "))
    if not rest.strip("-=—#* |"):
        # "- 3 May 2024" with nothing under it is one of a list of dates.
        return _Entry(line, stamp, HEADING, len(line.text), is_listed=bool(lead["bullet"]))
    is_fraction = (
        stamp.gap and (stamp.month, stamp.day) in _FRACTIONS and stamp.end - stamp.start == 3
    )
    if not (is_set_off or (tail["space"] and not is_fraction)):
        return None
    if MARKDOWN.match(text) or _heads_prose(line, stamp, rest, lead):
        return _Entry(line, stamp, HEADING, tail.end(), is_set_off)
    return _Entry(line, stamp, LINE, tail.end(), is_set_off, bool(lead["bullet"]))


def _heads_prose(line: Line, stamp: Stamp, rest: str, lead: re.Match[str]) -> bool:
    """As "12 May 2021 - Lisbon" does, where the lines of a list would follow each other."""
    below = line.following()
    if (stamp.clock and not stamp.is_number) or lead["bullet"] or not is_title(line) or not below:
        return False
    if len(rest.split()) > 6 and len(below.text) < _PARAGRAPH:
        return False
    above = line.previous
    match = _LEAD.match(below.text)
    other = read_stamp(below.text, match.end() if match else 0)
    return not (above and above.text) and (other is None or other.is_clock)


def _label_first(line: Line) -> _Entry | None:
    text = line.text[:200]
    label = _LABEL_FIRST.match(text)
    stamp = label and read_stamp(text, label.end())
    tail = stamp and _TAIL.match(text, stamp.end)
    if not (label and stamp and tail and stamp.clock) or stamp.is_number:
        return None
    is_whole = tail.end() == len(line.text)
    name = label["name"]
    is_name = not _NO_NAMES.match(name) and (name.istitle() or " " not in name)
    if not (tail["close"] if label["bracket"] else is_whole and "." not in tail["gap"]):
        return None
    if not (is_name or _NO_NAMES.fullmatch(name)) or name.lower() in ("at", "on", "by", "until"):
        return None
    speaker = line.offsets(label, "name") if is_name else None
    return _Entry(line, stamp, LINE, tail.end(), speaker=speaker, is_labelled=True)


def _dated_title(line: Line) -> _Entry | None:
    """Such as "Minutes, 21 January 2025" and "## [1.2.0] - 2024-03-05"."""
    text = line.text
    if len(text) > 100 or not any(map(str.isdigit, text)) or line.is_label:
        return None
    field = _FIELD.match(text)
    is_field = bool(field and _DATE_FIELD.fullmatch(field["label"]))
    if not (is_field or is_title(line)) or (BULLET.match(text) and not MARKDOWN.match(text)):
        return None
    stamp = find_stamp(text)
    if stamp is None or _IN_A_SENTENCE.search(text[: stamp.start]):
        return None
    if field and not is_field and field.end() == stamp.start and not MARKDOWN.match(text):
        is_named = NOTES.search(field["label"]) and not re.search(r"(?i)next|date", field["label"])
        if not is_named:
            return None
    # "The fire of 3 May" gives the date of its subject, and not of all that is under it.
    if _OF_ITS_SUBJECT.search(text[: stamp.start]) and not NOTES.search(text):
        return None
    if len(text[stamp.end :].split()) > 5 or re.match(r"\W*(?i:next|last|previous)\b", text):
        return None
    return _Entry(line, stamp, HEADING, is_labelled=True)


def _with_numbers_read(entries: list[_Entry]) -> list[_Entry]:
    """Bare numbers are clock times if some of them could be nothing else, and otherwise years."""
    numbers = [x for x in entries if x.stamp.is_number]

    def is_telling(entry: _Entry) -> bool:
        written, clock = entry.line.text[entry.stamp.start : entry.stamp.end], entry.stamp.clock
        if clock is None or "." in written:
            return clock is not None and (written[0] == "0" or written[-2:] in ("00", "30", "45"))
        return entry.stamp.year is None

    clocks = [x for x in numbers if x.stamp.clock]
    # Numbered paragraphs count up by one.
    steps = [
        b.stamp.clock.minute - a.stamp.clock.minute  # type: ignore[union-attr]
        for a, b in zip(clocks, clocks[1:], strict=False)
    ]
    are_clocks = any(map(is_telling, clocks)) and 2 * steps.count(1) < len(steps)
    for entry in numbers:
        stamp = entry.stamp
        change = {"year": None} if are_clocks and stamp.clock else {"clock": None}
        until = stamp.until and replace(stamp.until, **change)  # type: ignore[arg-type]
        entry.stamp = replace(stamp, until=until, **change)  # type: ignore[arg-type]
    return [x for x in entries if not x.stamp.is_number or x.stamp.clock or x.stamp.year]


def _family(entry: _Entry) -> tuple[bool, ...]:
    stamp = entry.stamp
    is_timed = stamp.clock is not None
    return entry.is_labelled, is_timed, not is_timed and stamp.names_day, entry.kind == HEADING


def _confirmed(entries: list[_Entry]) -> list[_Entry]:
    """Prose starts with a date too, so all but the plainest stamps need others like them."""
    counts = Counter(map(_family, entries))
    has_days = any(x.stamp.is_full and not x.is_labelled for x in entries)
    has_lines = sum(x.kind == LINE and x.is_set_off for x in entries) > 2
    lines = {entry.line for entry in entries}

    def is_confirmed(entry: _Entry) -> bool:
        stamp, text = entry.stamp, entry.line.text
        has_peers = counts[_family(entry)] > 1
        if entry.kind == HEADING:
            below = entry.line.following()
            if _is_a_value(entry.line):
                return False
            if entry.is_labelled:
                return bool(below and (_is_named(entry) or (has_peers and below not in lines)))
            is_alone = entry.body == len(text)
            if not (is_alone or entry.is_set_off or stamp.is_full or MARKDOWN.match(text)):
                return False
            is_plain = stamp.is_full and (stamp.year or not stamp.gap)
            return bool(is_plain or has_peers or (stamp.names_day and has_days))
        if entry.is_labelled:
            return has_peers or bool(stamp.is_full and stamp.year)
        opens_sentence = not text[entry.body].islower()
        if stamp.clock and not stamp.is_number:
            return has_peers or entry.is_set_off or stamp.is_full or opens_sentence
        if stamp.is_full and (stamp.year or not stamp.gap):
            is_digits = not any(map(str.isalpha, text[stamp.start : stamp.end]))
            return entry.is_set_off or (has_peers and (opens_sentence or is_digits))
        if stamp.names_day:
            return (entry.is_set_off and (has_peers or has_days)) or (
                has_peers and bool(stamp.gap) and opens_sentence
            )
        is_clear = entry.is_set_off or bool(stamp.clock) or (opens_sentence and entry.is_listed)
        return (has_peers and is_clear) or (entry.is_set_off and has_lines)

    kept = [entry for entry in entries if is_confirmed(entry)]
    return [] if _is_recording(kept) else kept


def _is_named(heading: _Entry) -> bool:
    text = heading.line.text
    return bool(MARKDOWN.match(text) or _VERSION.match(text) or NOTES.search(text))


def _is_a_value(line: Line) -> bool:
    above = line.previous
    above = above if above is None or above.text else above.previous
    if above is None or len(above.text) > 50 or above.text.endswith("."):
        return False
    label = above.text.lstrip("#*")
    return bool(_AWAITS_A_DATE.search(label)) and above.opens_block and _stamp_first(above) is None


def _is_recording(entries: list[_Entry]) -> bool:
    """A transcript counts from the start of its recording, and a log seldom starts at midnight."""
    first = entries[0].stamp if entries else None
    if not (first and first.is_clock and first.clock):
        return False
    return (first.clock.hour, first.clock.minute) == (0, 0) and all(
        x.stamp.is_clock for x in entries
    )


def _find_speakers(entries: list[_Entry]) -> None:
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
            if re.fullmatch(_NAME, name) and name.istitle() and not _stamp_first(entry.line.next):
                found[entry] = (entry.line.start + entry.body, entry.line.end), len(text)
    if 3 * len(found) >= 2 * len(lines):
        for entry, (speaker, body) in found.items():
            entry.speaker, entry.body = speaker, body


def _is_speaker(name: str, entry: _Entry, is_bracketed: bool) -> bool:
    """As against the program that a syslog names."""
    if _NO_NAMES.match(name):
        return False
    is_handle = " " not in name and (is_bracketed or not entry.stamp.has_seconds)
    return is_handle or all(not word[0].islower() for word in name.split())


def _mark(page: Page, entry: _Entry) -> None:
    line = entry.line
    if entry.body == len(line.text):
        page.take(line)
    elif entry.body:
        page.cut_off(line.start, line.start + entry.body)
    if entry.kind == HEADING:
        page.set_apart(line)
    if line.text.startswith("|") or " | " in line.text[: entry.body + 1]:
        page.breaks |= {line.start + at for x in re.finditer(r"\|", line.text) for at in x.span()}
        page.breaks.add(line.end)


def _rank(entry: _Entry) -> int:
    """An entry holds the later ones of a higher rank: a year its days, and a day its hours."""
    stamp = entry.stamp
    precision = 3 if stamp.clock else 2 if stamp.names_day else 1 if stamp.month else 0
    return 2 * precision + (entry.kind == LINE)


def _with_extents(page: Page, entries: list[_Entry], lines: list[Line]) -> list[Draft]:
    by_line = {entry.line: entry for entry in entries}
    headings = sum(entry.kind == HEADING for entry in entries)
    # Whether another entry of the same rank follows, up to which a diary's entry runs.
    last_of_rank = {_rank(entry): entry for entry in entries}
    ranks = Counter(map(_rank, entries))
    drafts: list[Draft] = []
    open_: list[tuple[_Entry, Draft]] = []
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


def _is_new_title(line: Line) -> bool:
    return is_title(line) and not (line.previous and line.previous.text)


def _ends(entry: _Entry, draft: Draft, line: Line, *, is_last: bool, is_only: bool) -> bool:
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


def _draft(entry: _Entry, is_continued: bool, *, has_peers: bool) -> Draft:
    line = entry.line
    if entry.is_labelled:
        is_entry = _MEETING.search(line.text) or (has_peers and NOTES.search(line.text))
    else:
        # "1980: The invasion" opens a chapter, which may run on for years.
        is_entry = has_peers and (entry.stamp.names_day or entry.body == len(line.text))
    # By itself, a stamp above prose is the text's dateline.
    is_timed = entry.stamp.clock is not None and not entry.is_labelled and has_peers
    is_logged = entry.kind == LINE and (has_peers or len(line.text) < _PARAGRAPH)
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
        is_record=is_log or (entry.is_labelled and bool(_VERSION.match(line.text))),
        is_entry=entry.kind == HEADING and bool(is_entry),
        is_continued=is_continued,
    )
