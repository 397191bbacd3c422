"""The factory of the component that finds who did what."""

from collections.abc import Callable

from spacy.language import Language
from thinc.api import Model

from .defaults import TRF_DATA, head


@Language.factory(
    "discourse_role_labeller",
    requires=[TRF_DATA, "token.tag", "token.dep", "doc.spans"],
    default_config={"model": head("RoleLabeller.v1"), "threshold": 0.35},
    default_score_weights={"roles_f": 1.0},
)
def make_role_labeller(nlp: Language, name: str, model: Model, threshold: float) -> Callable:
    """Finds each event's arguments, for `row.roles` and `row.summary`.

    Args:
        nlp: The pipeline.
        name: The component's name.
        model: Scores the words near each event.
        threshold: The least probability of an argument.
    """
    from ..role_labeller.component import RoleLabeller

    return RoleLabeller(nlp.vocab, model, name, threshold=threshold)
