"""Stances that follow from other labels: from a text's lack of cues, and from its gold trees."""

import re
from collections import defaultdict
from collections.abc import Sequence

from ..annotations.record import ClaimRecord, Extent, Stance, TokenRecord
from ..lang import speech

_STEMS_OF: dict[Stance, tuple[str, ...]] = {
    "alleged": speech.ALLEGING_STEMS + speech.HEARSAY_STEMS,
    "denied": speech.DENYING_STEMS,
    "reported": speech.REPORTING_STEMS,
}
_CUE = re.compile(rf"[\"“”]|``|\b(?:{'|'.join(sum(_STEMS_OF.values(), ()))})", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[a-z0-9]{3}[.!?]\s|\n\s*\n|\Z")
# What a clause shares its source with.
_WITHIN_A_CLAUSE = ("conj", "xcomp", "advcl", "cop", "aux")


def stance_under(word: str) -> Stance | None:
    """That of a clause which this word governs. None if it is no word of speech."""
    return next((x for x, stems in _STEMS_OF.items() if word.lower().startswith(stems)), None)


def vouch_if_plain(text: str, claim: ClaimRecord) -> None:
    """The author vouches for it if, up to its sentence's end, its paragraph quotes nobody."""
    start = text.rfind("\n\n", 0, claim.start) + 1
    ending = _SENTENCE_END.search(text, claim.end - 3)
    before, after = text[start : claim.start], text[claim.end : ending.end() if ending else None]
    if not _CUE.search(before) and not _CUE.search(after):
        claim.stance, claim.source = "vouched", "nobody"


class TreeStances:
    """Reads who says so off Universal Dependencies trees, where these leave no doubt."""

    def __init__(self, text: str, tokens: Sequence[TokenRecord]) -> None:
        self._text, self._tokens = text, tokens
        self._children: dict[int, list[TokenRecord]] = defaultdict(list)
        for token in tokens:
            self._children[token.head].append(token)

    def label(self, claim: ClaimRecord, index: int) -> None:
        """`index` is that of the claim's token."""
        clause = self._tokens[index]
        while clause.dep.startswith(_WITHIN_A_CLAUSE):
            clause = self._tokens[clause.head]
        stance = stance_under(self._word(self._tokens[clause.head]))
        subjects = [x for x in self._children[clause.head] if x.dep == "nsubj"]
        if clause.dep == "ccomp" and stance and subjects:
            is_asserted = self._tokens[clause.head].tag in ("VBD", "VBZ", "VBN", "VBP")
            if is_asserted and self._word(subjects[0]) not in speech.FIRST_PERSON | {"you"}:
                claim.stance = stance
                claim.source = Extent(start=subjects[0].start, end=subjects[0].end)
        else:
            vouch_if_plain(self._text, claim)

    def _word(self, token: TokenRecord) -> str:
        return self._text[token.start : token.end].lower()
