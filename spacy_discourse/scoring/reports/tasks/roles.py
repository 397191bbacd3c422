"""The figures of the role labeller: from raw text, with PropBank's predicates given."""

from collections.abc import Iterator, Sequence

from spacy.language import Language

from ....annotations import store
from ....annotations.gold import covering_span, to_record
from ....annotations.record import Record
from ...roles import score_roles
from ..metrics import Metric, Scored

TITLES = {"propbank": "Roles: PropBank over the English Web Treebank"}

_LABELLER = "role_labeller"
_NAMES = {"roles": "Labelled F1 by argument head", "roles_core": "The same, ARG0 and ARG1 only"}


def figures(nlp: Language, name: str, records: Sequence[Record]) -> Iterator[Metric]:
    if _LABELLER not in nlp.pipe_names:
        return
    after_syntax = nlp.pipe_names[nlp.pipe_names.index("event_tagger") :]
    pairs = []
    for gold in records:
        doc = nlp(gold.text, disable=after_syntax)
        doc.spans[store.EVENTS] = [x for own in gold.roles or () if (x := covering_span(doc, own))]
        pairs.append((gold, to_record(nlp.get_pipe(_LABELLER)(doc))))
    scores = Scored(score_roles, pairs)
    for key, title in _NAMES.items():
        value, precision, recall = (scores[f"{key}_{part}"] for part in "fpr")
        yield Metric(title, value, precision, recall, interval=scores.interval(key))
