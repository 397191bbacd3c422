"""Finds the running heads, running feet and page numbers."""

import re
from collections.abc import Sequence
from statistics import median

from ..tables import is_date
from .lines import Line, Page

# Shares of a page's height, from either edge: where they stand, where those that read as prose
# stand, and where no body text does.
_MARGIN, _NARROW_MARGIN, _RIM = 0.15, 0.085, 0.04
_PROSE = re.compile(r"(?:\b[a-z]+\b.*?){4}|\b[a-z]{2,}\b.*[.!?]$")
_MOST_ROWS = 4
_PAGE_NUMBER = re.compile(
    r"[-–—\[( ]*(?:(?:page|p\.) ?)?(?:\d{1,3}|x{0,3}(?:ix|iv|vi{0,3}|i{1,3}|x))"
    r"(?: ?(?:of|/) ?\d{1,4})?[-–—\]) ]*",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"\d{1,9}")


def without_running_heads(pages: Sequence[Page]) -> list[Page]:
    sizes = [line.size for page in pages for line in page.lines for _ in line.text[::10]]
    usual_size = median(sizes) if sizes else 0
    marginal = [_marginal(page) for page in pages]
    cleaned = []
    for i, page in enumerate(pages):
        # Left and right pages may have different heads.
        near = [j for j in (i - 2, i - 1, i + 1, i + 2) if 0 <= j < len(pages)]
        heads = {
            line
            for line in marginal[i]
            if _PAGE_NUMBER.fullmatch(line.text)
            or any(_repeats(line, other, j - i) for j in near for other in marginal[j])
        }
        heads |= {x for x in page.lines if _is_at_rim(x, page) and x.size < 0.9 * usual_size}
        cleaned.append(page._replace(lines=[line for line in page.lines if line not in heads]))
    return cleaned


def _is_at_rim(line: Line, page: Page) -> bool:
    return line.bottom < _RIM * page.height or line.top > (1 - _RIM) * page.height


def _marginal(page: Page) -> list[Line]:
    """The lines at the top and the bottom that white space sets off from the body."""
    downwards = [(line.top, line.bottom, line) for line in page.lines]
    upwards = [(page.height - bottom, page.height - top, line) for top, bottom, line in downwards]
    found = []
    for lines in (sorted(downwards), sorted(upwards)):
        rows = count = 0
        for i, (_, end, line) in enumerate(lines[:20]):
            gap = lines[i + 1][0] - end if i + 1 < len(lines) else page.height
            rows += gap > -0.5 * line.size
            # Form letters repeat their sentences, in the same place on each page.
            depth = _NARROW_MARGIN if _PROSE.search(line.text[:300]) else _MARGIN
            if end > depth * page.height or rows > _MOST_ROWS:
                break
            if gap > 0.4 * line.size:
                count = i + 1
        found += [line for _, _, line in lines[:count]]
    return found


def _repeats(line: Line, other: Line, pages_apart: int) -> bool:
    """The same words in the same place, where any number that changes counts the pages."""
    if abs(line.top - other.top) > 0.5 * line.size:
        return False
    if _NUMBER.sub("0", line.text) != _NUMBER.sub("0", other.text):
        return False
    numbers = zip(_NUMBER.findall(line.text), _NUMBER.findall(other.text), strict=True)
    steps = {int(there) - int(here) for here, there in numbers}
    # A diary may have a day to a page.
    return steps <= {0} or (steps <= {0, pages_apart} and not is_date(line.text))
