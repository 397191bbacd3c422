"""TimeML's subordination links, as claims."""

from pathlib import Path

from ..annotations.record import ClaimRecord, Record
from .attribution import stance_under, vouch_if_plain
from .markup import read_xml
from .timeml import read_timeml

_HAPPENED = {"FACTIVE": True, "COUNTER_FACTIVE": False, "CONDITIONAL": False}


def read_slinks(path: Path | str) -> Record:
    """Read a TimeML document's events, with the claims that its SLINKs imply.

    TimeML does not mark sources, and does not tell "alleged" from "said": the governing word does.
    """
    record = read_timeml(path)
    claims, words = {}, {}
    for event in record.events or ():
        claim = ClaimRecord(start=event.start, end=event.end)
        vouch_if_plain(record.text, claim)
        for instance in event.instances or ():
            claims[instance], words[instance] = claim, record.text[event.start : event.end]
    for link in read_xml(path).iter("SLINK"):
        governor = words.get(link.get("eventInstanceID", ""))
        if governor is None or link.get("subordinatedEventInstance") not in claims:
            continue
        claim, relation = claims[link.attrib["subordinatedEventInstance"]], link.get("relType", "")
        claim.happened = _HAPPENED.get(relation)
        if relation in ("EVIDENTIAL", "NEG_EVIDENTIAL"):
            claim.stance = stance_under(governor) if relation == "EVIDENTIAL" else "denied"
            claim.source = None
    distinct = {claim.offsets: claim for claim in claims.values()}
    return Record(
        id=record.id,
        text=record.text,
        dct=record.dct,
        events=record.events,
        claims=[distinct[offsets] for offsets in sorted(distinct)],
    )
