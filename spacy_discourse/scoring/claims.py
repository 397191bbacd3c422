"""Whether events were rightly said to have happened, to be alleged, and to come from a source."""

import re
from collections.abc import Sequence

from ..annotations.record import ClaimRecord, Extent
from .counts import Compared, Counts, Scores
from .dating import most_overlapping

_UNVOUCHED = ("alleged", "denied")
# What lies between two words of one name.
_WITHIN_A_NAME = re.compile(r"(?: [A-Z][\w.'’-]*)* ")


def score_claims(pairs: Sequence[Compared]) -> Scores:
    """Score the `claims` of predictions, over the gold events that they have.

    Returns:
        `happened_r`, an accuracy. `alleged_f` and its parts, for what is alleged or denied.
        `source_f` and its parts, for the sources of what is reported or alleged.
    """
    counts = {name: Counts() for name in ("happened", "alleged", "source")}
    for gold, predicted in pairs:
        for theirs in gold.claims or ():
            if (ours := most_overlapping(theirs, predicted.claims or ())) is None:
                continue
            if theirs.happened is not None:
                counts["happened"].add(predicted=1, gold=1, right=theirs.happened == ours.happened)
            if theirs.stance is not None:
                found, wanted = (x.stance in _UNVOUCHED for x in (ours, theirs))
                counts["alleged"].add(predicted=found, gold=wanted, right=found and wanted)
            if theirs.source is not None:
                a, b = _claimant(ours), _claimant(theirs)
                is_right = bool(a and b and _are_one_name(gold.text, a, b))
                counts["source"].add(predicted=bool(a), gold=bool(b), right=is_right)
    return {key: x for name, own in counts.items() for key, x in own.scores(name).items()}


def _claimant(claim: ClaimRecord) -> Extent | None:
    return claim.source if isinstance(claim.source, Extent) and claim.stance != "denied" else None


def _are_one_name(text: str, *words: Extent) -> bool:
    """The same word, wherever it stands, or two words of one run of capitalised ones."""
    first, second = sorted(words, key=lambda word: word.offsets)
    if first.end > second.start or text[first.start : first.end] == text[second.start : second.end]:
        return True
    are_capitalised = text[first.start].isupper() and text[second.start].isupper()
    return are_capitalised and bool(_WITHIN_A_NAME.fullmatch(text, first.end, second.start))
