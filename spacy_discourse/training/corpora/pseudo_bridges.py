"""Makes stated links unstated: "the roof of the house" and "its roof" become "the roof"."""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from spacy.util import registry

from ...annotations.record import BridgeRecord, MentionRecord, Record
from ..declarations import Transform

_POSSESSIVE = re.compile(r"(?:his|her|its|their) (?!own\b)", re.IGNORECASE)
# After these, the phrase goes on, and cutting it would leave a stump.
_CONTINUATION = re.compile(r"['’-]| (?:of|and|or|that|who|which)\b|, (?:who|which)\b")


class _Edit(NamedTuple):
    start: int
    end: int
    replacement: str


@registry.misc("spacy-discourse.PseudoBridges.v1")
def build_pseudo_bridges_v1() -> Transform:
    """Cut stated owners from the text, and label what remains as bridging anaphors."""
    return with_pseudo_bridges


def with_pseudo_bridges(record: Record) -> Record:
    """For a record whose mentions are in reading order, and stop before any "of", as TNE's do."""
    mentions, bridges = record.mentions or [], record.bridges or []
    edits: list[_Edit] = []
    for anaphor, owner, earlier in _stated_links(record.text, mentions):
        edits.append(_Edit(anaphor.end, owner.end, ""))
        # What was cut is the one right answer, whatever else the phrase is "of".
        bridges = [bridge for bridge in bridges if bridge.anaphor != anaphor.id]
        bridges.append(BridgeRecord(anaphor=anaphor.id, antecedent=earlier.id))
    anaphors = {bridge.anaphor for bridge in bridges}
    for mention in mentions:
        match = _POSSESSIVE.match(record.text, mention.start, mention.end)
        if match and mention.id in anaphors:
            edits.append(_Edit(*match.span(), "The " if match[0].istitle() else "the "))
    return _edited(record.model_copy(update={"bridges": bridges}), _disjoint(edits))


def _stated_links(
    text: str, mentions: list[MentionRecord]
) -> Iterator[tuple[MentionRecord, MentionRecord, MentionRecord]]:
    """Each "the X of Y" whose Y was mentioned before: X, Y, and Y's first mention."""
    firsts = {x.entity_key: x for x in reversed(mentions)}
    for phrase, owner in product(mentions, mentions):
        earlier, words = firsts[owner.entity_key], text[phrase.start : phrase.end]
        if (
            text[phrase.end : owner.start] == " of "
            and re.fullmatch(r"[Tt]he [a-z -]+", words)
            and earlier.start < phrase.start
            and earlier.entity_key != phrase.entity_key
            and not _CONTINUATION.match(text, owner.end)
        ):
            yield phrase, owner, earlier


def _disjoint(edits: list[_Edit]) -> list[_Edit]:
    kept: list[_Edit] = []
    for edit in sorted(edits):
        if not kept or kept[-1].end <= edit.start:
            kept.append(edit)
    return kept


def _edited(record: Record, edits: list[_Edit]) -> Record:
    """A mention that starts or ends inside an edit goes with it, and so do its bridges."""

    def moved(offset: int) -> int:
        return offset + sum(len(x.replacement) - x.end + x.start for x in edits if x.end <= offset)

    text = record.text
    for edit in reversed(edits):
        text = text[: edit.start] + edit.replacement + text[edit.end :]
    mentions = {
        x.id: x.model_copy(update={"start": moved(x.start), "end": moved(x.end)})
        for x in record.mentions or ()
        if not any(e.start < x.end <= e.end or e.start < x.start < e.end for e in edits)
    }
    bridges = [x for x in record.bridges or () if {x.anaphor, x.antecedent} <= mentions.keys()]
    update = {"text": text, "mentions": list(mentions.values()), "bridges": bridges}
    return record.model_copy(update=update)
