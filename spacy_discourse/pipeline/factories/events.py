"""The factories that find events and times, and date them."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.util import registry
from thinc.api import Model

from .defaults import SYNTAX, TRF_DATA, head

_EVENT_LOSS_WEIGHTS = {
    "event": 2.0,
    "timex": 2.0,
    "event_class": 0.3,
    "tense": 0.3,
    "aspect": 0.3,
    "negated": 0.5,
    "actual": 0.7,
    "modality": 0.5,
    "timex_type": 0.3,
}


def _domain_times(clinical: bool) -> Any:
    from ..time_grammar import DomainTimes

    return registry.get("misc", "spacy-discourse.ClinicalTimes.v1")() if clinical else DomainTimes()


@Language.factory(
    "discourse_event_tagger",
    requires=[TRF_DATA, *SYNTAX],
    assigns=["doc.spans", "span._.event"],
    default_config={
        "model": head("EventTagger.v1"),
        "threshold": 0.3,
        "extra_threshold": 0.6,
        "actual_threshold": 0.2,
        "keep_spans": False,
        "time_grammar": False,
        "clinical_times": False,
        "loss_weights": _EVENT_LOSS_WEIGHTS,
    },
    default_score_weights={"events_f": 1.0, "timexes_f": 1.0},
)
def make_event_tagger(
    nlp: Language,
    name: str,
    model: Model,
    threshold: float,
    actual_threshold: float,
    keep_spans: bool,
    time_grammar: bool,
    clinical_times: bool,
    loss_weights: dict[str, float],
    extra_threshold: float = 0.6,
) -> Callable:
    """Finds events and time expressions, and sets each event's attributes.

    Args:
        nlp: The pipeline.
        name: The component's name.
        model: The classifier, `spacy-discourse.EventTagger.v1` or `.v2`.
        threshold: The least probability of an event.
        actual_threshold: The least probability for an event to be `actual`.
        keep_spans: Keep the spans that are on the Doc, and add the others found.
        time_grammar: Let the grammar of dates add time expressions and correct their boundaries.
        clinical_times: Add the clinical forms to that grammar.
        loss_weights: What each output counts for in training.
        extra_threshold: The least probability of an event that the second head adds.
    """
    from ..event_tagger.component import EventTagger

    return EventTagger(
        nlp.vocab,
        model,
        name,
        threshold=threshold,
        extra_threshold=extra_threshold,
        actual_threshold=actual_threshold,
        keep_spans=keep_spans,
        time_grammar=time_grammar,
        domain_times=_domain_times(clinical_times),
        loss_weights=loss_weights,
    )


@Language.factory(
    "discourse_timex_finder",
    assigns=["doc.spans"],
    default_config={"clinical": False},
)
def make_timex_finder(nlp: Language, name: str, clinical: bool) -> Callable:
    """Finds time expressions by rule alone, and puts them in `doc.spans["timexes"]`.

    Args:
        nlp: The pipeline.
        name: The component's name.
        clinical: Also find clinical times, such as "POD#3".
    """
    from ..timex_finder import TimexFinder

    return TimexFinder(name, domain=_domain_times(clinical))


@Language.factory(
    "discourse_timex_normalizer",
    requires=["doc.spans"],
    assigns=["span._.timex"],
    default_config={"day_first": False, "narrative": None, "clinical": False, "country": None},
)
def make_timex_normalizer(
    nlp: Language,
    name: str,
    day_first: bool,
    narrative: bool | None,
    clinical: bool,
    country: str | None = None,
) -> Callable:
    """Gives each time expression its TIMEX3 value, in `span._.timex`.

    Args:
        nlp: The pipeline.
        name: The component's name.
        day_first: Read 04/05/2021 as 4 May, unless the text shows the opposite order.
        narrative: Whether names such as "Friday" count from the last date in the text, and not from
            the document creation time. None decides from the text.
        clinical: Also read clinical times, such as "POD#3".
        country: Whose holidays and working days are meant, as a code such as "GB" or "AU-NSW".
    """
    from ..timex_normalizer.component import TimexNormalizer

    return TimexNormalizer(
        name,
        day_first=day_first,
        narrative=narrative,
        country=country,
        domain=_domain_times(clinical),
    )


@Language.factory(
    "discourse_event_dater",
    requires=[TRF_DATA, *SYNTAX, "doc.spans", "span._.timex"],
    assigns=["span._.event", "span._.timex"],
    default_config={"model": head("EventDater.v1"), "threshold": 0.35},
    default_score_weights={"dating_f": 1.0},
)
def make_event_dater(nlp: Language, name: str, model: Model, threshold: float) -> Callable:
    """Gives each event its date, and chooses what relative times count from.

    Args:
        nlp: The pipeline.
        name: The component's name.
        model: Ranks the times near each event.
        threshold: The least probability of a date, before calibration. Below it there is none.
    """
    from ..event_dater.component import EventDater

    return EventDater(nlp.vocab, model, name, threshold=threshold)
