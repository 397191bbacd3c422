"""Whose event it is, by rule: the patient's, a relative's, or somebody else's."""

import re

from spacy.tokens import Span, Token

PATIENT, FAMILY, OTHER = "patient", "family", "other"

_KIN = (
    "mother|father|mom|mum|dad|parent|sister|brother|sibling|twin|aunt|uncle|cousin|niece|nephew|"
    "son|daughter|children|grand(?:mother|father|parent|ma|pa|son|daughter|child|children)|"
    "relative|family|mgm|mgf|pgm|pgf"
)
_OTHERS = (
    "wife|husband|spouse|partner|(?:girl|boy)?friend|roommate|colleague|co-?worker|neighbou?r|donor"
)
_PEOPLE = {FAMILY: re.compile(rf"(?:{_KIN})s?"), OTHER: re.compile(rf"(?:{_OTHERS})s?")}
_PATIENT_WORDS = {"patient", "pt", "i", "you", "baby", "infant", "neonate", "child"}
_HISTORY = re.compile(
    r"\b(?:(?:family|familial|maternal|paternal)(?: \w+)? (?:history|hx)|fhx?|fam hx)\b", re.I
)
_RUNS_IN = re.compile(r"\b(?:runs?|ran) in (?:the|his|her|their|my) family\b", re.I)
_HEADING = re.compile(r"(?:^[ \t]*|(?<=[.;] ))([A-Za-z][A-Za-z /&-]{1,40}):|^[ \t]*([A-Z][A-Z /&-]{2,40})[ \t\r]*$|^[ \t]*((?i:family history))[ \t\r]*$|\n\s*\n", re.M)  # fmt: skip
_SECTION_CHARS = 600
# What a relative does about the patient, as against what befalls the relative.
_WITNESSING = re.compile(
    "report|stat|sa[yi]|tell|told|den[yi]|not[eiy]|observ|describ|recall|witness|find|found|"
    "bring|brought|call|accompan|mention|confirm|complain|concern|worr|think|thought|believ|"
    "consent|agree|refus|declin|request|ask|give|gave|seek|sought|s[ae][ew]$|seen"
)
_TURNS = {"but", "however", "who", "presented", "presents", "presenting", "admitted", "referred"}
_SUBJECTS = ("nsubj", "nsubj:pass", "nsubj:outer")


def experiencer_of(event: Span) -> str:
    head = event.root
    # The word "history" is itself an event, of the same people as what it lists.
    if _in_family_history(event) or _RUNS_IN.search(head.sent.text):
        return FAMILY
    for token in (head, *head.ancestors):
        if owner := _owner(token, is_event=token == head):
            return owner
    return _listed_after(head) or PATIENT


def _person(token: Token) -> str | None:
    return next((kind for kind, words in _PEOPLE.items() if words.fullmatch(token.lower_)), None)


def _owner(token: Token, *, is_event: bool) -> str | None:
    """Who a word of the event's clause says that it is about. None looks further up the tree."""
    if not is_event and _person(token):
        return _person(token) if _is_described(token) else None
    for child in token.children:
        markers = {word.lower_ for word in child.children if word.dep_ == "case"}
        is_holder = child.dep_ == "nmod:poss" or (child.dep_ in ("nmod", "obl") and "in" in markers)
        if is_holder and _person(child) and not _WITNESSING.match(token.lower_):
            return _person(child)
    subject = next((child for child in token.children if child.dep_ in _SUBJECTS), None)
    if subject is None or subject.lower_ in ("who", "which", "that", "there"):
        return None
    if _person(subject):
        is_witness = _WITNESSING.match(token.lower_) or _tends_the_patient(token)
        return PATIENT if is_witness else _person(subject)
    is_patient = subject.lower_ in _PATIENT_WORDS or subject.lower_ in ("he", "she")
    return PATIENT if is_patient else None


def _is_described(person: Token) -> bool:
    """As in "has a sister with lupus", and not in "brought by his mother with a fever"."""
    markers = {word.lower_ for word in person.children if word.dep_ == "case"}
    is_introduced = any(word.lower_ == "old" for word in person.doc[person.left_edge.i : person.i])
    has_clause = any(word.dep_ == "acl:relcl" for word in person.children)
    if is_introduced and not markers and not any(x.dep_ == "nmod:poss" for x in person.children):
        return False  # "A 30-year-old mother with asthma" is the patient.
    return has_clause or markers.isdisjoint(("by", "from", "per"))


def _tends_the_patient(verb: Token) -> bool:
    objects = (child.lower_ for child in verb.children if child.dep_ in ("obj", "iobj"))
    return any(word in ("him", "her", *_PATIENT_WORDS) for word in objects)


def _listed_after(head: Token) -> str | None:
    """For the fragments that have no good tree: "Mother: breast cancer", "Father - MI at 54"."""
    words = [token for token in head.doc[head.sent.start : head.i] if token.is_alpha]
    words = [token for token in words if token.lower_ not in ("his", "her", "maternal", "paternal")]
    if not words or any(_WITNESSING.match(token.lower_) for token in (*words[1:], head)):
        return None
    is_turned = any(token.lower_ in (*_TURNS, "patient", "pt", "he", "she") for token in words)
    return None if is_turned else _person(words[0])


def _in_family_history(event: Span) -> bool:
    doc, sentence = event.doc, event.sent
    before = doc[sentence.start : event.end]
    if found := [*_HISTORY.finditer(" ".join(before.text.split()))]:
        since = re.findall(r"[a-z]+", " ".join(before.text.split())[found[-1].end() :].lower())
        if _TURNS.isdisjoint(since) and {"he", "she", "patient", "personal"}.isdisjoint(since):
            return True
    start = doc[max(event.start - _SECTION_CHARS // 4, 0)].idx
    stretch = doc[max(event.start - _SECTION_CHARS // 4, 0) : event.end].text
    headings = [x for x in _HEADING.finditer(stretch) if start + x.start() < event.start_char]
    # "Mother:" is an item of the list, and a blank line straight after a heading ends nothing.
    for heading, above in zip(headings[::-1], [*headings[-2::-1], None], strict=False):
        name = next(filter(None, heading.groups()), "").lower()
        is_gap = (
            not name and above is not None and not stretch[above.end() : heading.start()].strip()
        )
        if not is_gap and not _PEOPLE[FAMILY].fullmatch(name.split()[-1] if name else ""):
            return bool(_HISTORY.fullmatch(name.strip())) and not _moved_on(
                event, start + heading.end()
            )
    return False


def _moved_on(event: Span, heading_end: int) -> bool:
    """Whether a sentence since the heading has the patient as its subject."""
    since = event.doc.char_span(heading_end, event.sent.end_char, alignment_mode="expand") or ()
    return any(x.dep_ in _SUBJECTS and x.lower_ in ("he", "she", "patient", "pt") for x in since)
