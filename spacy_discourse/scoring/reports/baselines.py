"""What no training gives: the figures that ours must be read against."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from itertools import pairwise

from spacy.tokens import Doc

from ...annotations.record import (
    BridgeRecord,
    EventDateRecord,
    EventRecord,
    LinkRecord,
    MentionRecord,
    Record,
)
from ...temporal.schemes import THYME, VAGUE
from ..dating import day_of_writing

_NOT_IN_A_PHRASE = {"case", "cc", "punct", "dep"}


def majority_labels(records: Iterable[Record]) -> dict[str, str]:
    """Each scheme's most frequent relation, VAGUE aside."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for link in (link for record in records for link in record.tlinks or ()):
        if link.relation != VAGUE:
            counts[link.scheme][link.relation] += 1
    return {scheme: count.most_common(1)[0][0] for scheme, count in counts.items()}


def same_label(gold: Record, scheme: str, relation: str) -> Record:
    """Every gold pair, with one relation."""
    links = [link for link in gold.tlinks or () if link.scheme == scheme]
    tlinks = [link.model_copy(update={"relation": relation}) for link in links]
    return gold.model_copy(update={"tlinks": tlinks})


def on_day_of_writing(gold: Record) -> Record:
    """Every gold event, dated to the day that the text was written."""
    today = day_of_writing(gold)
    dates = [EventDateRecord(start=x.start, end=x.end, date=today) for x in gold.event_dates or ()]
    return Record(text=gold.text, event_dates=dates)


def nearest_neighbour(gold: Record, relation: str | None) -> Record:
    """Each event or time linked to the next in the text; by default with CONTAINS."""
    nodes = sorted(gold.nodes, key=lambda node: node.start)
    tlinks = [
        LinkRecord(source=a.id, relation=relation or "CONTAINS", target=b.id, scheme=THYME.name)
        for a, b in pairwise(nodes)
    ]
    return gold.model_copy(update={"tlinks": tlinks})


def every_verb(doc: Doc) -> Record:
    verbs = [token for token in doc if token.pos_ == "VERB"]
    events = [EventRecord(id=str(t.i), start=t.idx, end=t.idx + len(t)) for t in verbs]
    return Record(text=doc.text, events=events)


def noun_subtrees(doc: Doc) -> Record:
    mentions = []
    for token in doc:
        if token.pos_ in ("NOUN", "PROPN", "PRON") and token.dep_ not in ("compound", "flat"):
            words = [t for t in token.subtree if t.dep_ not in _NOT_IN_A_PHRASE]
            phrase = doc[words[0].i : words[-1].i + 1] if words else doc[token.i : token.i + 1]
            mentions.append(
                MentionRecord(id=str(token.i), start=phrase.start_char, end=phrase.end_char)
            )
    return Record(text=doc.text, mentions=mentions)


def majority_share(values: Iterable[object]) -> float | None:
    counts = Counter(value for value in values if value is not None)
    return max(counts.values()) / counts.total() if counts else None


def nearest_mention(record: Record, anaphors: Collection[str]) -> Record:
    """Each anaphor bridged to the mention that ends nearest before it."""
    mentions, bridges = record.mentions or [], []
    for anaphor in (mention for mention in mentions if mention.id in anaphors):
        earlier = [mention for mention in mentions if mention.end <= anaphor.start]
        if earlier:
            nearest = max(earlier, key=lambda mention: (mention.end, -mention.start))
            bridges.append(BridgeRecord(anaphor=anaphor.id, antecedent=nearest.id))
    return record.model_copy(update={"bridges": bridges})


def new_definites(record: Record) -> set[str]:
    """The mentions "the X" whose noun no earlier mention ends in."""

    def words(mention: MentionRecord) -> list[str]:
        return record.text[mention.start : mention.end].lower().split()

    seen, found = set(), set()
    for mention in sorted(record.mentions or (), key=lambda m: (m.start, -m.end)):
        if words(mention)[:-1] == ["the"] and words(mention)[-1] not in seen:
            found.add(mention.id)
        seen.update(words(mention)[-1:])
    return found
