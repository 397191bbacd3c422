"""Whether an event happened: its row's `status`."""

from typing import Any

from spacy.tokens import Span

from ..annotations import attributes, store
from ..annotations.claims import Claim, get_claim
from ..annotations.sections import section_of, sent_by
from ..lang.words import NEGATIVE_SUBJECTS, PLANNING_STEMS
from .domains import domains
from .rows import ACTUAL

# The claim detector overrules the tagger only beyond these probabilities, which were set on dev.
_SURELY_NOT, _SURELY = 0.05, 0.9


def status_of(event: Span) -> str:
    found = attributes.stored(event, store.EVENTS)
    status, claim = _tagged_status(event, found), get_claim(event)
    # A user's correction stands, and so does what the layout or a domain's own component shows.
    if claim is None or claim.actual != found.get("actual", True) or sent_by(event):
        return status
    if status in ("hedged", "third-party"):
        return status
    if status != "negated" and not found.get("modality"):
        status = _revised(status, claim, event, found.get("tense"))
    if claim.stance == "denied" or (claim.stance == "alleged" and _is_told_as_fact(status, claim)):
        return "alleged"
    return status


def _is_told_as_fact(status: str, claim: Claim) -> bool:
    """That something was not done can be alleged too."""
    return status in (ACTUAL, "negated") or claim.happened > 0.5


def _revised(status: str, claim: Claim, event: Span, tense: str | None) -> str:
    section = section_of(event)
    if section and (section.is_ahead or section.is_record):
        return status
    if claim.happened > _SURELY:
        return ACTUAL
    if status == ACTUAL and _is_past(event, tense):
        return status
    if claim.happened < (_SURELY_NOT if status == ACTUAL else 0.5):
        return "planned" if status == "planned" or claim.planned > 0.5 else "hypothetical"
    return status


def _tagged_status(event: Span, found: dict[str, Any]) -> str:
    tense, head = found.get("tense"), event.root
    subjects = [child for child in head.children if child.dep_.startswith("nsubj")]
    if found.get("negated") or any(
        x.left_edge.lower_ in NEGATIVE_SUBJECTS and x.left_edge.i + 3 > x.i for x in subjects
    ):
        return "negated"
    if any(domain.is_negated(event) for domain in domains()):
        return "negated"
    if (found.get("experiencer") or "patient").lower() != "patient":
        return "third-party"
    if found.get("modality") not in (None, "ACTUAL"):
        return "hedged" if found["modality"] == "HEDGED" else "hypothetical"
    section = section_of(event)
    if tense == "FUTURE" or (section and section.is_ahead and not _is_past(event, tense)):
        return "planned"
    if found.get("actual", True):
        return "planned" if found.get("doc_time") == "AFTER" and tense != "PAST" else ACTUAL
    is_planned = head.dep_ == "xcomp" and head.head.lower_.startswith(PLANNING_STEMS)
    return "planned" if is_planned else "hypothetical"


def _is_past(event: Span, tense: str | None) -> bool:
    """In a schedule, "Keys handed over" has no tense."""
    return tense == "PAST" and event.root.tag_ == "VBD"
