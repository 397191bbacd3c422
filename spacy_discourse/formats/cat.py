"""The XML of the CAT annotation tool, in which StoryLine, ECB+ and TimeLine are written."""

from dataclasses import dataclass
from pathlib import Path
from typing import cast

from ..annotations.record import Extent
from ..errors import FormatError
from ..files import located
from .detokenize import Detokenized
from .markup import LocatedElement, read_xml

# The index of a sentence, and of a token within it.
Position = tuple[int, int]


@dataclass
class Markable:
    element: LocatedElement
    # Empty for what the labellers inferred and the text does not name.
    tokens: list[Position]

    def extent(self, joined: Detokenized) -> Extent | None:
        """From its first token to its last. None if it has none in the text."""
        kept = [(i, j) for i, j in self.tokens if i < len(joined.offsets) and joined.offsets[i]]
        offsets = [joined.offsets[i][j] for i, j in kept]
        return Extent(start=min(offsets)[0], end=max(offsets)[1]) if offsets else None


@dataclass
class CatDocument:
    root: LocatedElement
    sentences: list[list[str]]
    markables: dict[str, Markable]


def read_cat(path: Path | str) -> CatDocument:
    """Read a document's tokens, and its markables by their `m_id`."""
    root = read_xml(path)
    sentences: list[list[str]] = []
    positions: dict[str, Position] = {}
    for token in cast(list[LocatedElement], root.findall("token")):
        with located(path, token.line):
            index = int(token.need("sentence"))
            if not 0 <= index < len(root):
                raise ValueError(f"there is no sentence {index}")
            sentences += [[] for _ in range(index + 1 - len(sentences))]
            positions[token.need("t_id")] = index, len(sentences[index])
            sentences[index].append((token.text or "").strip())
    if not sentences:
        raise FormatError(path, root.line, "the document has no <token> element")
    markables = {}
    for element in cast(list[LocatedElement], root.findall("Markables/*")):
        with located(path, element.line):
            anchors = [anchor.get("t_id", "") for anchor in element.findall("token_anchor")]
            if unknown := set(anchors) - set(positions):
                raise ValueError(f"no token has the id {min(unknown)!r}")
            markables[element.need("m_id")] = Markable(element, [positions[x] for x in anchors])
    return CatDocument(root, sentences, markables)
