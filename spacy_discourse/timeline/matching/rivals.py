"""Pairs of events that may be one, to which two sources give different days.

A breakdown or a payment can happen twice in a week, so they keep their rows. Each shows the
other's date.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from ...annotations.sections import MESSAGE
from ...lang.names import TITLES
from ...lang.sameness import SYNONYMS
from ...lang.speech import REPORTING
from .mentions import Mention, Words
from .vetoes import are_apart

# What is a week apart may well be weekly.
_MOST_DAYS = 6
# So many mentions are tried for each, which keeps the time linear.
_MOST_TRIED = 40


def rivals(mentions: Sequence[Mention], events: Sequence[Sequence[int]]) -> list[tuple[int, int]]:
    """A mention of each event of such a pair. `events` has the indices of each one's mentions."""
    event_of = {i: number for number, members in enumerate(events) for i in members}
    told: dict[Hashable, list[int]] = defaultdict(list)
    for i, mention in enumerate(mentions):
        told[_source(mention), mention.stem].append(i)

    def is_alone(i: int, other: int) -> bool:
        """Whether its source tells of no second such event."""
        own = mentions[i]
        stems = {own.stem, mentions[other].stem}
        like = (j for stem in stems for j in told.get((_source(own), stem), ())[:_MOST_TRIED])
        return not any(
            event_of[j] == event_of[other]
            or (event_of[j] != event_of[i] and _have_one_cast(own, mentions[j]))
            for j in like
        )

    pairs: dict[tuple[int, int], tuple[int, int]] = {}
    for i, j in _days_apart(mentions):
        if event_of[i] != event_of[j] and _may_be_one(mentions[i], mentions[j]):
            pairs.setdefault((event_of[i], event_of[j]), (i, j))
    # Three such days are rather a series.
    counts = Counter(event for pair in pairs for event in pair)
    return [
        (i, j)
        for (a, b), (i, j) in pairs.items()
        if counts[a] == counts[b] == 1 and is_alone(i, j) and is_alone(j, i)
    ]


def _days_apart(mentions: Sequence[Mention]) -> Iterator[tuple[int, int]]:
    """Mentions of one act, to which their texts give days that are near. The earlier is first."""
    days = {
        i: int(x.when.start)
        for i, x in enumerate(mentions)
        if x.when and x.when.is_firm and x.when.end - x.when.start < 1 and _may_be_disputed(x)
    }
    blocks: dict[tuple[str, int], list[int]] = defaultdict(list)
    for i, day in days.items():
        blocks[mentions[i].lemma, day].append(i)
    for i, day in days.items():
        lemma = mentions[i].lemma
        acts = [lemma, *sorted(SYNONYMS.get(lemma, ()))]
        keys = ((act, day + gap) for gap in range(1, _MOST_DAYS + 1) for act in acts)
        later = (j for key in keys for j in blocks.get(key, ()))
        yield from ((i, j) for j in islice(later, _MOST_TRIED))


def _may_be_disputed(mention: Mention) -> bool:
    return not (mention.is_another or mention.is_sending or mention.lemma in REPORTING)


def _may_be_one(earlier: Mention, later: Mention) -> bool:
    if _source(earlier) == _source(later) or not _have_one_cast(earlier, later):
        return False
    if all(x.section and x.section.is_record for x in (earlier, later)):
        return False
    # What was written by the later day may be one of a run of daily reports.
    if earlier.written and later.when and earlier.written.start <= later.when.end:
        return False
    return not are_apart([replace(earlier, when=later.when)], [later])


def _source(mention: Mention) -> Hashable:
    """Its document, or its message in a thread."""
    section = mention.section
    return mention.topic, section.span[0] if section and section.kind == MESSAGE else None


def _have_one_cast(a: Mention, b: Mention) -> bool:
    """Whether one of them has every person, thing and place that the other has."""
    fewer, more = sorted((_cast(a), _cast(b)), key=len)
    return bool(fewer) and fewer <= more


def _cast(mention: Mention) -> Words:
    return (mention.argument_words | mention.argument_names).difference(TITLES)
