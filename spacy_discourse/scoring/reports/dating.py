"""The figures of when events happened: their dates, EventTime's labels, and questions."""

from collections.abc import Iterator, Sequence

from ..counts import Counted, Scores
from ..dating import CONFIDENT, Outcome, score_event_dates
from ..eventtime import score_eventtime
from ..questions import answer_questions, score_questions
from . import baselines
from .conditions import Trial
from .metrics import Metric, Scored


def dating_metrics(trials: Sequence[Trial], *, is_eventtime: bool = False) -> Iterator[Metric]:
    """Those that both the corpus and the pipeline have the layers for.

    Args:
        trials: The corpus's documents.
        is_eventtime: Whether its dates follow EventTime's conventions, and so can match exactly.
    """
    tagged = [trial for trial in trials if trial.has("event_tagger")]
    dated = [trial for trial in tagged if trial.gold.event_dates]
    constant = [(trial.gold, baselines.on_day_of_writing(trial.gold)) for trial in dated]
    scores = Scored(score_event_dates, [(trial.gold, trial.raw_dates) for trial in dated])
    guessed = score_event_dates(constant) if any(trial.gold.dct for trial in dated) else None
    for outcome in Outcome:
        yield _share(f"Dated events: {outcome}", f"dating_{outcome}", scores, guessed)
    # With no day of writing, these would repeat the rows above.
    for outcome in Outcome if guessed else ():
        yield _share(f"Events of other days: {outcome}", f"other_day_{outcome}", scores)
    yield _share("Undated events given a day or month", "undated", scores, guessed)
    yield _share(f"Dates scoring {CONFIDENT} or more: right", "confident", scores)
    if is_eventtime:
        scores = Scored(
            score_eventtime, [(trial.gold, trial.gold_event_dates()) for trial in dated]
        )
        yield _share(
            "EventTime accuracy, gold events", "eventtime", scores, score_eventtime(constant)
        )
    asked = [trial for trial in tagged if trial.gold.questions]
    scores = Scored(score_questions, [(t.gold, answer_questions(t.raw_doc, t.gold)) for t in asked])
    for name in ("right", "wrong", "unanswered"):
        yield _share(f"Questions: {name}", f"questions_{name}", scores)


def _share(name: str, key: str, scores: Scored, baseline: Scores | None = None) -> Metric:
    value = scores[f"{key}_r"]
    if isinstance(value, Counted):
        name += f" ({value.counts.found_gold:,} of {value.counts.gold:,})"
    base = baseline[f"{key}_r"] if baseline else None
    return Metric(name, value, baseline=base, interval=scores.interval(key, "r"))
