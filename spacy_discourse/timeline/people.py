"""Who is who across documents: "Ms Varga" in one is "Ilse Varga" in another."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ..annotations.roles import get_roles
from ..annotations.types import Entity
from .matching.names import Name, is_proper, may_be_one, parse_name
from .participants import participants, takes_part
from .rows import Row

# A word that more names share than this tells none of them from the others.
_MAX_NAMESAKES = 50


def everyone_in(row: Row) -> list[Entity]:
    """Those who take part in a row, by any of its sources. Each document has its own entities."""
    return list(dict.fromkeys(x for telling in _tellings(row) for x in participants(telling)))


def fullest_names(entities: Iterable[Entity]) -> dict[str, str]:
    """For each proper name, the fullest that it surely stands for among them, or else itself.

    "Varga" stays as it is if there are both an Ilse Varga and a Tom Varga.
    """
    kinds: dict[str, set[str | None]] = defaultdict(set)
    for entity in entities:
        if is_proper(entity.name):
            kinds[entity.name].add(entity.kind)
    names = {text: name for text in kinds if (name := parse_name(text))}
    by_word = defaultdict(list)
    for text, name in names.items():
        for word in {*name.words, name.initials}:
            by_word[word].append(text)

    def fullest(text: str) -> str:
        name = names[text]
        namesakes = min((by_word[word] for word in sorted(name.words)), key=len)
        fitting = [
            other
            for other in (namesakes if len(namesakes) <= _MAX_NAMESAKES else [text])
            if may_be_one(name, names[other])
            and len(names[other].words) >= len(name.words)
            and (kinds[text] & kinds[other] or None in kinds[text] | kinds[other])
        ]
        # The fewest words that say the most: "Ilse Varga", and not "Dr Ilse Varga".
        best = max(fitting, key=lambda x: (len(names[x].words), -len(x), x))
        is_sure = all(_is_part_of(names[other], names[best]) for other in fitting)
        genders = {names[other].gender for other in fitting} - {""}
        return best if is_sure and len(genders) < 2 else text

    return {text: fullest(text) for text in names}


def rows_about(rows: Sequence[Row], who: str | Entity) -> list[Row]:
    """Those in which someone takes part, by whatever name each document has for them."""
    casts = [everyone_in(row) for row in rows]
    entities = [entity for cast in casts for entity in cast]
    home = None
    if isinstance(who, str):
        fullest = fullest_names(entities)
        wanted = {full for text, full in fullest.items() if _goes_by(text, who)}
    else:
        fullest, home = fullest_names([who, *entities]), who.mentions and who.mentions[0].doc
        wanted = {fullest[who.name]} if who.name in fullest else set()

    def is_wanted(entity: Entity) -> bool:
        # Within one document, its own resolver has said who is who.
        return entity.mentions[0].doc is not home and fullest.get(entity.name) in wanted

    return [
        row
        for row, cast in zip(rows, casts, strict=True)
        if any(map(is_wanted, cast)) or any(takes_part(x, who) for x in _tellings(row))
    ]


def _goes_by(text: str, asked: str) -> bool:
    full, short = parse_name(text), parse_name(asked)
    return bool(full and short and _is_part_of(short, full) and may_be_one(short, full))


def _is_part_of(short: Name, full: Name) -> bool:
    return short.words <= full.words or short.words == {full.initials}


def _tellings(row: Row) -> Iterator[Row]:
    """The row as each of its sources has it."""
    yield row
    for event in (source.event for source in row.sources if source.event is not row.event):
        own = {"event": event, "mentions": (event,), "roles": get_roles(event)}
        yield replace(row, subject=None, object=None, **own)  # type: ignore[arg-type]
