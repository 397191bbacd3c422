"""Who says that an event happened: its row's `claimed_by`."""

from spacy.tokens import Span, Token

from ..annotations.arguments import argument_span
from ..annotations.claims import Claim, get_claim
from ..annotations.entities import entity_of, sure_name
from ..annotations.types import Entity
from ..lang.names import PRONOUNS, THIRD_PERSON
from ..lang.speech import ALLEGING, ENDORSING, FIRST_PERSON, QUOTATION_MARKS
from .summary.guesses import likely_name, with_owners
from .summary.subjects import understood_subject
from .summary.tree import ANY_SUBJECT, child, first_conjunct, is_negated, link_of, subject_of

# What joins a word to the head of the name or the noun that it is part of.
_PARTS_OF_NAMES = ("flat", "compound", "nmod:desc", "amod", "det", "nummod", "case")
_SPEECHLESS = ("time", "event")


def claim_of(event: Span) -> Claim | None:
    """The detector's, except that the clause after "she claims that" is always alleged."""
    claim = get_claim(event)
    if claim is None:
        return None
    clause = first_conjunct(event.root)
    verb = clause.head
    if clause.dep_ != "ccomp" or verb.lemma_.lower() not in ALLEGING or is_negated(verb):
        return claim
    if claim.stance == "denied" and not is_negated(event.root):
        return claim
    if clause != event.root and child(event.root, ANY_SUBJECT):
        return claim  # The author may have taken over: "she claimed that it fell, and he left".
    speaker = subject_of(verb) or understood_subject(verb)
    if any(x.lower_ in ENDORSING for x in verb.children):
        return claim
    if speaker is not None and speaker.lower_ in FIRST_PERSON:
        return claim
    if speaker is None or child(verb, ("aux:pass",)):
        return claim._replace(stance="alleged")
    return claim._replace(stance="alleged", source=event.doc[speaker.i : speaker.i + 1])


def claimant_of(event: Span) -> Entity | None:
    """None for the author, for a source that is not named or is in doubt, and for a denial."""
    claim = claim_of(event)
    if claim is None or claim.source is None or claim.stance not in ("reported", "alleged"):
        return None
    head = _head_of(claim.source.root)
    if claim.stance == "reported" and _is_outside_report(event, head):
        return None
    if (entity := entity_of(head)) and not _says_who(head, entity):
        return None if entity.kind in _SPEECHLESS or _is_in_doubt(head, entity) else entity
    phrase = argument_span(head, event.root)
    return Entity(with_owners(phrase.text, phrase), mentions=(phrase,))


def _is_outside_report(event: Span, source: Token) -> bool:
    """What describes a speaker is the author's, and only a quotation outlasts its sentence."""
    if source.is_ancestor(event.root):
        return source.pos_ == "PROPN"
    if not source.dep_ or source.sent == event.sent:
        return any(_is_beside(x, source) for x in (event.root, *event.root.ancestors))
    start, end = min(source.i, event.sent.start), max(source.i, event.sent.end)
    return not any(x.text in QUOTATION_MARKS or x.is_quote for x in event.doc[start:end])


def _is_beside(part: Token, source: Token) -> bool:
    """A new clause after the report, or a clause about whoever was told."""
    if part.i < source.i or not part.head.is_ancestor(source) or part.is_ancestor(source):
        return False
    if part.dep_ == "conj":
        return child(part, ANY_SUBJECT) is not None
    return part.dep_ == "obl" and part.head == source.head and link_of(part) in ("to", "in")


def _says_who(noun: Token, entity: Entity) -> bool:
    """As "his daughter" does, more surely than a name that the resolver finds elsewhere."""
    is_owned = noun.pos_ == "NOUN" and child(noun, ("nmod:poss",)) is not None
    is_named = noun.dep_ == "appos" or child(noun, ("appos",)) is not None
    return is_owned and not is_named and noun.lower_ not in entity.name.lower()


def _is_in_doubt(word: Token, entity: Entity) -> bool:
    """Whether the entity's name is only a guess at a pronoun."""
    if PRONOUNS.get(word.lower_) not in THIRD_PERSON or entity.name.lower() in PRONOUNS:
        return False
    return not (sure_name(word) or likely_name(word))


def _head_of(word: Token) -> Token:
    while word.dep_ in _PARTS_OF_NAMES and word.head != word:
        word = word.head
    return word
