"""WebAnno TSV 3, with a layer of mentions and a layer of edges between them, as in GUMBridge."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import networkx

from ..annotations.record import BridgeRecord, MentionRecord, Record
from ..errors import FormatError
from ..files import columns, located, numbered_lines

_SEPARATOR = re.compile(r"(?<!\\)\|")
_VALUE = re.compile(r"(.*?)(?:(?<!\\)\[(\d+)\])?")
_EDGE = re.compile(r"(\d+-\d+)(?:\[(\d+)_(\d+)\])?")
_OFFSETS = re.compile(r"(\d+)-(\d+)")


@dataclass
class _Reader:
    # Feature names by column, for each layer, in the order of the columns.
    layers: list[tuple[str, list[str]]] = field(default_factory=list)
    text: str = ""
    last_end: int = 0
    mentions: dict[str, MentionRecord] = field(default_factory=dict)
    # Line, type, later mention, earlier mention.
    edges: list[tuple[int, str, str, str]] = field(default_factory=list)

    def read_header(self, line: str) -> None:
        name, *features = line.strip().removeprefix("#").split("|")
        self.layers.append((name[:4], features or [""]))

    def read_token(self, number: int, line: str) -> None:
        if not self.layers:
            raise ValueError("a token comes before any #T_SP header; is this WebAnno TSV 3?")
        cells = iter(columns(line, 3 + sum(len(features) for _, features in self.layers)))
        address, offsets, word = next(cells), next(cells), next(cells)
        rows = [(kind, {name: next(cells) for name in names}) for kind, names in self.layers]
        if not word:
            raise ValueError("the third column holds no token")
        if "." in address:
            raise ValueError("annotations on a part of a token are not supported")
        extent = self._append(offsets, re.sub(r"\\(->|[\\\[\]|_;*])", r"\1", word))
        for kind, row in rows:
            if kind == "T_SP" and "entity" in row:
                self._read_mentions(address, extent, row)
            elif kind == "T_RL" and row.get("type", "_") != "_":
                self._read_edges(number, address, row["type"], list(row.values())[-1])

    def _append(self, offsets: str, word: str) -> tuple[int, int]:
        # The file counts UTF-16 units, so its offsets only tell where the gaps are.
        match = _OFFSETS.fullmatch(offsets)
        if match is None:
            raise ValueError(f"expected offsets such as 0-5, found {offsets!r}")
        if self.text and int(match[1]) > self.last_end:
            self.text += " "
        self.last_end = int(match[2])
        self.text += word
        return len(self.text) - len(word), len(self.text)

    def _read_mentions(self, address: str, extent: tuple[int, int], row: dict[str, str]) -> None:
        statuses = _values(row.get("infstat", "_"), address)
        for name, label in _values(row["entity"], address).items():
            mention = MentionRecord(
                id=name, start=extent[0], end=extent[1], label=label, status=statuses.get(name)
            )
            self.mentions.setdefault(name, mention).end = extent[1]

    def _read_edges(self, number: int, address: str, types: str, sources: str) -> None:
        if len(_SEPARATOR.split(types)) != len(sources.split("|")):
            raise ValueError(f"the edge types {types!r} do not match the edges {sources!r}")
        for kind, source in zip(_SEPARATOR.split(types), sources.split("|"), strict=True):
            match = _EDGE.fullmatch(source)
            if match is None:
                raise ValueError(f"expected an edge such as 2-3[4_1], found {source!r}")
            later, earlier = _mention_id(match[2], match[1]), _mention_id(match[3], address)
            self.edges.append((number, kind, later, earlier))


def read_webanno(path: Path | str) -> Record:
    """Read a document in WebAnno TSV 3, as GUMBridge has them.

    Args:
        path: The file. Its stem becomes the record's id.

    Returns:
        Its mentions, entities and bridges.

    Raises:
        FormatError: The file cannot be read as WebAnno TSV, or has no layer of entities.
    """
    reader = _Reader()
    for number, line in numbered_lines(path):
        with located(path, number):
            if line.startswith("#T_"):
                reader.read_header(line)
            elif line.strip() and not line.startswith("#"):
                reader.read_token(number, line)
    if not any(kind == "T_SP" and "entity" in names for kind, names in reader.layers):
        raise FormatError(path, 1, "no #T_SP layer has the feature 'entity'")
    has_edges = any(kind == "T_RL" for kind, _ in reader.layers)
    entities = networkx.utils.UnionFind(reader.mentions)
    bridges = []
    for number, kind, later, earlier in reader.edges:
        for name in (later, earlier):
            if name not in reader.mentions:
                raise FormatError(path, number, f"an edge names the unknown mention {name}")
        if kind.startswith("bridge:"):
            kinds = kind.removeprefix("bridge:").replace("\\", "").split(";")
            bridges.append(BridgeRecord(anaphor=later, antecedent=earlier, kinds=kinds))
        elif kind != "bridge":  # A bare "bridge" is a split antecedent.
            entities.union(later, earlier)
    if has_edges:
        first: dict[str, str] = {}
        for name, mention in reader.mentions.items():
            mention.entity = first.setdefault(entities[name], name)
    with located(path, None):
        return Record(
            id=Path(path).stem,
            text=reader.text,
            mentions=list(reader.mentions.values()),
            bridges=bridges if has_edges else None,
        )


def _values(cell: str, address: str) -> dict[str, str | None]:
    """A cell's values by mention id."""
    matches = [] if cell == "_" else [_VALUE.fullmatch(x) for x in _SEPARATOR.split(cell)]
    return {_mention_id(m[2], address): None if m[1] == "*" else m[1] for m in matches if m}


def _mention_id(number: str | None, address: str) -> str:
    """A lone one-token mention has no number, and goes by its token's address."""
    return address if number in (None, "0") else str(number)
