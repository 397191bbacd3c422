"""Writes TimeML that `read_timeml` reads back. What TimeML lacks goes in `comment` attributes."""

import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

from ..annotations.record import DCT, EventRecord, Record, TimexRecord
from ..errors import DiscourseError
from ..temporal.schemes import THYME, TIMEML, VAGUE

# XML has no way to write these, so a processing instruction stands for each.
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# The nearest of TimeML's names. The comment attribute has the exact one.
_TIMEX_TYPES = {"PREPOSTEXP": "DATE", "QUANTIFIER": "SET"}
_THYME_RELATIONS = {
    "CONTAINS": "INCLUDES",
    "IS_CONTAINED": "IS_INCLUDED",
    "OVERLAP": "DURING",
    "BEGINS_ON": "BEGUN_BY",
    "STARTS": "BEGINS",
    "ENDS_ON": "ENDED_BY",
    "STOPS": "ENDS",
}


def write_timeml(path: Path | str, record: Record) -> None:
    """The text, the date of writing, events, times and temporal links of one record."""
    Path(path).write_bytes(to_timeml(record).encode())


def to_timeml(record: Record) -> str:
    taken = {node.id for node in record.nodes}
    writing = next(f"t{n}" for n in count() if f"t{n}" not in taken)
    instances = {event.id: f"ei{n}" for n, event in enumerate(record.events or (), start=1)}
    dct = _tag(
        "TIMEX3",
        tid=writing,
        type="TIME" if "T" in (record.dct or "") else "DATE",
        value=record.dct or "XXXX-XX-XX",
        temporalFunction="false",
        functionInDocument="CREATION_TIME",
    )
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        "<TimeML>",
        f"<DOCID>{_text(record.id)}</DOCID>",
        f"<DCT>{dct}>{record.dct or ''}</TIMEX3></DCT>",
        f"<TEXT>{''.join(_marked(record))}</TEXT>",
        *(_instance(event, instances[event.id]) for event in record.events or ()),
        *_links(record, instances, writing),
        "</TimeML>",
    ]
    return "\n".join(lines) + "\n"


def _text(text: str) -> str:
    # A parser would turn a bare carriage return into a line feed, and shift every offset.
    escaped = escape(text, {"\r": "&#13;"})
    return _FORBIDDEN.sub(lambda match: f"<?char {ord(match[0])}?>", escaped)


def _tag(name: str, **attributes: str | None) -> str:
    pairs = (f" {key}={quoteattr(x)}" for key, x in attributes.items() if x is not None)
    return f"<{name}{''.join(pairs)}"


def _marked(record: Record) -> Iterator[str]:
    nodes = sorted(record.nodes, key=lambda node: (node.start, -node.end))
    position = 0
    unclosed: list[tuple[int, str]] = []
    for node in [*nodes, None]:
        start = len(record.text) if node is None else node.start
        while unclosed and unclosed[-1][0] <= start:
            end, name = unclosed.pop()
            yield f"{_text(record.text[position:end])}</{name}>"
            position = end
        yield _text(record.text[position:start])
        position = start
        if node is not None and unclosed and node.end > unclosed[-1][0]:
            raise DiscourseError(f"TimeML cannot hold spans that cross, as at character {start}.")
        if isinstance(node, EventRecord):
            yield _tag("EVENT", **{"eid": node.id, "class": node.label}) + ">"
            unclosed.append((node.end, "EVENT"))
        elif isinstance(node, TimexRecord):
            kind = _TIMEX_TYPES.get(node.label, node.label)
            exact = None if kind == node.label else f"type {node.label}"
            yield (
                _tag("TIMEX3", tid=node.id, type=kind, value=node.value or "", comment=exact) + ">"
            )
            unclosed.append((node.end, "TIMEX3"))


def _instance(event: EventRecord, name: str) -> str:
    tag = _tag(
        "MAKEINSTANCE",
        eventID=event.id,
        eiid=name,
        tense=event.tense,
        aspect=event.aspect,
        polarity={True: "NEG", False: "POS", None: None}[event.negated],
        pos=event.pos,
        comment={True: "actual", False: "not actual", None: None}[event.actual],
    )
    return f"{tag}/>"


def _links(record: Record, instances: dict[str, str], writing: str) -> Iterator[str]:
    for number, link in enumerate(record.tlinks or (), start=1):
        relation, comment = link.relation, f"scheme {link.scheme}"
        if link.scheme == THYME.name:
            relation, comment = _THYME_RELATIONS.get(relation, relation), f"{comment} {relation}"
        if relation in TIMEML.labels:
            source, target = (writing if x == DCT else x for x in (link.source, link.target))
            tag = _tag(
                "TLINK",
                lid=f"l{number}",
                relType=relation,
                eventInstanceID=instances.get(source),
                timeID=None if source in instances else source,
                relatedToEventInstance=instances.get(target),
                relatedToTime=None if target in instances else target,
                comment=None if link.scheme == TIMEML.name else comment,
            )
            yield f"{tag}/>"
        elif link.relation != VAGUE:
            raise DiscourseError(f"TimeML has no relation {link.relation}.")
