"""Tables of labelled pairs over TimeML documents: TimeBank-Dense and TDDiscourse."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from ..annotations.record import DCT, LinkRecord, Record
from ..files import columns, located, numbered_lines
from ..temporal.schemes import TBDENSE, TDDISCOURSE, VAGUE, Scheme

_RELATIONS = {
    "b": "BEFORE",
    "a": "AFTER",
    "i": "INCLUDES",
    "ii": "IS_INCLUDED",
    "s": "SIMULTANEOUS",
    "v": VAGUE,
}


def add_timebank_dense(records: Iterable[Record], path: Path | str) -> None:
    """Add TimeBank-Dense's links to the documents that it names.

    Args:
        records: From `read_timeml`. They are changed in place.
        path: The tab-separated file of pairs. Rows about other documents are passed over.

    Raises:
        FormatError: The file cannot be read as TimeBank-Dense.
    """
    add_pairs(records, path, TBDENSE, _parse_row, _node_ids)


def add_tddiscourse(records: Iterable[Record], path: Path | str) -> None:
    """Add TDDiscourse's links to the documents that it names.

    Args:
        records: From `read_timeml`. They are changed in place.
        path: The tab-separated file of pairs. Rows about other documents are passed over.

    Raises:
        FormatError: The file cannot be read as TDDiscourse.
    """
    add_pairs(records, path, TDDISCOURSE, _parse_row, _node_ids)


def add_pairs(
    records: Iterable[Record],
    path: Path | str,
    scheme: Scheme,
    parse_row: Callable[[str], tuple[str, str, str, str]],
    node_ids: Callable[[Record], Mapping[str, str]],
) -> None:
    """Rows about other documents are passed over, so that one table can serve every split."""
    documents = {record.id: (record, node_ids(record)) for record in records}
    found, skipped = [], []
    for number, line in numbered_lines(path):
        if not line.strip():
            continue
        with located(path, number):
            name, source, target, relation = parse_row(line)
        if name not in documents:
            continue
        record, ids = documents[name]
        if source in ids and target in ids:
            link = LinkRecord(
                source=ids[source], target=ids[target], relation=relation, scheme=scheme.name
            )
            found.append((record, link))
        else:
            skipped.append(number)
    for record, link in found:
        record.tlinks = record.tlinks or []
        record.tlinks.append(link)
    if skipped:
        warnings.warn(
            f"{path}, line {skipped[0]}: skipped {len(skipped)} pair(s), this one first, "
            "whose event or time is not in the document's text",
            stacklevel=3,
        )


def _parse_row(line: str) -> tuple[str, str, str, str]:
    name, source, target, code = columns(line, 4)
    if code not in _RELATIONS:
        raise ValueError(f"unknown relation {code!r}; expected one of {', '.join(_RELATIONS)}")
    return name, source, target, _RELATIONS[code]


def _node_ids(record: Record) -> dict[str, str]:
    return {node.id: node.id for node in record.nodes} | {"t0": DCT}
