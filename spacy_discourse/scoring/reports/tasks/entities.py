"""Coreference, kinds, and the names that a summary puts for pronouns, all from raw text."""

from collections.abc import Iterator, Sequence

from spacy.language import Language

from ....annotations.gold import to_record
from ....annotations.record import Record
from ....lang.names import THIRD_PERSON
from ...coreference import score_entities
from ...counts import share
from ...pronouns import judge_pronouns
from ..metrics import Metric

TITLES = {
    "gum": "Entities in GUM",
    "casework": "Entities in legal texts, mail and reports, model-labelled",
}
_METRICS = {"conll": "CoNLL F1", "muc": "MUC", "b_cubed": "B-cubed", "ceaf_e": "CEAF-e"}
_RESOLVER = "entity_resolver"
_UNNEEDED = (
    "event_tagger",
    "section_events",
    "timex_normalizer",
    "event_dater",
    "kg_attributer",
    "temporal_linker",
)


def figures(nlp: Language, name: str, records: Sequence[Record]) -> Iterator[Metric]:
    if _RESOLVER not in nlp.pipe_names:
        return
    later = nlp.pipe_names[nlp.pipe_names.index(_RESOLVER) + 1 :]
    unneeded = [x for x in nlp.pipe_names if x in _UNNEEDED or (x in later and x != "cleaner")]
    docs = list(nlp.pipe((record.text for record in records), disable=unneeded))
    pairs = [(gold, to_record(doc)) for gold, doc in zip(records, docs, strict=True)]
    scores = score_entities(pairs)
    for key, title in _METRICS.items():
        value, precision, recall = (scores[f"{key}_{part}"] for part in "fpr")
        yield Metric(f"{title}, without singletons", value, precision, recall)
    yield Metric(
        "Kind accuracy, on the mentions found", share([x for pair in pairs for x in _kinds(*pair)])
    )
    for title, persons in (
        ("Third-person pronouns", THIRD_PERSON),
        ('"I" and "you"', ("i", "you")),
    ):
        judged = [
            x for pair in zip(docs, records, strict=True) for x in judge_pronouns(*pair, persons)
        ]
        replaced = [x.is_right for x in judged if x.is_right is not None]
        yield Metric(f"{title}: right, of those replaced", share(replaced))
        named = [x.is_right is not None for x in judged if x.has_name]
        yield Metric(f"{title}: replaced, of those that have a name", share(named))
        yield Metric(f"{title}: replaced, of all", share([x.is_right is not None for x in judged]))


def _kinds(gold: Record, predicted: Record) -> list[bool]:
    found = {x.offsets: x.label for x in predicted.mentions or () if x.label}
    return [
        found[x.offsets] == x.label for x in gold.mentions or () if x.label and x.offsets in found
    ]
