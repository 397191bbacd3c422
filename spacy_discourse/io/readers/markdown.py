"""Markdown, as it would be shown. Its rows are cited by the lines of the file."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt

from ...errors import FormatError
from ...files import decode
from ..limits import MAX_MARKUP_BYTES
from .blocks import documents
from .common import Document, Source
from .markup import blocks_of, parse_html

_MAX_NESTING = 100
_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(?=[\w-]+ ?[:=])((?:.*\n){1,200}?)\1[ \t]*$", re.M)
_DATE = re.compile(r"""^(?:date|published|pubdate) ?[:=][ \t]*["']?([^"'\n]*)""", re.M | re.I)
# Any other tag in a sentence is more likely a <placeholder>, and some would hide all that follows.
_INLINE_TAG = re.compile(
    r"<!--|</?(?:a|b|i|u|s|br|em|strong|span|su[bp]|del|ins|img|code|kbd|time)\b"
)


def read(source: Source) -> Iterator[Document]:
    """The text of `source`, dated by its front matter."""
    text = decode(source.read_bytes(MAX_MARKUP_BYTES), source.name, source.encoding)
    text, date = re.sub(r"\r\n?", "\n", text), None
    if front := _FRONT_MATTER.match(text):
        text, date = "\n" * front[0].count("\n") + text[front.end() :], _DATE.search(front[2])
    blocks = blocks_of(parse_html(_to_html(text, source.name), source.name), source.name)
    yield from documents(blocks, source.name, header_date=date[1].strip() if date else "")


def _to_html(text: str, name: str) -> str:
    options = {"breaks": True, "maxNesting": _MAX_NESTING}
    markdown = MarkdownIt("commonmark", options).enable(["table", "strikethrough"])
    tokens = markdown.parse(text)
    for token in tokens:
        line = token.map[0] + 1 if token.map else None
        # The parser drops what lies deeper.
        if token.level >= _MAX_NESTING - 1:
            raise FormatError(name, line, f"it is nested over the limit of {_MAX_NESTING} deep")
        if line and token.type == "html_block":
            token.content = f'<div data-line="{line}"></div>{token.content}'
        elif line and token.type != "inline":
            token.attrSet("data-line", str(line + (token.type == "fence")))
        # The paragraphs of a tight list have no element otherwise.
        token.hidden = False
        for child in token.children or ():
            if child.type == "html_inline" and not _INLINE_TAG.match(child.content.lower()):
                child.type = "text"
    return markdown.renderer.render(tokens, markdown.options, {})
