"""The speakers of LitBank's quotations (Sims et al. 2020), as claims."""

from collections import defaultdict
from pathlib import Path

from ..annotations.record import ClaimRecord, EventRecord, Extent, Record
from ..files import located, numbered_lines
from .detokenize import detokenize

_SUBJECTS = ("I", "we", "he", "she", "they")

# A sentence, and a token within it.
_Place = tuple[int, int]


def read_quotations(path: Path | str) -> Record:
    """Read an `.ann` file in quotations/tsv, with its text and its file in coref/tsv.

    LitBank marks few events within speech, so the words that end in "ed" or follow a subject
    pronoun stand in for them. Each is reported by its speaker's nearest mention outside speech.
    """
    path = Path(path)
    sentences = [line.split() for _, line in numbered_lines(path.with_suffix(".txt"))]
    quotes, speakers = _read(path, "QUOTE", "ATTRIB")
    mentions, entities = _read(
        path.resolve().parents[2] / "coref/tsv" / path.name, "MENTION", "COREF"
    )
    spaced = detokenize(sentences, {first[0] for first, _ in quotes.values()})
    outside: dict[str, list[Extent]] = defaultdict(list)
    for name, (first, last) in mentions.items():
        is_quoted = any(start <= first <= end for start, end in quotes.values())
        if name in entities and not is_quoted:
            outside[entities[name]].append(spaced.extent(last[0], last[1], last[1]))
    claims = []
    for name, (first, last) in quotes.items():
        opening = spaced.extent(first[0], first[1], first[1]).start
        own = outside[speakers.get(name, "")]
        source = min(own, key=lambda mention: abs(mention.start - opening), default=None)
        for i in range(first[0], last[0] + 1):
            for j, word in enumerate(sentences[i]):
                is_verb = word.endswith("ed") or (j > 0 and sentences[i][j - 1] in _SUBJECTS)
                if first <= (i, j) <= last and is_verb:
                    start, end = spaced.extent(i, j, j).offsets
                    claims.append(
                        ClaimRecord(start=start, end=end, stance="reported", source=source)
                    )
    events = [EventRecord(id=f"e{i}", start=x.start, end=x.end) for i, x in enumerate(claims)]
    return Record(id=path.stem, text=spaced.text, events=events, claims=claims)


def _read(
    path: Path, span: str, link: str
) -> tuple[dict[str, tuple[_Place, _Place]], dict[str, str]]:
    """The places of the lines of the one kind, and the entities that those of the other give."""
    spans, entities = {}, {}
    for number, line in numbered_lines(path):
        with located(path, number):
            kind, *fields = line.rstrip().split("\t")
            if kind == span:
                a, b, c, d = map(int, fields[1:5])
                spans[fields[0]] = (a, b), (c, d)
            elif kind == link:
                name, entity = fields
                entities[name] = entity
    return spans, entities
