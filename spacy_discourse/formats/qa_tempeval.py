"""QA-TempEval (Llorens et al. 2015): yes-or-no questions about the order of events."""

import re
import warnings
from pathlib import Path
from typing import Literal

from ..annotations.record import Extent, QuestionRecord, Record
from ..errors import FormatError
from ..files import located, numbered_lines
from ..temporal.schemes import TIMEML, check_label
from .markup import read_xml
from .timeml import read_timeml

_ROW = re.compile(
    r"\d+\|(?P<file>[^|/\\]+)\|IS (?P<source>\w+) (?P<relation>\w+) (?P<target>\w+)\s*"
    r"\|.*\|(?P<answer>[^|]*)"
)

_Nodes = dict[str, Extent | Literal["dct"]]


def read_qa_tempeval(questions: Path | str, texts: Path | str) -> list[Record]:
    """Read the texts that are asked about, each with its `questions` and no other layer.

    Args:
        questions: The file whose rows read `number|file|IS ei1 AFTER ei2|question|answer`.
        texts: The folder of the TimeML files that mark the events and times asked about.
    """
    documents: dict[str, tuple[Record, _Nodes]] = {}
    for number, line in numbered_lines(questions):
        if not line.strip():
            continue
        with located(questions, number):
            if (row := _ROW.fullmatch(line.replace("\xa0", " ").strip().rstrip("|"))) is None:
                raise ValueError("expected number|file|IS id RELATION id|question|answer")
            check_label(row["relation"], TIMEML)
        if row["file"] not in documents:
            documents[row["file"]] = _read_text(Path(texts) / row["file"])
        record, nodes = documents[row["file"]]
        source, target = nodes.get(row["source"]), nodes.get(row["target"])
        answer = row["answer"].strip().lower()
        if source and target and answer in ("yes", "no", "unknown"):
            fields = {"relation": row["relation"], "answer": answer}
            question = QuestionRecord.model_validate({"source": source, "target": target} | fields)
            record.questions = [*(record.questions or ()), question]
        else:
            warnings.warn(
                f"{questions}, line {number}: skipped a question with an unknown id or answer",
                stacklevel=2,
            )
    if not documents:
        raise FormatError(questions, None, "the file is empty")
    return [record for record, _ in documents.values() if record.questions]


def _read_text(path: Path) -> tuple[Record, _Nodes]:
    record = read_timeml(path)
    nodes: _Nodes = {x.id: Extent(start=x.start, end=x.end) for x in record.nodes}
    nodes |= {name: nodes[x.id] for x in record.events or () for name in x.instances or ()}
    for time in read_xml(path).iter("TIMEX3"):
        if time.get("functionInDocument") == "CREATION_TIME":
            nodes.setdefault(time.get("tid", ""), "dct")
    return Record(id=record.id, text=record.text, dct=record.dct), nodes
