"""Who takes part in a row."""

from collections.abc import Iterator

from spacy.tokens import Span, Token

from ..annotations.entities import entity_of, has_entities, speaker_of
from ..annotations.types import Entity
from ..lang.dependencies import OBJECTS, SUBJECTS
from ..lang.names import FEMALE_TITLES, MALE_TITLES, PRONOUNS, name_words
from .rows import Row

# What leads from an argument's head to others who take part: "Ann and Bo", "Ann's lawyer".
_SHARING = ("conj", "appos", "nmod:poss", "poss")
# The same from an event, where no roles are known.
_ARGUMENTS = (*SUBJECTS, *OBJECTS, "iobj", "obl:agent", "nmod:poss", "poss")
# How many of an entity's mentions are read for the other names that it goes by.
_MENTIONS_READ = 30


def participants(row: Row) -> list[Entity]:
    """The entities in a row's roles, or else its subject and object, with whoever says "we".

    Each of a list takes part, and so does an owner: Moore, in "Moore's office replied".
    """
    found = (find(x) for x in _phrases(row) for find in (entity_of, speaker_of))
    return list(dict.fromkeys(x for x in found if x is not None and x.kind != "time"))


def takes_part(row: Row, who: str | Entity) -> bool:
    """Whether someone or something takes part in a row.

    Args:
        row: The row.
        who: An entity, or a name. A name matches whoever goes by all its words, in any case. So
            does an entity's name in other documents than its own.
    """
    entities = participants(row)
    if isinstance(who, Entity):
        if who in entities:
            return True
        home = who.mentions[0].doc if who.mentions else None
        if who.name.lower() in PRONOUNS:
            return False
        entities = [x for x in entities if x.mentions[0].doc is not home]
    name = who.name if isinstance(who, Entity) else who
    names = [x for entity in entities for x in _names(entity)]
    names += [
        _own_words(x.root if isinstance(x, Span) else x)
        for x in _phrases(row)
        if isinstance(who, str) or not has_entities(x.doc)
    ]
    return any(_is_called(x, name) for x in names)


def _phrases(row: Row) -> Iterator[Span | Token]:
    spans = [span for role, span in row.roles.items() if role != "content"]
    heads = []
    if not spans:
        spans = [span for span in (row.subject, row.object) if span is not None]
        heads = [x for event in row.mentions for x in event.root.children if x.dep_ in _ARGUMENTS]
    yield from spans
    heads += [span.root for span in spans if len(span)]
    while heads:
        yield (head := heads.pop())
        heads += [x for x in head.children if x.dep_ in _SHARING and not _is_in_name(x)]


def _is_in_name(word: Token) -> bool:
    """Tanner has no part in what happens at Tanner's Wharf."""
    return word.dep_.endswith("poss") and word.pos_ == word.head.pos_ == "PROPN"


def _names(entity: Entity) -> Iterator[str]:
    yield entity.name
    for mention in entity.mentions[:_MENTIONS_READ]:
        if mention.root.lower_ not in PRONOUNS and not mention.root.conjuncts:
            yield _own_words(mention.root)


def _own_words(head: Token) -> str:
    """A noun with the rest of its name, and without what is said of it."""
    words = [head]
    for word in words:
        words += [
            child
            for child in word.children
            if child.dep_ in ("flat", "compound", "amod", "nmod:desc", "nummod", "dep")
            or (child.dep_.startswith("nmod") and child.pos_ == word.pos_ == "PROPN")
        ]
    return head.doc[min(words).i : max(words).i + 1].text


def _is_called(found: str, name: str) -> bool:
    """Ms Adair is not Mr Adair, though either may be called Adair."""
    wanted = set(name_words(name))
    if not wanted or not wanted <= set(name_words(found)):
        return False
    titles = {text.casefold().replace(".", " ").split()[0] for text in (found, name)}
    return not (titles & MALE_TITLES and titles & FEMALE_TITLES)
