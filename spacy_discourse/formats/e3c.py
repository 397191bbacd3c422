"""The European Clinical Case Corpus, as UIMA XMI from WebAnno."""

from pathlib import Path
from typing import Any

from ..annotations.record import DCT, EventRecord, LinkRecord, Record, TimexRecord
from ..errors import FormatError
from ..temporal.schemes import THYME, check_label
from .markup import read_xml
from .text import located

_CLASSES = {"ASPECTUAL": "ASPECTUAL", "EVIDENTIAL": "REPORTING"}


def read_e3c(path: Path | str) -> Record:
    """One document. Links to body parts, which are not events, are left out."""
    elements: list[Any] = list(read_xml(path))
    by_id = {element.get("xmi:id"): element for element in elements}
    text = next((x.get("sofaString") for x in elements if x.tag == "Sofa"), None)
    if text is None:
        raise FormatError(path, None, "the document has no <cas:Sofa> with its text")
    events, timexes, links = [], [], []
    nodes = {x.get("xmi:id"): x for x in elements if x.tag in ("EVENT", "TIMEX3")}
    for name, node in nodes.items():
        with located(path, node.line):
            extent = {"id": name, "start": int(node.need("begin")), "end": int(node.need("end"))}
            if node.tag == "EVENT":
                events.append(EventRecord(**extent, **_attributes(node)))
            else:
                label = node.get("timex3Class") or "DATE"
                timexes.append(TimexRecord(**extent, label=label, value=node.get("value") or None))
            if relation := node.get("docTimeRel"):
                links.append(_link(name, relation, DCT))
            for slot in (node.get("TLINK") or node.get("timexLink", "")).split():
                target = by_id[slot].need("target")
                if target in nodes and target != name:
                    links.append(_link(name, by_id[slot].need("role"), target))
    dct = next((x.get("docTime") for x in elements if x.tag == "METADATA"), None)
    with located(path, None):
        return Record(
            id=Path(path).stem, text=text, dct=dct, events=events, timexes=timexes, tlinks=links
        )


def _attributes(event: Any) -> dict[str, Any]:
    modality = event.get("contextualModality", "").partition("-")[0] or None
    return {
        "label": _CLASSES.get(event.get("eventType"), "OCCURRENCE"),
        "negated": {"NEG": True, "POS": False}.get(event.get("polarity")),
        "modality": modality,
    }


def _link(source: str, relation: str, target: str) -> LinkRecord:
    label = relation.replace("-", "_")
    check_label(label, THYME)
    return LinkRecord(source=source, relation=label, target=target, scheme=THYME.name)
