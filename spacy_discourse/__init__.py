"""Events, temporal order and bridging anaphora for spaCy.

Importing the package registers its `Doc`, `Span` and `Token` extensions.
"""

from .annotations.extensions import register_extensions as _register_extensions
from .annotations.merge import merge_docs
from .annotations.realign import realign_spans
from .annotations.types import Bridge, Event, Timex, TLink
from .errors import BackboneError, DiscourseError, FormatError, MissingComponentError

__all__ = [
    "BackboneError",
    "Bridge",
    "DiscourseError",
    "Event",
    "FormatError",
    "MissingComponentError",
    "TLink",
    "Timex",
    "merge_docs",
    "realign_spans",
]

_register_extensions()
