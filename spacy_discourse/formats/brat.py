"""brat's standoff format, with THYME's names: NAME.ann beside NAME.txt."""

import re
import warnings
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from ..annotations.record import DCT, EventRecord, Record, TimexRecord
from ..errors import FormatError
from ..files import located, numbered_lines, ways_of_counting
from ..temporal.schemes import THYME
from ..timex.creation_time import date_of_writing
from .thyme_terms import REFINED_RELATIONS, event_fields, thyme_link

_TIMES = ("DATE", "TIME", "DURATION", "SET", "PREPOSTEXP", "QUANTIFIER")
_SPANS = ("EVENT", "TIMEX3", "TIMEX", "SECTIONTIME", "DOCTIME", *_TIMES)
_ATTRIBUTES = ("TYPE", "POLARITY", "NEGATED", "MODALITY", "DOCTIMEREL", "CLASS", "VALUE")
_SYNONYMS = {"CONTEXTUALMODALITY": "MODALITY", "NEGATION": "NEGATED"}
_SPAN = re.compile(r"(T\S+)\s+(\S+) (\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*)\s(.*)")


@dataclass
class _Span:
    line: int
    kind: str
    pieces: list[tuple[int, int]]
    words: str
    attributes: dict[str, str] = field(default_factory=dict)

    def is_in(self, text: str) -> bool:
        return " ".join(text[a:b] for a, b in self.pieces).split() == self.words.split()


@dataclass
class _Reader:
    spans: dict[str, _Span] = field(default_factory=dict)
    # One of brat's own events stands for its trigger.
    triggers: dict[str, str] = field(default_factory=dict)
    attributes: list[tuple[int, str, str, str]] = field(default_factory=list)
    relations: list[tuple[int, str, str, str]] = field(default_factory=list)
    unknown: set[str] = field(default_factory=set)

    def read(self, number: int, line: str) -> None:
        if match := _SPAN.fullmatch(line):
            if match[1] in self.spans:
                raise ValueError(f"the id {match[1]!r} is used more than once")
            pieces = [(int(a), int(b)) for a, b in map(str.split, match[3].split(";"))]
            self.spans[match[1]] = _Span(number, self._known(match[2], _SPANS), pieces, match[4])
            return
        match line[0], line.split():
            case "E", [name, trigger, *_]:
                self.triggers[name] = trigger.rpartition(":")[2]
            case "A" | "M", [_, kind, owner, *value]:
                attribute = self._known(kind, (*_ATTRIBUTES, "EXPERIENCER"))
                self.attributes.append((number, owner, attribute, " ".join(value)))
            case "R" | "*", [_, kind, *ends] if len(ends) > 1:
                names = [x.rpartition(":")[2] for x in ends]
                if label := self._known(kind, (*THYME.labels, *REFINED_RELATIONS)):
                    self.relations += [(number, a, label, b) for a, b in pairwise(names)]
            case "#" | "N", _:
                pass
            case _:
                raise ValueError(f"this is not a line of brat's format: {line[:40]!r}")

    def _known(self, name: str, known: tuple[str, ...]) -> str:
        folded = name.upper().replace("-", "_")
        folded = _SYNONYMS.get(folded, folded)
        if folded not in known:
            self.unknown.add(name)
        return folded if folded in known else ""

    def node(self, name: str, place: str) -> str | None:
        name = self.triggers.get(name, name)
        if name not in self.spans:
            warnings.warn(f"{place}: skipped what names the unknown id {name!r}", stacklevel=3)
            return None
        return {"": None, "DOCTIME": DCT}.get(self.spans[name].kind, name)


def read_brat(path: Path | str) -> Record:
    """Read a document in brat's standoff format. A discontinuous span takes in its gaps.

    Args:
        path: NAME.ann, with NAME.txt beside it.

    Returns:
        Its events, times and links, in the `thyme` scheme.

    Raises:
        FormatError: The file cannot be read as brat, or does not fit its text.
    """
    path, reader = Path(path).with_suffix(".ann"), _Reader()
    for number, line in numbered_lines(path):
        with located(path, number):
            if line.strip():
                reader.read(number, line.lstrip())
    if reader.unknown:
        names = ", ".join(sorted(reader.unknown))
        warnings.warn(f"{path}: passed over the unknown types {names}", stacklevel=2)
    text, written = _text(path, list(reader.spans.values())), None
    events, timexes, links = [], [], []
    for number, owner, key, value in reader.attributes:
        if (node := reader.node(owner, f"{path}, line {number}")) in reader.spans:
            reader.spans[str(node)].attributes[key] = value
    for name, span in reader.spans.items():
        start, end, get = min(span.pieces)[0], max(x for _, x in span.pieces), span.attributes.get
        if span.kind == "DOCTIME":
            written = written or span.words
        elif span.kind == "EVENT":
            polarity = "NEG" if get("NEGATED") in ("", "true", "True") else get("POLARITY", "POS")
            fields = event_fields(get("TYPE"), polarity, get("MODALITY"))
            fields["experiencer"] = get("EXPERIENCER", "").lower() or None
            events.append(EventRecord(id=name, start=start, end=end, **fields))
        elif span.kind:
            label = span.kind if span.kind in _TIMES else get("CLASS") or get("TYPE") or "DATE"
            timexes.append(
                TimexRecord(id=name, start=start, end=end, label=label.upper(), value=get("VALUE"))
            )
        if relation := get("DOCTIMEREL"):
            with located(path, span.line):
                links.append(thyme_link(name, relation, DCT))
    for number, first, label, second in reader.relations:
        source, target = (reader.node(x, f"{path}, line {number}") for x in (first, second))
        if source and target and source != target:
            links.append(thyme_link(source, label, target))
    dct = date_of_writing(written, path)
    with located(path, None):
        return Record(
            id=path.stem, text=text, dct=dct, events=events, timexes=timexes, tlinks=links
        )


def files_of(path: Path) -> list[Path]:
    """A document's text and its labels."""
    return [path.with_suffix(".txt"), path.with_suffix(".ann")]


def _text(path: Path, spans: list[_Span]) -> str:
    """The spans' words tell how its characters were counted."""
    file = path.with_suffix(".txt")
    text = max(ways_of_counting(file), key=lambda x: sum(span.is_in(x) for span in spans))
    for span in spans:
        if not span.is_in(text):
            raise FormatError(path, span.line, f"{file.name} has no {span.words!r} at that place")
    return text
