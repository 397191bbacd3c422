"""QA-TempEval's questions (Llorens et al. 2015), answered by `timeline.relation`."""

from collections.abc import Sequence

from spacy.tokens import Doc, Span

from ..annotations import attributes, store
from ..annotations.record import Extent, QuestionRecord, Record
from ..temporal.schemes import INTERVAL
from ..timeline.timeline import Timeline
from .counts import Compared, Counts, Scores
from .dating import most_overlapping

_SYNONYMS = dict.fromkeys(("IDENTITY", "DURING", "DURING_INV"), "SIMULTANEOUS")
# Relations that are finer than a timeline's, and the answer of ours that leaves each open.
_FINER = {
    "IBEFORE": "BEFORE",
    "IAFTER": "AFTER",
    "BEGINS": "IS_INCLUDED",
    "ENDS": "IS_INCLUDED",
    "BEGUN_BY": "INCLUDES",
    "ENDED_BY": "INCLUDES",
}


def answer_questions(doc: Doc, gold: Record) -> Record:
    """The gold's questions, with the answers that a processed Doc gives.

    The answer is "unknown" if an event or time was not found, or the two are not ordered.
    """
    timeline = Timeline(doc)
    spans = {store.offsets(x): x for x in store.spans_of(doc, store.EVENTS, store.TIMEXES)}
    extents = [Extent(start=start, end=end) for start, end in spans]

    def find(end: Extent | str) -> Span | None:
        found = most_overlapping(end, extents) if isinstance(end, Extent) else None
        return spans[found.offsets] if found else None

    def relation(question: QuestionRecord) -> str | None:
        source, target = find(question.source), find(question.target)
        if source is not None and target is not None:
            return timeline.relation(source, target)
        if source is not None and question.target == "dct":
            return _doc_time(source)
        if target is not None and question.source == "dct":
            return INTERVAL.inverse.get(_doc_time(target) or "")
        return None

    questions = [
        question.model_copy(update={"answer": _answer(question.relation, relation(question))})
        for question in gold.questions or ()
    ]
    return Record(text=gold.text, questions=questions)


def _doc_time(event: Span) -> str | None:
    return attributes.stored(event, store.EVENTS).get("doc_time")


def _answer(asked: str, found: str | None) -> str:
    if found in (None, "VAGUE", _FINER.get(asked)):
        return "unknown"
    return "yes" if found == _SYNONYMS.get(asked, asked) else "no"


def score_questions(pairs: Sequence[Compared]) -> Scores:
    """The shares `questions_right_r`, `questions_wrong_r` and `questions_unanswered_r`.

    "Unknown" is right where the gold says so too, and otherwise counts as unanswered.
    """
    counts = {f"questions_{name}": Counts() for name in ("right", "wrong", "unanswered")}
    for gold, predicted in pairs:
        for theirs, ours in zip(gold.questions or (), predicted.questions or (), strict=True):
            missed = "unanswered" if ours.answer == "unknown" else "wrong"
            outcome = "right" if ours.answer == theirs.answer else missed
            for name, found in counts.items():
                found.add(predicted=1, gold=1, right=name == f"questions_{outcome}")
    return {f"{name}_r": found.scores(name)[f"{name}_r"] for name, found in counts.items()}
