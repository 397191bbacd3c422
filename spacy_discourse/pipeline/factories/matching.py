"""The factory of the component that finds which mentions tell of one event."""

from collections.abc import Callable

from spacy.language import Language
from thinc.api import Model

from .defaults import SYNTAX, TRF_DATA, head


@Language.factory(
    "discourse_event_matcher",
    requires=[TRF_DATA, *SYNTAX, "doc.spans"],
    default_config={"model": head("EventMatcher.v1"), "threshold": 0.45},
    default_score_weights={"event_chains_f": 1.0},
)
def make_event_matcher(nlp: Language, name: str, model: Model, threshold: float) -> Callable:
    """Joins the mentions of one event, and lets `merge_timelines` do so across documents.

    Args:
        nlp: The pipeline.
        name: The component's name.
        model: Embeds each event, and scores pairs.
        threshold: The least mean probability at which two groups of mentions are one event.
    """
    from ..event_matcher.component import EventMatcher

    return EventMatcher(nlp.vocab, model, name, threshold=threshold)
