"""Anafora's XML with THYME's temporal schema. The text is in a file beside it."""

import re
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..annotations.record import DCT, EventRecord, Record, TimexRecord
from ..errors import FormatError
from ..files import located, ways_of_counting
from ..timex.creation_time import date_of_writing
from .markup import read_xml
from .thyme_terms import event_fields, thyme_link

_KINDS = ("EVENT", "TIMEX3", "SECTIONTIME", "DOCTIME")
# The share of span ends at a word's edge. By chance, about half are.
_LEAST_FIT = 0.75
# THYME was labelled in two passes. The first has DocTimeRel, but nobody looked for other links.
_ENTITY_PASS = re.compile(r"\.temporal[-_]entity[^.]*\.", re.IGNORECASE)
_TLINKS = "annotations/relation[type='TLINK']"


def read_anafora(path: Path | str) -> Record:
    """Read a document in Anafora's XML, with THYME's or THYME+'s temporal schema.

    A discontinuous span takes in its gaps. A Temporal-Entity file has only DocTimeRel, so its
    links are `partial`: they do not teach that other pairs have no link.

    Args:
        path: The XML file, with its text beside it, or the folder of one text.

    Returns:
        Its events, times and links, in the `thyme` scheme.

    Raises:
        FormatError: The file cannot be read as Anafora, or has no text beside it.
    """
    path = _xml_in(Path(path))
    root = read_xml(path)
    if root.tag != "data":
        raise FormatError(path, root.line, f"Anafora's root element is <data>, not <{root.tag}>")
    entities: list[Any] = root.findall("annotations/entity")
    spans = {x: _span(path, x) for x in entities if _value(x, "type") in _KINDS}
    text_path = _text_beside(path)
    text = _as_counted(text_path, list(spans.values()))
    written = _value(root, "info/dct")
    # What each id stands for in a link; None for the entities of other schemas.
    nodes: dict[str | None, str | None] = dict.fromkeys(_value(x, "id") for x in entities)
    events, timexes, links = [], [], []
    for entity, (start, end) in spans.items():
        with located(path, entity.line):
            name, kind = _value(entity, "id"), _value(entity, "type")
            if name is None:
                raise ValueError("<entity> has no <id>")
            nodes[name] = DCT if kind == "DOCTIME" else name
            fields: dict[str, Any] = {"id": name, "start": start, "end": end}
            fields |= {key[2:]: x for key, x in entity.items() if key.startswith("x-")}
            relation = fields.pop("doc_time", None) or _property(entity, "DocTimeRel")
            if kind == "DOCTIME":
                written = written or text[start:end]
                continue
            if kind == "EVENT":
                given = (_property(entity, x) for x in ("Type", "Polarity", "ContextualModality"))
                events.append(EventRecord(**event_fields(*given) | fields))
            else:
                form, value = _property(entity, "Class") or "DATE", _property(entity, "Value")
                timexes.append(TimexRecord.model_validate({"label": form, "value": value} | fields))
            if relation:
                links.append(thyme_link(name, str(relation), DCT))
    relations: list[Any] = root.findall("annotations/relation")
    for link in (x for x in relations if _value(x, "type") == "TLINK"):
        source, label, target = (_property(link, x) for x in ("Source", "Type", "Target"))
        if not label or source not in nodes or target not in nodes:
            message = "skipped a link with no type or with an unknown id"
            warnings.warn(f"{path}, line {link.line}: {message}", stacklevel=2)
        elif (a := nodes[source]) and (b := nodes[target]) and a != b:
            with located(path, link.line):
                links.append(thyme_link(a, label, b))
    is_entity_pass = _ENTITY_PASS.search(path.name) and root.find(_TLINKS) is None
    is_partial = is_entity_pass or root.get("x-partial") == "tlinks"
    with located(path, None):
        return Record(
            id=text_path.name.removesuffix(".txt"),
            text=text,
            dct=date_of_writing(written, path),
            events=events,
            timexes=timexes,
            tlinks=links,
            partial=["tlinks"] if is_partial else None,
        )


def best_of_each_text(files: Iterable[Path]) -> list[Path]:
    """A text has a file for each schema and labeller: take gold, finished, with relations."""
    best: dict[Path, Path] = {}
    for file in sorted(files, key=_rank):
        if not re.search(r"\.(coref|umls)[^.]*\.", file.name, re.IGNORECASE):
            best.setdefault(_text_beside(file), file)
    return sorted(best.values())


def _rank(file: Path) -> tuple[bool, bool, bool, str]:
    name = file.name.lower()
    return ".gold." not in name, "relation" not in name, ".inprogress." in name, name


def _xml_in(path: Path) -> Path:
    files = best_of_each_text(path.glob("*.xml")) if path.is_dir() else [path]
    if len(files) != 1:
        raise FormatError(path, None, f"expected the XML of one text, found that of {len(files)}")
    return files[0]


def find_text(path: Path) -> Path | None:
    """The text that an XML file of this name belongs to."""
    name = path.name
    while name := name.rpartition(".")[0]:
        for file in (path.parent / name, path.parent / f"{name}.txt"):
            if file.is_file():
                return file
    return None


def files_of(path: Path) -> list[Path]:
    """The text beside an XML file, if it is there."""
    return [text] if (text := find_text(path)) else []


def _text_beside(path: Path) -> Path:
    if file := find_text(path):
        return file
    expected = path.name.partition(".")[0]
    raise FormatError(path, None, f"its text, {expected} or {expected}.txt, is not beside it")


def _value(element: Any, child: str) -> str | None:
    return (element.findtext(child) or "").strip() or None


def _property(element: Any, name: str) -> str | None:
    return _value(element, f"properties/{name}")


def _span(path: Path, entity: Any) -> tuple[int, int]:
    span = _value(entity, "span") or ""
    if not re.fullmatch(r"\d{1,9},\d{1,9}(;\d{1,9},\d{1,9})*", span):
        raise FormatError(path, entity.line, f"expected a span such as 4,9, found {span!r}")
    offsets = [int(x) for x in re.split("[,;]", span)]
    return min(offsets), max(offsets)


def _as_counted(path: Path, spans: list[tuple[int, int]]) -> str:
    """The XML does not repeat its words, so take the text whose word edges the spans fit."""

    def fit(candidate: str) -> int:
        words = [word.span() for word in re.finditer(r"\w+|\S", candidate)]
        starts, ends = {x for x, _ in words}, {x for _, x in words}
        return sum((start in starts) + (end in ends) for start, end in spans)

    fits = {text: fit(text) for text in ways_of_counting(path)}
    text = max(fits, key=fits.__getitem__)
    if fits[text] < 2 * len(spans) * _LEAST_FIT:
        warnings.warn(f"{path}: many spans cut its words; has the text changed?", stacklevel=3)
    return text
