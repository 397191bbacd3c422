"""Gives a link the way round that its scheme writes it."""

from dataclasses import replace

from ..annotations.types import TLink
from ..temporal.schemes import Scheme


def oriented(link: TLink, scheme: Scheme) -> TLink:
    """THYME has no AFTER, and says "b BEFORE a"."""
    if link.relation not in scheme.turned:
        return link
    return replace(
        link,
        source=link.target,
        relation=scheme.inverse[link.relation],
        target=link.source,
        probabilities={scheme.inverse[label]: x for label, x in link.probabilities.items()},
    )
