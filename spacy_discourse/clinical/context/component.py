"""Sets experiencers and plain denials by rule, and takes over what medspaCy has found."""

from collections.abc import Iterator
from typing import Any

from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span

from ...annotations import attributes, store
from ...pipeline.requirements import EVENTS, TREES, has_words, require
from .experiencer import FAMILY, experiencers
from .negation import negated_tokens, plain_lines

# medspaCy's flags, and what each says when it is true.
_FLAGS: dict[str, dict[str, Any]] = {
    "is_uncertain": {"modality": "HEDGED", "actual": False},
    "is_hypothetical": {"modality": "HYPOTHETICAL", "actual": False},
    "is_negated": {"negated": True, "actual": False},
    "is_family": {"experiencer": FAMILY},
}


class EventContext(Pipe):
    def __init__(self, name: str) -> None:
        self.name = name

    def __call__(self, doc: Doc) -> Doc:
        require(doc, self.name, [TREES, EVENTS])
        if not has_words(doc):
            return doc
        flagged, denied, plain = dict(_flagged_tokens(doc)), negated_tokens(doc), plain_lines(doc)
        events = store.spans_of(doc, store.EVENTS)
        for event, experiencer in zip(events, experiencers(doc, events), strict=True):
            given, head = attributes.stored(event, store.EVENTS), event.root.i
            found: dict[str, Any] = {}
            # An event with an experiencer has been here before, and may have been corrected since.
            if not given.get("experiencer"):
                found["experiencer"] = experiencer
                # Without a modality, the linker would take a denied event for one that is not real.
                modality = given.get("modality") or (
                    "ACTUAL" if given.get("actual", True) else None
                )
                found["modality"] = modality
                if head in denied:
                    found |= _FLAGS["is_negated"]
                elif head in plain and given.get("negated"):
                    found |= {"negated": False, "actual": modality == "ACTUAL"}
            attributes.update(event, store.EVENTS, found | flagged.get(head, {}))
        return doc


def _flagged_tokens(doc: Doc) -> Iterator[tuple[int, dict[str, Any]]]:
    flags = [flag for flag in _FLAGS if Span.has_extension(flag)]
    groups = [doc.ents, doc.spans.get("medspacy_spans", ()), store.spans_of(doc, store.EVENTS)]
    for span in (span for group in groups for span in group) if flags else ():
        found = {name: x for flag in flags if span._.get(flag) for name, x in _FLAGS[flag].items()}
        if found:
            yield from ((token.i, found) for token in span)
