"""Where a pipeline's temporal links go wrong: confusion matrices, with example sentences."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span
from tqdm import tqdm

from ...annotations.record import DCT, Record
from ...errors import DiscourseError
from ...temporal.schemes import VAGUE, Scheme, get_scheme, translate
from ..relations import End, links_of
from .conditions import Trial
from .tables import percent, table

_NONE = "none"
_CONTEXT_CHARS = 300
_CONFUSIONS_SHOWN = 8


class _Outcome(NamedTuple):
    """Of one pair, taken in reading order."""

    gold: str
    predicted: str
    pair_type: str
    # Empty unless both ends are events.
    forms: str
    document: str
    doc: Doc
    pair: tuple[End, End]


def error_report(nlp: Language, records: Sequence[Record], *, raw: bool, examples: int) -> str:
    """A section for each scheme that the records' links are in."""
    if "temporal_linker" not in nlp.pipe_names:
        raise DiscourseError("The pipeline has no temporal_linker, so it makes no links to judge.")
    outcomes: dict[str, list[_Outcome]] = defaultdict(list)
    for gold in tqdm([record for record in records if record.tlinks], unit="doc"):
        trial = Trial(nlp, gold)
        predicted = trial.raw if raw else trial.gold_events
        for name in sorted({link.scheme for link in gold.tlinks or ()}):
            outcomes[name] += _outcomes(trial, predicted, get_scheme(name))
    if not outcomes:
        raise DiscourseError("The corpus has no temporal links.")
    sections = [
        "# Errors in temporal links",
        f"`{nlp.lang}_{nlp.meta['name']}`, {'from raw text' if raw else 'on gold entities'}. "
        "Each pair is taken in reading order, a before b in the text. Rows are the gold, and "
        "columns the prediction. Links are compared as they stand, without closure.",
    ]
    for name, found in outcomes.items():
        sections += [f"## Scheme: {name}", *_sections(found, examples)]
    return "\n\n".join(sections) + "\n"


def _in_reading_order(
    record: Record, scheme: str | None
) -> dict[tuple[End, End], tuple[str, Scheme]]:
    links = {}
    for (a, b), label, own in links_of(record, None if scheme is None else [scheme]):
        is_turned = a == DCT or (b != DCT and b < a)  # type: ignore[operator]
        links[(b, a) if is_turned else (a, b)] = own.inverse[label] if is_turned else label, own
    return links


def _outcomes(trial: Trial, predicted: Record, scheme: Scheme) -> Iterator[_Outcome]:
    gold, found = _in_reading_order(trial.gold, scheme.name), _in_reading_order(predicted, None)
    events = {x.offsets for record in (trial.gold, predicted) for x in record.events or ()}
    # Only where the labellers weighed every pair does a missing link make a prediction wrong.
    for pair in {**gold, **found} if scheme.is_exhaustive else gold:
        right, (answer, own) = gold.get(pair, (VAGUE,))[0], found.get(pair, (VAGUE, scheme))
        is_right = answer in translate(right, scheme, own)
        answer = right if is_right else _nearest(answer, own, scheme, wrong=right)
        kinds = ["writing" if end == DCT else "event" if end in events else "time" for end in pair]
        forms = [_form(trial.doc, end) for end in pair if end in events]
        yield _Outcome(
            _directed(right, scheme),
            _directed(answer, scheme),
            "-".join(kinds),
            "-".join(forms) if len(forms) == 2 else "",
            trial.gold.id,
            trial.doc,
            pair,
        )


def _nearest(answer: str, own: Scheme, scheme: Scheme, *, wrong: str) -> str:
    """A wrong answer in the gold's terms, or in its own if those would make it look right."""
    return next((x for x in translate(answer, own, scheme) if x != wrong), answer.lower())


def _directed(label: str, scheme: Scheme) -> str:
    if label == VAGUE:
        return _NONE
    if label in scheme.turned:
        return f"{scheme.inverse[label]}(b,a)"
    return f"{label}(a,b)" if scheme.turned and scheme.inverse.get(label) != label else label


def _span(doc: Doc, end: End) -> Span:
    return doc.char_span(int(end[0]), int(end[1]), alignment_mode="expand") or doc[:1]


def _form(doc: Doc, end: End) -> str:
    return "verbal" if _span(doc, end).root.pos_ in ("VERB", "AUX") else "nominal"


def _sections(outcomes: list[_Outcome], examples: int) -> Iterator[str]:
    groups: dict[str, list[_Outcome]] = defaultdict(list)
    groups["All but the time of writing"] = [x for x in outcomes if DCT not in x.pair]
    for field in ("pair_type", "forms"):
        for outcome in sorted(outcomes, key=lambda x: getattr(x, field)):
            groups[getattr(outcome, field)].append(outcome)
    groups = {name: group for name, group in groups.items() if name and group}
    header = ["Pairs", "Gold links", "Predicted", "Right", "Precision", "Recall"]
    yield table(header, [_summary(name, group) for name, group in groups.items()])
    for name, group in groups.items():
        yield from (f"### {name}", _matrix(group))
    confusions = defaultdict(list)
    for outcome in outcomes:
        if outcome.gold != outcome.predicted and DCT not in outcome.pair:
            confusions[outcome.gold, outcome.predicted].append(outcome)
    # Missed and spurious links would crowd out the confusions between two labels.
    ranked = sorted(confusions.items(), key=lambda item: -len(item[1]))
    mislabelled = [item for item in ranked if _NONE not in item[0]][:_CONFUSIONS_SHOWN]
    unlinked = [item for item in ranked if _NONE in item[0]][: _CONFUSIONS_SHOWN // 2]
    for (gold, predicted), group in (mislabelled + unlinked) if examples else ():
        yield f"### Gold {gold}, predicted {predicted}: {len(group)}"
        yield "\n".join(map(_example, group[:: max(len(group) // examples, 1)][:examples]))


def _summary(name: str, group: list[_Outcome]) -> list[str]:
    gold, predicted = (sum(x[i] != _NONE for x in group) for i in (0, 1))
    right = sum(x.gold == x.predicted != _NONE for x in group)
    shares = [percent(right / total if total else None) for total in (predicted, gold)]
    return [name, str(gold), str(predicted), str(right), *shares]


def _matrix(group: list[_Outcome]) -> str:
    counts = Counter((x.gold, x.predicted) for x in group)
    labels = sorted({label for pair in counts for label in pair}, key=lambda x: (x == _NONE, x))
    rows = [[gold, *(str(counts[gold, x] or "") for x in labels)] for gold in labels]
    return table(["Gold", *labels], rows)


def _example(outcome: _Outcome) -> str:
    a, b = (_span(outcome.doc, end) for end in outcome.pair)
    text = outcome.doc.text
    before = text[max(a.sent.start_char, a.start_char - _CONTEXT_CHARS // 2) : a.start_char]
    between = text[a.end_char : b.start_char]
    if len(between) > _CONTEXT_CHARS:
        between = f"{between[: _CONTEXT_CHARS // 2]} ... {between[-_CONTEXT_CHARS // 2 :]}"
    after = text[b.end_char : b.sent.end_char][: _CONTEXT_CHARS // 2]
    parts = [_as_text(part) for part in (before, a.text, between, b.text, after, outcome.document)]
    return "- {}**{}**{}**{}**{} ({})".format(*parts).removesuffix(" ()")


def _as_text(text: str) -> str:
    """So that neither Markdown nor a terminal takes it for an instruction."""
    line = "".join(char if char.isprintable() else " " for char in re.sub(r"\s+", " ", text))
    return re.sub(r"([\\`*_\[\]<>|&#~!$])", r"\\\1", line)
