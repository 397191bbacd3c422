"""The words that a clinical text denies outright.

The tagger finds most negation, but is unsteady on a fragment such as "No fever." with no context.
"""

import re
from collections.abc import Iterator

from spacy.tokens import Doc, Span

# After these, every item of a list is denied. After the others, only in a list with "or".
_LIST_CUES = r"den(?:y|ies|ied)|negative for|neg for"
_CUE = re.compile(rf"(?<![\w-])(?:(?P<list>{_LIST_CUES})|no(?! longer| doubt|\.)|without|free of) ")
_CUE_AFTER = re.compile(
    r"[\w-]+ (?:(?:is|are|was|were|ha(?:s|d|ve) been) (?:ruled out|excluded|absent|denied)\b"
    r"|: (?:no|none|absent|denied) ?(?:[.,;]|$))"
)
_CARRIES_ON = re.compile(
    r"\b(evidence|signs?|history|symptoms?|episodes?|complaints?|shortness) of\b"
)
_END = re.compile(
    r"[;:.()]|\b(?:but|however|except|in|on|at|to|of|for|from|with|without|by|after|before|since|"
    r"during|until|despite|when|while|as|than|that|which|who|so|then|s?he|it|they|we|i|patient|"
    r"present(?:s|ed)|show(?:s|ed)|reveal(?:s|ed)|c[ao]mes?|regarding|and \w+[^e]ed|"
    r"is|are|was|were|ha[sd]|have|reports?|reported|admits|endorses|positive|only|just)\b(?! -)"
)
_MAX_ITEM_WORDS = 5


def denied_tokens(doc: Doc) -> set[int]:
    return {token for sentence in doc.sents for token in _denied_in(sentence)}


def _denied_in(sentence: Span) -> Iterator[int]:
    words = [token for token in sentence if not token.is_space]
    text = " ".join(token.lower_ for token in words)
    stretches = [cue.span() for cue in _CUE_AFTER.finditer(text)]
    for cue in _CUE.finditer(text):
        if not text.endswith("not ", 0, cue.start()):
            stretches.append((cue.end(), cue.end() + _reach(text[cue.end() :], bool(cue["list"]))))
    start = 0
    for token in words:
        if any(first <= start < end for first, end in stretches):
            yield token.i
        start += len(token.lower_) + 1


def _reach(rest: str, takes_any_list: bool) -> int:
    """How many characters after a cue are in its scope."""
    joined = _CARRIES_ON.sub(lambda found: found[0].replace(" ", "_"), rest)
    end = _END.search(joined)
    phrase = joined[: end.start()] if end else joined
    reach = 0
    for item in re.finditer(r"((?:, )?(?:n?or |and )|, |^)((?:(?!, |\b(?:n?or|and) ).)+)", phrase):
        if len(item[2].split()) > _MAX_ITEM_WORDS:
            break
        if not reach or takes_any_list or "or " in item[1]:
            reach = item.end()
        if item[1].strip(", "):  # "And" and "or" come before the last item.
            break
    return reach
