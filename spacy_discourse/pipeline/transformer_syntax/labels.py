"""A word's labels as strings, and a lemma from a lexicon or as an edit of its word."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from os.path import commonprefix

from spacy.tokens import Token

from ...models.encoder.windows import STRAIGHT_QUOTES

_CASES: dict[str, Callable[[str], str]] = {"lower": str.lower, "same": str, "title": str.capitalize}
_SEPARATOR = "\t"


def labels_of(token: Token) -> dict[str, str | None]:
    """None for what the token was not labelled with."""
    return {
        "tag": token.tag_ or None,
        "morph": f"{token.pos_}{_SEPARATOR}{token.morph}" if token.pos_ else None,
        "lemma": _edit(token.text, token.lemma_) if token.lemma_ not in ("", "_") else None,
        "dep": token.dep_ if token.dep_ not in ("", "ROOT") else None,
    }


def pos_and_morph(label: str) -> tuple[str, str]:
    pos, _, morph = label.partition(_SEPARATOR)
    return pos, morph


def lexicon_key(word: str, tag: str) -> str:
    return f"{word.lower().translate(STRAIGHT_QUOTES)}{_SEPARATOR}{tag}"


def learn_lexicon(tokens: Iterable[Token]) -> dict[str, str]:
    """The usual lemma of each word and tag, but not of names, whose case depends on the text."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for token in tokens:
        if token.lemma_ not in ("", "_") and token.pos_ != "PROPN" and token.is_alpha:
            counts[lexicon_key(token.text, token.tag_)][token.lemma_] += 1
    usual = {key: own.most_common(1)[0][0] for key, own in sorted(counts.items())}
    # The model gets right what stays as it is, and there are many of those.
    return {key: lemma for key, lemma in usual.items() if not key.startswith(lemma + _SEPARATOR)}


def lemma_of(word: str, edits: Iterable[str]) -> str:
    """By the first of the edits that fits the word."""
    for edit in edits:
        case, old, new = edit.split(_SEPARATOR)
        cased = _CASES[case](word.translate(STRAIGHT_QUOTES))
        if cased.endswith(old) and (lemma := cased.removesuffix(old) + new):
            return lemma
    return word


def _edit(word: str, lemma: str) -> str:
    """A change of case, then of the ending. The shortest is chosen."""
    edits = []
    for case, change in _CASES.items():
        cased = change(word.translate(STRAIGHT_QUOTES))
        stem = len(commonprefix([cased, lemma]))
        edits.append((case, cased[stem:], lemma[stem:]))
    return _SEPARATOR.join(min(edits, key=lambda edit: len(edit[1])))
