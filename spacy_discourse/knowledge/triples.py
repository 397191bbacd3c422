"""Graphs that come as triples: ConceptNet, VerbOcean, and a user's own."""

import csv
import json
import math
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from .lines import parse_lines

_CONCEPTNET_RELATION = re.compile(
    r"(Not)?(Antonym|AtLocation|CapableOf|Causes|CausesDesire|CreatedBy|DefinedAs|DerivedFrom"
    r"|DesireOf|Desires|DistinctFrom|Entails|FormOf|Has(A|Context|Prerequisite|Property)"
    r"|Has(First|Last|)Subevent|HasPain(Character|Intensity)|InheritsFrom|InstanceOf|IsA"
    r"|LocatedNear|LocationOfAction|MadeOf|MannerOf|MotivatedByGoal|PartOf|ReceivesAction"
    r"|RelatedTo|SimilarTo|SymbolOf|Synonym|UsedFor)"
)
_VERBOCEAN_LINE = re.compile(r"(\S.*?) \[([\w-]+)\] (\S.*?) :: (\S+)")
# VerbOcean's marks for pairs whose relation it could not tell.
_NO_RELATION = {"unk", "low-vol"}
_HEADINGS = (
    ("head", "subject", "source", "from", "child", "term"),
    ("relation", "predicate", "type"),
    ("tail", "object", "target", "to", "parent"),
    ("weight", "confidence", "score"),
)


class Triple(NamedTuple):
    head: str
    relation: str
    tail: str
    weight: float = 1.0


def read_triples(path: Path | str) -> Iterator[Triple]:
    """Head, relation, tail and an optional weight, with tabs between.

    Under a header that names them, they may come in any order and among other columns.
    """
    columns: list[int] = []
    first_line = None

    def parse(line: str) -> Triple | None:
        nonlocal columns, first_line
        cells = _split(line)
        if first_line is None:
            first_line, columns = line, _named_columns(cells)
        # Files that were joined repeat the header.
        if columns and line == first_line:
            return None
        if columns:
            cells = [cells[i] if i < len(cells) else "" for i in columns]
        return _triple(cells, ("head", "relation", "tail"))

    return parse_lines(path, parse)


def read_conceptnet(
    path: Path | str, relations: Collection[str] | None = None, *, language: str = "en"
) -> Iterator[Triple]:
    """The official dump of assertions, or lines of relation, head, tail and an optional weight.

    Ends are plain text ("thread needle"), and relations are bare names ("HasSubevent").
    """
    triples = parse_lines(path, lambda line: parse_conceptnet(line, language))
    return (x for x in triples if relations is None or x.relation in relations)


def parse_conceptnet(line: str, language: str = "en") -> Triple | None:
    if line.startswith("/a/"):
        return _assertion(line, language)
    return _triple(_split(line), ("relation", "head", "tail"))


def read_verbocean(path: Path | str) -> Iterator[Triple]:
    """Lines such as `marry [happens-before] divorce :: 11.7`."""

    def parse(line: str) -> Triple | None:
        match = _VERBOCEAN_LINE.fullmatch(line.strip())
        if match is None:
            raise ValueError("expected a line such as 'marry [happens-before] divorce :: 11.7'")
        head, relation, tail, weight = match.groups()
        return None if relation in _NO_RELATION else Triple(head, relation, tail, _weight(weight))

    return parse_lines(path, parse)


def is_conceptnet_line(line: str) -> bool:
    return line.startswith("/a/[") or bool(_CONCEPTNET_RELATION.fullmatch(line.split("\t")[0]))


def is_verbocean_line(line: str) -> bool:
    return bool(_VERBOCEAN_LINE.fullmatch(line.strip()))


def _assertion(line: str, language: str) -> Triple | None:
    cells = line.split("\t")
    if len(cells) != 5:
        raise ValueError(f"an assertion has 5 tab-separated columns, and this has {len(cells)}")
    _, relation, head, tail, details = cells
    prefix = f"/c/{language}/"
    if not (head.startswith(prefix) and tail.startswith(prefix)):
        return None
    try:
        weight = float(json.loads(details)["weight"])
    except (ValueError, LookupError, TypeError):
        raise ValueError("the last column is not JSON with a weight") from None
    head, tail = (end.split("/")[3].replace("_", " ") for end in (head, tail))
    # A negative weight says that the assertion is false.
    return Triple(head, relation.removeprefix("/r/"), tail, weight) if weight > 0 else None


def _named_columns(cells: list[str]) -> list[int]:
    """Where the head, relation, tail and weight are; empty if the line is no header."""
    names = [cell.lower() for cell in cells]
    found = [[names.index(x) for x in known if x in names] for known in _HEADINGS]
    return [places[0] for places in found if places] if all(found[:3]) else []


def _split(line: str) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter="\t", strict=True))
    except csv.Error:
        # Spreadsheets quote the cells of a TSV, and databases do not.
        cells = line.split("\t")
    return [" ".join(cell.split()) for cell in cells]


def _triple(cells: list[str], order: tuple[str, str, str]) -> Triple:
    if len(cells) not in (3, 4):
        raise ValueError(
            f"expected {', '.join(order)} and an optional weight, with tabs between; "
            f"found {len(cells)} column{'s' * (len(cells) != 1)}"
        )
    if not all(cells[:3]):
        raise ValueError(f"the {order[cells.index('')]} is empty")
    weight = _weight(cells[3]) if any(cells[3:]) else 1.0
    return Triple(**dict(zip(order, cells, strict=False)), weight=weight)


def _weight(text: str) -> float:
    try:
        weight = float(text)
    except ValueError:
        weight = math.nan
    if not 0 <= weight < math.inf:
        raise ValueError(f"the weight {text!r} is not a number of 0 or more, such as 0.75")
    return weight
