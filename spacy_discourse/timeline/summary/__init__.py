"""`row.summary`: an event as a statement that stands alone."""

from collections.abc import Mapping, Set

from spacy.tokens import Span

from ..clauses import clause_of


def summary_of(event: Span, times: Set[int], statuses: Mapping[int, str]) -> str:
    """`times` holds the tokens of time expressions, and `statuses` the heads of all events."""
    return clause_of(event, times, statuses).text
