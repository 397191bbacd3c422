"""MMAX2, with the levels of ISNotes (`entity`) and ARRAU (`phrase` and `coref`)."""

import re
import warnings
from pathlib import Path
from typing import Any

from ..annotations.record import BridgeRecord, MentionRecord, Record
from ..errors import FormatError
from ..files import located
from .conll2012 import joined, read_conll2012
from .markup import read_xml
from .registry import MMAX_LEVEL

_LEVEL = re.compile(MMAX_LEVEL)
_BLANK = ("", "empty", "unmarked", "nonapp")
_WORD_FOLDERS = (".", "../Basedata", "../basedata")
_Places = dict[str, tuple[int, int]]


def read_mmax(path: Path | str) -> Record:
    """Read a document of ISNotes or ARRAU in MMAX2. A discontinuous span takes in its gaps.

    Args:
        path: NAME_entity_level.xml or NAME_phrase_level.xml. The words come from NAME_words.xml,
            beside it or in ../Basedata, or else from a CoNLL-2012 file of that name.

    Returns:
        Its mentions and bridges. Its text is the words, with spaces between.

    Raises:
        FormatError: The file cannot be read as MMAX2, or its words are missing.
    """
    path = Path(path)
    if (level := _LEVEL.fullmatch(path.name)) is None:
        raise FormatError(path, None, "expected NAME_entity_level.xml or NAME_phrase_level.xml")
    markables: list[Any] = read_xml(path).findall("markable")
    text, places, entities = _base(path, level[1])
    if (coref := path.with_name(f"{level[1]}_coref_level.xml")).exists():
        for x in read_xml(coref).findall("markable"):
            entities[_extent(coref, x, places)] = _given(x, "coref_set", "coref_class")
    pointers = {
        x: (_given(x, "bridged_from", "related_phrase") or "").split(";") for x in markables
    }
    antecedents = {name for names in pointers.values() for name in names}
    mentions, bridges = {}, []
    for x in markables:
        if x.get("mention") != "no" or x.get("id") in antecedents:
            start, end = extent = _extent(path, x, places)
            with located(path, x.line):
                mentions[x.need("id")] = MentionRecord(
                    id=x.need("id"),
                    start=start,
                    end=end,
                    entity=_given(x, "coref_set") or entities.get(extent),
                    label=_given(x, "category"),
                    status=_given(x, "information_status", "reference"),
                )
    for x in (x for x in markables if x.get("id") in mentions):
        kind = _given(x, "bridge_type", "related_rel")
        for name in filter(None, pointers[x]):
            if name in mentions:
                kinds = [kind] if kind else []
                bridges.append(BridgeRecord(anaphor=x.get("id"), antecedent=name, kinds=kinds))
            else:
                message = f"{path}, line {x.line}: skipped a link to the unknown id {name!r}"
                warnings.warn(message, stacklevel=2)
    with located(path, None):
        return Record(id=level[1], text=text, mentions=list(mentions.values()), bridges=bridges)


def files_of(path: Path) -> list[Path]:
    """Those that may hold a level's words and coreference."""
    name = _LEVEL.sub(r"\1", path.name)
    words = [path.parent / folder / f"{name}_words.xml" for folder in _WORD_FOLDERS]
    return [*words, path.with_name(f"{name}_coref_level.xml"), *path.parent.glob(f"{name}.*conll")]


def _base(path: Path, name: str) -> tuple[str, _Places, dict[tuple[int, int], str | None]]:
    """The text, its words by id, and any coreference that comes with them."""
    for folder in _WORD_FOLDERS:
        if (file := path.parent / folder / f"{name}_words.xml").exists():
            words = read_xml(file).findall("word")
            text, places = joined([(x.text or "").strip() for x in words])
            return text, {x.get("id", ""): at for x, at in zip(words, places, strict=True)}, {}
    # ISNotes comes without words, and counts those of OntoNotes from 1.
    for file in sorted(path.parent.glob(f"{name}.*conll")):
        records = read_conll2012(file)
        if len(records) > 1:
            raise FormatError(file, None, "expected a document of one part")
        text, places = joined(records[0].text.split(" "))
        entities = {x.offsets: x.entity for x in records[0].mentions or ()}
        return text, {f"word_{n}": at for n, at in enumerate(places, start=1)}, entities
    cause = f"found no {name}_words.xml, here or in ../Basedata, and no {name}.conll"
    raise FormatError(path, None, cause)


def _extent(path: Path, markable: Any, places: _Places) -> tuple[int, int]:
    ends = re.split(r"\.\.|,", markable.get("span", ""))
    for name in ends:
        if name not in places:
            raise FormatError(path, markable.line, f"the span names the unknown word {name!r}")
    return min(places[x][0] for x in ends), max(places[x][1] for x in ends)


def _given(markable: Any, *names: str) -> str | None:
    return next((markable.get(x) for x in names if markable.get(x, "") not in _BLANK), None)
