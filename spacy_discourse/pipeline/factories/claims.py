"""The factories of the components that weigh events: who says so, and how much each matters."""

from collections.abc import Callable

from spacy.language import Language
from thinc.api import Model

from .defaults import TRF_DATA, head


@Language.factory(
    "discourse_claim_detector",
    requires=[TRF_DATA, "doc.spans"],
    default_config={"model": head("ClaimDetector.v1"), "threshold": 0.5},
    default_score_weights={"happened_r": 2.0, "alleged_f": 1.0, "source_f": 0.5},
)
def make_claim_detector(nlp: Language, name: str, model: Model, threshold: float) -> Callable:
    """Says whether each event happened and who says so, for `row.status` and `row.claimed_by`.

    Args:
        nlp: The pipeline.
        name: The component's name.
        model: Scores each event, and the words that may be its source.
        threshold: The least probability for an event to be alleged or denied.
    """
    from ..claim_detector import ClaimDetector

    return ClaimDetector(nlp.vocab, model, name, threshold=threshold)


@Language.factory(
    "discourse_salience_scorer",
    requires=[TRF_DATA, "doc.spans"],
    default_config={"model": head("SalienceScorer.v1")},
    default_score_weights={"salience_r": 1.0, "salience_twice_r": 1.0},
)
def make_salience_scorer(nlp: Language, name: str, model: Model) -> Callable:
    """Scores how central each event is, for `row.salience` and `timeline.key_events`.

    Args:
        nlp: The pipeline.
        name: The component's name.
        model: Scores each event.
    """
    from ..salience_scorer import SalienceScorer

    return SalienceScorer(nlp.vocab, model, name)
