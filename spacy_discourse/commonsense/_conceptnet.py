"""ConceptNet's assertions as English sentences."""

import json
import re
from collections.abc import Iterable

from ..knowledge.triples import Triple, is_conceptnet_line, parse_conceptnet

_PHRASES = {
    "Antonym": "is the opposite of",
    "AtLocation": "is found at",
    "CapableOf": "can",
    "Causes": "leads to",
    "CausesDesire": "makes you want to",
    "CreatedBy": "is created by",
    "DefinedAs": "is defined as",
    "DesireOf": "wants",
    "Desires": "wants",
    "DistinctFrom": "is not",
    "Entails": "entails",
    "HasA": "has",
    "HasContext": "is a word used in",
    "HasFirstSubevent": "begins with",
    "HasLastSubevent": "ends with",
    "HasPainCharacter": "hurts, and feels",
    "HasPainIntensity": "hurts, and feels",
    "HasPrerequisite": "requires",
    "HasProperty": "is",
    "HasSubevent": "involves",
    "InheritsFrom": "is like",
    "InstanceOf": "is an example of",
    "IsA": "is a kind of",
    "LocatedNear": "is typically near",
    "LocationOfAction": "happens at",
    "MadeOf": "is made of",
    "MannerOf": "is a way to",
    "MotivatedByGoal": "is motivated by",
    "NotCapableOf": "cannot",
    "NotDesires": "does not want",
    "NotHasA": "does not have",
    "NotHasProperty": "is not",
    "NotIsA": "is not a kind of",
    "NotMadeOf": "is not made of",
    "NotUsedFor": "is not used for",
    "PartOf": "is part of",
    "ReceivesAction": "can be",
    "RelatedTo": "is related to",
    "SimilarTo": "is similar to",
    "SymbolOf": "is a symbol of",
    "Synonym": "means the same as",
    "UsedFor": "is used for",
}
_BY_LOWER_CASE = {name.lower(): phrase for name, phrase in _PHRASES.items()}
# These speak of spelling and history, and not of the world.
_ABOUT_WORDS = ("DerivedFrom", "Etymologically", "FormOf")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|_")


def relation_column(lines: Iterable[str]) -> int | None:
    """Where some of these lines have one of ConceptNet's relations, if they hold triples."""
    rows = [line.replace('"', "").split("\t") for line in lines if line.count("\t") >= 2]
    return next((i for i in (0, 1) if any(is_conceptnet_line(row[i]) for row in rows)), None)


def triple_sentence(line: str, column: int) -> str | None:
    """None for a header, and for what is false or says nothing of the world."""
    cells = line.split("\t")
    if {cell.strip('" ').lower() for cell in cells[:3]} == {"head", "relation", "tail"}:
        return None
    if column:
        line = "\t".join([*cells[1::-1], *cells[2:]])
    triple = parse_conceptnet(line)
    if triple is None or not triple.weight or triple.head == triple.tail:
        return None
    if triple.relation.startswith(_ABOUT_WORDS):
        return None
    return _as_written(line) or _from_template(triple)


def _as_written(line: str) -> str | None:
    """The dump keeps many contributors' own words, with the two ends in brackets."""
    written = json.loads(line.split("\t")[4]).get("surfaceText") if line[:3] == "/a/" else None
    return re.sub(r"\[\[|\]\]", "", written).lstrip("*") if isinstance(written, str) else None


def _from_template(triple: Triple) -> str:
    name = triple.relation.rpartition("/")[2]
    phrase = _BY_LOWER_CASE.get(name.lower()) or _HUMP.sub(" ", name).lower()
    # Some tails repeat the phrase's last word: "PartOf propeller, of aircraft".
    return f"{triple.head} {phrase} {triple.tail.removeprefix(phrase.split()[-1] + ' ')}"
