"""Cues read off a Universal Dependencies tree. Trained weights depend on their exact values."""

from spacy.tokens import Token

_NEGATIONS = {"not", "n't", "n’t", "never", "no", "neither", "nor", "without"}
_MAX_DEPTH = 30


def connective(token: Token) -> str:
    """The word that attaches a phrase: "after" in "after she left" and in "after lunch"."""
    words = [child.lower_ for child in token.lefts if child.dep_ in ("mark", "case")]
    words += [child.lower_ for child in token.lefts if child.tag_ == "WRB"]
    return words[0] if words else ""


def auxiliaries(token: Token) -> str:
    words = [child.norm_ for child in token.lefts if child.dep_ in ("aux", "aux:pass", "cop")]
    return words[0] if words else ""


def is_negated(token: Token) -> bool:
    return any(child.lower_ in _NEGATIONS for child in token.children)


def path_to_root(token: Token) -> list[Token]:
    path = [token]
    while path[-1].head != path[-1] and len(path) < _MAX_DEPTH:
        path.append(path[-1].head)
    return path


def sentence_numbers(tokens: list[Token]) -> list[int]:
    """The number of each token's sentence. Sentences of only whitespace do not count."""
    if not tokens:
        return []
    numbers, count, pending = [], 0, False
    for token in tokens[0].doc:
        pending |= bool(token.is_sent_start) and token.i > 0
        if pending and not token.is_space:
            count, pending = count + 1, False
        numbers.append(count)
    return [numbers[token.i] for token in tokens]
