"""Gives a tokenised corpus the spacing of raw text, and keeps where each token went.

Labels are attached to the result by its checksum, so a change to these rules orphans them.
"""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from ..annotations.record import Extent

_ESCAPES = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
    "``": '"',
    "''": '"',
    "`": "'",
}
_LINE_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_OPENING = re.compile(r"[(\[{“‘`#£€]|``|-L[RSC]B-|[A-Z]{0,2}\$")
_CLOSING = re.compile(
    r"[.,;:!?%)\]}”’']+\"?|''|-R[RSC]B-|n['’]t|['’](?:s|m|d|re|ve|ll)", re.IGNORECASE
)
_CLITICS = {"s", "t", "m", "d", "re", "ve", "ll"}
_DOMAINS = {"com", "org", "net", "gov", "co", "uk"}


class Detokenized(NamedTuple):
    text: str
    # By sentence and then by token, each from 0.
    offsets: list[list[tuple[int, int]]]

    def extent(self, sentence: int, first: int, last: int) -> Extent:
        """The characters from one token of a sentence to another, both included."""
        if not 0 <= sentence < len(self.offsets) or not (
            0 <= first <= last < len(self.offsets[sentence])
        ):
            raise ValueError(f"sentence {sentence} has no tokens {first} to {last}")
        return Extent(start=self.offsets[sentence][first][0], end=self.offsets[sentence][last][1])


def detokenize(
    sentences: Sequence[Sequence[str]], paragraphs: Collection[int], *, split_words: bool = False
) -> Detokenized:
    """Join tokens into a text.

    Args:
        sentences: The tokens of each sentence. Penn Treebank escapes are undone.
        paragraphs: The indices of the sentences that follow a blank line.
        split_words: Whether the tokeniser also cut inside words and numbers, as in "90 - day".

    Returns:
        The text, and the offsets of every token in it.
    """
    text = ""
    offsets: list[list[tuple[int, int]]] = []
    words: list[str] = []  # Those of the current line.
    tokens = [token for sentence in sentences for token in sentence]
    position = 0
    for i, sentence in enumerate(sentences):
        offsets.append([])
        if i in paragraphs and words:
            text, words = text + "\n\n", []
        for j, token in enumerate(sentence):
            position += 1
            if _LINE_BREAK.fullmatch(token) or not token:
                if token and words:
                    text, words = text + "\n", []
                offsets[-1].append((len(text), len(text)))
                continue
            following = "".join(tokens[position : position + 1])
            if words and not (
                _is_attached(words, token, opens_sentence=j == 0)
                or (split_words and _is_inside_word(words, token, following))
            ):
                text += " "
            written = _ESCAPES.get(token, token)
            offsets[-1].append((len(text), len(text) + len(written)))
            text += written
            words.append(token)
    return Detokenized(text, offsets)


def _is_attached(words: Sequence[str], token: str, *, opens_sentence: bool) -> bool:
    """Whether punctuation or a clitic leaves no space between the last word and this token."""
    # A straight quotation mark opens if it is the first, third or fifth of its line.
    is_quoting = sum(word.count('"') for word in words) % 2 == 1
    if token == '"':
        return is_quoting
    if (words[-1] == '"' and is_quoting) or (words[-1] in "'’" and token.lower() in _CLITICS):
        return True
    return bool(_OPENING.fullmatch(words[-1]) or (_CLOSING.fullmatch(token) and not opens_sentence))


def _is_inside_word(words: Sequence[str], token: str, following: str) -> bool:
    before, last = ["", *words][-2:]
    if token in ("-", "/"):
        return _is_compound(last, following)
    if last in ("-", "/"):
        return _is_compound(before, token)
    if before[-1:].isdigit() and token[0].isdigit():
        is_thousands = re.search(r"(?<!\d)\d{1,3}$", before) and re.match(r"\d{3}(?!\d)", token)
        return last in (".", ":") or (last == "," and bool(is_thousands))
    is_initial = re.fullmatch(r"\d*[A-Za-z]", before) and re.fullmatch(r"[A-Za-z](?:['’]s)?", token)
    return last == "." and (bool(is_initial) or token in _DOMAINS)


def _is_compound(left: str, right: str) -> bool:
    """Whether a hyphen joins these words. After a dateline's "LONDON" it is a dash."""
    is_dateline = left.isupper() and len(left) > 3 and (right.istitle() or right == "A")
    return left[-1:].isalnum() and right[:1].isalnum() and not is_dateline
