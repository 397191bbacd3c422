"""THYME's names for attributes and relations, which E3C, Anafora and brat files share."""

from typing import Any

from ..annotations.record import DCT, LinkRecord
from ..temporal.schemes import THYME, check_label

CLASSES = {"ASPECTUAL": "ASPECTUAL", "EVIDENTIAL": "REPORTING"}
# THYME+'s finer relations, and what each says about time. A subevent lies within its event, and a
# finding that is NOTED-ON a test held at the time of the test, however long it lasted.
REFINED_RELATIONS = {"CONTAINS_SUBEVENT": "CONTAINS", "NOTED_ON": "OVERLAP"}
_MODALITIES = ("ACTUAL", "HEDGED", "HYPOTHETICAL", "GENERIC")
_TO_WRITING = {"BEFORE/OVERLAP": "CONTAINS", "BEFORE_OVERLAP": "CONTAINS"}


def event_fields(kind: str | None, polarity: str | None, modality: str | None) -> dict[str, Any]:
    """A value that THYME does not have counts as not labelled."""
    modality = (modality or "").upper().partition("-")[0]
    return {
        "label": CLASSES.get((kind or "").upper(), "OCCURRENCE"),
        "negated": {"NEG": True, "POS": False}.get((polarity or "").upper()),
        "modality": modality if modality in _MODALITIES else None,
    }


def thyme_link(source: str, relation: str, target: str) -> LinkRecord:
    label = relation.upper().replace("-", "_")
    label = REFINED_RELATIONS.get(label, label)
    if target == DCT:
        label = _TO_WRITING.get(label, label)
    check_label(label, THYME)
    return LinkRecord(source=source, relation=label, target=target, scheme=THYME.name)
