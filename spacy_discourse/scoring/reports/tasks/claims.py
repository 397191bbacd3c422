"""The figures of the claim detector: from raw text, with the labelled events given."""

from collections.abc import Iterator, Sequence

from spacy.language import Language

from ....annotations import store
from ....annotations.gold import covering_span, to_record
from ....annotations.record import Record
from ...claims import score_claims
from ...counts import share
from ..metrics import Metric, Scored

TITLES = {
    "uds": "Claims: UDS over the English Web Treebank",
    "marked": "Claims: legal texts, news, mail and inquiries, model-labelled",
    "wikinews": "Claims: Wikinews, model-labelled",
}

_DETECTOR = "claim_detector"
_F1 = {"alleged": "Alleged or denied: F1", "source": "Source of a report or a claim: F1"}


def figures(nlp: Language, name: str, records: Sequence[Record]) -> Iterator[Metric]:
    if _DETECTOR not in nlp.pipe_names:
        return
    after_encoding = nlp.pipe_names[nlp.pipe_names.index("transformer") + 1 :]
    pairs = []
    for gold in records:
        doc = nlp(gold.text, disable=after_encoding)
        doc.spans[store.EVENTS] = [x for own in gold.claims or () if (x := covering_span(doc, own))]
        pairs.append((gold, to_record(nlp.get_pipe(_DETECTOR)(doc))))
    scores = Scored(score_claims, pairs)
    labels = [x.happened for gold in records for x in gold.claims or () if x.happened is not None]
    yield Metric(
        f"Whether it happened: accuracy ({len(labels):,} events)",
        scores["happened_r"],
        baseline=max(share(labels) or 0, share([not label for label in labels]) or 0),
        interval=scores.interval("happened", "r"),
    )
    # UDS has no stances of its own: those are read off its trees, and only teach.
    for key, title in _F1.items() if name != "uds" else ():
        value, precision, recall = (scores[f"{key}_{part}"] for part in "fpr")
        yield Metric(title, value, precision, recall, interval=scores.interval(key))
