"""Sentence breaks that the layout shows, set before the parser decides the rest."""

import re

from spacy.tokens import Doc

_LIST_MARKER = re.compile(r"(?:[-*•–]|\d{1,2}[.)])\s")


def mark_paragraphs(doc: Doc) -> Doc:
    """Start a sentence after each blank line and at each item of a list."""
    if doc.has_annotation("DEP"):
        return doc
    text = doc.text
    for token in doc[1:-1]:
        if token.is_space and "\n" in token.text:
            following = token.nbor()
            if token.text.count("\n") > 1 or _LIST_MARKER.match(text, following.idx):
                following.is_sent_start = True
    return doc
