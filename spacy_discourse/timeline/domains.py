"""How a domain, such as patient records, adds its conventions to the timeline.

A stored Doc has no pipeline to say which domain it is from. So every installed domain is asked,
and answers only for the events that bear its marks. Register one in the entry point group
`spacy_discourse_domains`.
"""

from collections.abc import Container, Sequence, Set
from datetime import datetime
from functools import cache
from importlib.metadata import entry_points

from spacy.tokens import Span, Token

from ..temporal.schemes import Scheme


class Domain:
    """Subclasses override the questions that they have an answer to."""

    def is_negated(self, event: Span) -> bool:
        """Whether an event that is not negated itself tells of nothing that happened."""
        return False

    def phrase(self, event: Span, times: Set[int], events: Container[int]) -> list[Token]:
        """The words of the event's row, given the tokens of all times and the heads of all events.

        Empty to take its clause.
        """
        return []

    def anchor_events(self, nodes: Sequence[Span]) -> dict[int, str]:
        """The events that times count from, by their index in `nodes`, with each one's name."""
        return {}

    def anchor_name(self, name: str) -> str:
        """The usual name of an anchor that has several."""
        return name

    def when(self, scheme: Scheme, started_by: datetime, ended_after: datetime) -> str:
        """Words for the date of an event with no earliest start. Empty to give its bounds."""
        return ""


@cache
def domains() -> list[Domain]:
    return [point.load()() for point in entry_points(group="spacy_discourse_domains")]


def anchor_events(nodes: Sequence[Span]) -> dict[int, str]:
    return {node: x for domain in domains() for node, x in domain.anchor_events(nodes).items()}


def anchor_name(name: str) -> str:
    for domain in domains():
        name = domain.anchor_name(name)
    return name
