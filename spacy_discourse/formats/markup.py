"""XML as a tree whose elements know their line, for error messages."""

from contextlib import suppress
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ..errors import FormatError
from ..files import read_bytes


class LocatedElement(Element):
    line: int

    def need(self, attribute: str) -> str:
        if attribute not in self.attrib:
            raise ValueError(f"<{self.tag}> has no {attribute}")
        return self.attrib[attribute]


def read_xml(path: Path | str) -> LocatedElement:
    """Tags lose their namespace prefix, and attributes keep theirs. Entities are refused."""
    parser, builder = expat.ParserCreate(), TreeBuilder(element_factory=LocatedElement)

    def start(tag: str, attributes: dict[str, str]) -> None:
        element = builder.start(tag.rpartition(":")[2], attributes)
        element.line = parser.CurrentLineNumber  # type: ignore[attr-defined]

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda tag: builder.end(tag.rpartition(":")[2])
    parser.CharacterDataHandler = builder.data
    parse_file(parser, path)
    return builder.close()  # type: ignore[return-value]


def parse_file(parser: expat.XMLParserType, path: Path | str) -> None:
    """Run a parser's handlers over a file, refusing entities."""

    def refuse_entity(name: str, *_: object) -> None:
        raise FormatError(path, parser.CurrentLineNumber, f"entity {name!r} is not allowed")

    parser.EntityDeclHandler = refuse_entity
    try:
        parser.Parse(read_bytes(path), True)
    except expat.ExpatError as error:
        raise FormatError(path, error.lineno, f"bad XML: {expat.ErrorString(error.code)}") from None
    except FormatError:
        raise
    except (LookupError, ValueError) as error:  # An encoding that expat does not have.
        raise FormatError(path, 1, f"{error}; save the file as UTF-8") from None


def root_tag(path: Path | str) -> str:
    """Empty if there is none. What is wrong further on is for the file's reader to report."""
    parser, tags = expat.ParserCreate(), []
    parser.StartElementHandler = lambda tag, _: tags.append(tag.rpartition(":")[2])
    opening = read_bytes(path)[:20_000]
    with suppress(expat.ExpatError, LookupError, ValueError):
        parser.Parse(opening, False)
    return tags[0] if tags else ""
