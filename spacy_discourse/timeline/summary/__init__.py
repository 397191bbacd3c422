"""`row.summary`: an event as a statement that stands alone.

It is cut down from a whole clause, so a slip in the tree makes a row longer and not false.
"""

from collections.abc import Mapping, Set

from spacy.tokens import Span, Token

from ..clauses import fixed_wording
from ..terse_lines import terse_clause
from .names import with_names
from .scope import scope_of
from .statements import statement
from .tree import subject_of
from .words import as_text, capitalised, with_closing_commas, words_of


def summary_of(event: Span, times: Set[int], statuses: Mapping[int, str]) -> str:
    """`times` holds the tokens of time expressions, and `statuses` the heads of all events."""
    if clause := fixed_wording(event, times, statuses):
        return clause.text
    scope = scope_of(event, times, statuses)
    has_subject = subject_of(scope.verb) is not None
    line = terse_clause(event, statuses, has_subject=has_subject, is_bare=not has_subject)
    if line and not _is_fragment(line):
        return as_text(with_names(words_of(event.doc, {token.i for token in line})))
    return capitalised(as_text(with_names(with_closing_commas(statement(scope))))) or event.text


def _is_fragment(line: list[Token]) -> bool:
    """What follows a comma may only add to what came before: "who hid her joy"."""
    first = line[0]
    is_dependent = first.tag_.startswith("W") or first.dep_.startswith(("acl", "num"))
    return is_dependent and first.i > 0 and first.nbor(-1).text == ","
