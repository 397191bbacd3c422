"""The European Clinical Case Corpus, as UIMA XMI from WebAnno."""

import warnings
from itertools import accumulate
from pathlib import Path
from typing import Any

from ..annotations.record import DCT, EventRecord, Record, TimexRecord
from ..errors import FormatError
from ..files import located
from ..timex.creation_time import date_of_writing
from .markup import read_xml
from .thyme_terms import event_fields, thyme_link


def read_e3c(path: Path | str) -> Record:
    """Read a document of the European Clinical Case Corpus.

    Args:
        path: Its UIMA XMI file.

    Returns:
        Its events, times and links, in the `thyme` scheme. Links to body parts are left out.

    Raises:
        FormatError: The file cannot be read as XMI.
    """
    elements: list[Any] = list(read_xml(path))
    by_id = {element.get("xmi:id"): element for element in elements}
    text = next((x.get("sofaString") for x in elements if x.tag == "Sofa"), None)
    if text is None:
        raise FormatError(path, None, "the document has no <cas:Sofa> with its text")
    # UIMA counts UTF-16 units.
    units = accumulate((1 + (ord(x) > 0xFFFF) for x in text), initial=0)
    offsets = {str(unit): i for i, unit in enumerate(units)}
    events, timexes, links = [], [], []
    for node in (x for x in elements if x.tag in ("EVENT", "TIMEX3")):
        with located(path, node.line):
            name, begin, end = map(node.need, ("xmi:id", "begin", "end"))
            if not offsets.get(begin, len(text)) < offsets.get(end, 0):
                raise ValueError(f"{begin} to {end} is not a span of the text")
            extent = {"id": name, "start": offsets[begin], "end": offsets[end]}
            if node.tag == "EVENT":
                given = map(node.get, ("eventType", "polarity", "contextualModality"))
                events.append(EventRecord(**extent, **event_fields(*given)))
            else:
                label, value = node.get("timex3Class") or "DATE", node.get("value")
                value = None if value in ("", "NO_VALUE") else value
                timexes.append(TimexRecord(**extent, label=label, value=value))
            if relation := node.get("docTimeRel"):
                links.append(thyme_link(name, relation, DCT))
            for slot in (node.get("TLINK") or node.get("timexLink", "")).split():
                target = by_id[slot].need("target") if slot in by_id else slot
                if target not in by_id:
                    message = f"skipped a link to the unknown id {target!r}"
                    warnings.warn(f"{path}, line {node.line}: {message}", stacklevel=2)
                elif by_id[target].tag in ("EVENT", "TIMEX3") and target != name:
                    links.append(thyme_link(name, by_id[slot].need("role"), target))
    written = next((x.get("docTime") for x in elements if x.tag == "METADATA"), None)
    with located(path, None):
        return Record(
            id=Path(path).stem,
            text=text,
            dct=date_of_writing(written, path),
            events=events,
            timexes=timexes,
            tlinks=links,
        )
