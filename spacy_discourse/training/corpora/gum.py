"""GUM's trees, dates and real spacing, for GUMBridge's tokenised texts."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import Path

from spacy.util import registry

from ...annotations.record import Record
from ...formats import read_conllu
from ..declarations import Layer


@registry.misc("spacy-discourse.GumTreebankLayer.v1")
def build_gum_treebank_layer_v1(folder: str) -> Layer:
    """Give each record its text and trees from the treebank. Rules respace those that it lacks.

    Args:
        folder: Holds a CoNLL-U file named after each document. Relative to the assets.
    """

    def add_layer(records: Sequence[Record], assets: Path) -> None:
        for record in records:
            treebank = assets / folder / f"{record.id}.conllu"
            if treebank.exists():
                (parsed,) = read_conllu(treebank)
                _respace(record, parsed.text)
                record.tokens, record.dates, record.dct = parsed.tokens, parsed.dates, parsed.dct
            else:
                _respace(record, _detokenize(record.text))

    return add_layer


def _detokenize(text: str) -> str:
    text = re.sub(r" (?=[.,;:!?%)\]”](?: |$)|(?:n['’]t|['’](?:s|m|d|re|ve|ll))\b)", "", text)
    return re.sub(r"(?<=[(\[“$]) ", "", text)


def _respace(record: Record, text: str) -> None:
    """Move a record's mentions to a text with the same words and other spacing."""
    old = [i for i, char in enumerate(record.text) if not char.isspace()]
    new = [i for i, char in enumerate(text) if not char.isspace()]
    before, after = "".join(record.text.split()), "".join(text.split())
    if before == after:
        moved = dict(zip(old, new, strict=True))
    else:
        # The two releases differ in a few typos; a changed stretch maps to its replacement.
        moved = {
            old[i]: new[min(j1 + i - i1, max(j2 - 1, 0))]
            for _, i1, i2, j1, j2 in SequenceMatcher(None, before, after).get_opcodes()
            for i in range(i1, i2)
        }
    for mention in record.mentions or ():
        mention.start, mention.end = moved[mention.start], moved[mention.end - 1] + 1
    record.text = text
