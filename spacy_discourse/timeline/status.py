"""Whether an event happened: its row's `status`."""

from spacy.tokens import Span

from ..annotations import attributes, store
from ..annotations.sections import section_of
from ..lang.words import NEGATIVE_SUBJECTS, PLANNING_STEMS
from .domains import domains
from .rows import ACTUAL


def status_of(event: Span) -> str:
    found = attributes.stored(event, store.EVENTS)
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
