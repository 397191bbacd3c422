"""Lines that stand by themselves though no blank line follows: titles, captions, list items."""

import re
from itertools import groupby

from .page import BULLET, Line, Page

MARKDOWN = re.compile(r"(#{1,6}) +")
_RULE = re.compile(r"[-=_*~ ]{3,}|\|?(?: *:?-{2,}:? *\|)+(?: *:?-+:? *)?")
_BOLD = re.compile(r"(\*\*|__)[^*_]+\1:?")
# Such a title names a part of the text, and tells of no event.
_LABEL = re.compile(
    r"(?:#{1,6} +|=+ ?|\*\*|(?=[A-Z]{4}))(?:\d+\.? )?[A-Z][A-Za-z]+:?(?: ?=+|\*\*:?)?"
    r"|[#=*\s]*(?:[\dIVX]+\.? )?(?i:summary|background|impact|detection|resolution|timeline|"
    r"trigger|introduction|discussion|conclusions?|root causes?(?: analysis)?|"
    r"lessons learn(?:ed|t)|action items|next steps|what (?:happened|went \w+)|"
    r"where we got lucky|matters arising)[:=*\s]*"
)
# An item of a meeting, whose date is not that of what is under it.
_EARLIER_MINUTES = re.compile(
    r"[#* ]*\d[\d./]*\W+(?:(?:approval|confirmation) of )?(?:the )?(?:previous )?minutes\b"
    r"|[#* ]*(?:approval|confirmation) of (?:the )?minutes"
    r"|[#* ]*(?:minutes of (?:the )?(?:last|previous))",
    re.IGNORECASE,
)
# Words that take a capital only at the start of a sentence.
_OPENING = re.compile(r"(?:The|This|These|There|It|We|He|She|They|On|In|At|After|An) [a-z\d]")
_LONGEST = 90
# No one wraps lines this long.
_UNWRAPPED = 200
# A wrapped line is at least this share of its paragraph's width, with the next word.
_FULL = 0.6
_NARROWEST = 30


def set_titles_apart(page: Page) -> None:
    for _, group in groupby(page.lines, key=lambda line: (bool(line.text), line.depth)):
        block = list(group)
        if not block[0].text:
            continue
        if block[0].depth or (block[0].previous and block[0].previous.depth):
            page.breaks.add(block[0].start)
        width = min(max(len(line.text) for line in block), 100)
        for line in block:
            if line.is_taken:
                continue
            if _RULE.fullmatch(line.text[:200]):
                page.take(line)
            elif _is_title(line, width):
                page.set_apart(line)
                if _LABEL.fullmatch(line.text[:100]) or _EARLIER_MINUTES.match(line.text):
                    line.is_label = True
                    page.margins.append((line.start, line.end))
            elif line.depth and BULLET.match(line.text):
                page.breaks.add(line.start)
            elif len(line.text) > _UNWRAPPED and line.next and line.next.text[:1].isupper():
                page.breaks |= set() if line.dangles else {line.end}


def is_title(line: Line) -> bool:
    """Once they are set apart: whether it heads what follows."""
    is_short = len(line.text) <= _LONGEST and not line.text.endswith((".", "?", "!"))
    return line.is_apart and not line.is_taken and (is_short or bool(MARKDOWN.match(line.text)))


def _is_title(line: Line, width: int) -> bool:
    text = line.text
    if MARKDOWN.match(text):
        return True
    if len(text) > _LONGEST or not line.opens_block or line.dangles:
        return False
    if line.next and not line.ends_sentence and _OPENING.match(line.next.text):
        return True
    if line.next is None or line.closes_block:
        return not BULLET.match(text) or not (line.previous and line.previous.text)
    below = line.next.text
    if _BOLD.fullmatch(text) or _RULE.fullmatch(below[:200]):
        return True
    if below[0].islower() or BULLET.match(text) and BULLET.match(below):
        return False
    if BULLET.match(below) or (text.isupper() and len(text) > 3 and not below.isupper()):
        return not line.ends_sentence or text.endswith(":")
    is_cut_short = len(text) + 1 + len(below.split(None, 1)[0]) < _FULL * width
    return is_cut_short and width >= _NARROWEST and not text.endswith((".", ";"))
