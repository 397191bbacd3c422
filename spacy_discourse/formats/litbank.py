"""LitBank's coreference (Bamman et al. 2020), with its quotations (Sims et al. 2020)."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import networkx

from ..annotations.record import MentionRecord, Record
from ..files import columns, located, numbered_lines
from .detokenize import detokenize

# LitBank's kinds of entity, by GUM's names for them.
_KINDS = {"PER": "person", "ORG": "organization", "VEH": "object"}
_KINDS |= dict.fromkeys(("FAC", "GPE", "LOC"), "place")
_SENTENCES_IN_A_PARAGRAPH = 6


class _Quotation(NamedTuple):
    first_sentence: int
    first_token: int
    last_sentence: int
    speaker: str


def read_litbank(path: Path | str) -> Record:
    """Read the opening of one novel.

    Args:
        path: An `.ann` file in coref/tsv. Its text is beside it, and its quotations are in
            quotations/tsv.

    Returns:
        Its mentions of people, places, organisations and vehicles, which are `partial`. An
        apposition or a predicate belongs to the entity that it describes, as in GUM.

    Raises:
        FormatError: A file is missing, or is not in LitBank's format.
    """
    path = Path(path)
    sentences = [line.split() for _, line in numbered_lines(path.with_suffix(".txt"))]
    quotations = _quotations(path.resolve().parents[2] / "quotations" / "tsv" / path.name)
    spaced = detokenize(sentences, set(_paragraphs(len(sentences), quotations)))
    mentions = {}
    entities = networkx.utils.UnionFind()
    for number, line in numbered_lines(path):
        with located(path, number):
            if line.startswith("MENTION"):
                _, name, *places, _, kind, _ = columns(line, 9)
                first, last = (
                    spaced.extent(int(sentence), int(token), int(token))
                    for sentence, token in (places[:2], places[2:])
                )
                mentions[name] = MentionRecord(
                    id=name, start=first.start, end=last.end, label=_KINDS.get(kind)
                )
            elif line.strip():
                entities.union(*columns(line, 3)[1:])
    firsts: dict[str, str] = {}
    for name, mention in mentions.items():
        mention.entity = firsts.setdefault(entities[name], name)
    with located(path, None):
        return Record(
            id=path.stem, text=spaced.text, mentions=list(mentions.values()), partial=["mentions"]
        )


def _quotations(path: Path) -> list[_Quotation]:
    places, speakers = {}, {}
    for number, line in numbered_lines(path):
        with located(path, number):
            if line.startswith("QUOTE"):
                _, name, sentence, token, last, *_ = line.split("\t")
                places[name] = int(sentence), int(token), int(last)
            elif line.strip():
                _, name, speaker = columns(line, 3)
                speakers[name] = speaker
    return sorted(_Quotation(*place, speakers.get(name, "")) for name, place in places.items())


def _paragraphs(count: int, quotations: Sequence[_Quotation]) -> Iterator[int]:
    """The files keep no paragraphs. In print, each new speaker starts one."""
    turns = {
        x.first_sentence
        for before, x in zip([None, *quotations], quotations, strict=False)
        if before is None
        or (before.speaker != x.speaker and before.last_sentence < x.first_sentence)
    }
    quoted = {i for x in quotations for i in range(x.first_sentence + 1, x.last_sentence + 1)}
    last = 0
    for i in range(count):
        if i in turns or (i - last >= _SENTENCES_IN_A_PARAGRAPH and i not in quoted):
            yield (last := i)
