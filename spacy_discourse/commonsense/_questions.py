"""Passages with multiple-choice questions: MCScript's XML, MCScript 2.0's TSV, and JSONL."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..errors import FormatError
from ..files import located, numbered_lines
from ..formats.markup import read_xml

# In the TSV, a question follows its tokenised story, whose stops stand alone. Some lack the last.
_STORY_AND_QUESTION = re.compile(
    r"(.* [.!?]+(?: ['\"`)]+)*(?: .*(?= (?:What|When|Where|Who|Why|How) ))?) (\S.*)"
)


class Question(NamedTuple):
    text: str
    choices: list[str]
    right: int
    # "text" or "commonsense", where the file says.
    kind: str | None = None


class Story(NamedTuple):
    text: str
    questions: list[Question]


def read_stories(path: Path | str) -> list[Story]:
    readers = {".xml": _from_xml, ".tsv": _from_tsv, ".jsonl": _from_jsonl}
    read = readers.get(Path(path).suffix.lower())
    if read is None:
        raise FormatError(path, None, f"expected questions in {', '.join(readers)}")
    stories = defaultdict(list)
    for passage, question in read(Path(path)):
        stories[passage].append(question)
    if not stories:
        raise FormatError(path, None, "the file holds no question")
    return [Story(*item) for item in stories.items()]


def _checked(question: Question) -> Question:
    if not all(isinstance(x, str) and x.strip() for x in (question.text, *question.choices)):
        raise ValueError("the question and each choice must be a text with words")
    if len(question.choices) < 2:
        raise ValueError("a question needs two choices or more")
    return question


def _only_right(flags: list[bool]) -> int:
    if sum(flags) != 1:
        raise ValueError(f"one choice must be right, and {sum(flags)} are")
    return flags.index(True)


def _from_xml(path: Path) -> Iterator[tuple[str, Question]]:
    for instance in read_xml(path).iter("instance"):
        if (text := instance.find("text")) is None:
            raise FormatError(path, instance.line, "<instance> has no <text>")  # type: ignore[attr-defined]
        for element in instance.iter("question"):
            answers = element.findall("answer")
            with located(path, element.line):  # type: ignore[attr-defined]
                right = _only_right([x.get("correct", "").lower() == "true" for x in answers])
                choices = [x.get("text", "") for x in answers]
                question = Question(element.get("text", ""), choices, right, element.get("type"))
                yield "".join(text.itertext()).strip(), _checked(question)


def _from_tsv(path: Path) -> Iterator[tuple[str, Question]]:
    """An id, the choices' ids, their labels, the story with its question, and the choices."""
    for number, line in numbered_lines(path):
        if not line.strip():
            continue
        with located(path, number):
            cells = line.rstrip().split("\t")
            if len(cells) < 6 or len(cells) - 4 != len(labels := cells[2].split(",")):
                raise ValueError("expected four columns, and then a choice for each label")
            if (both := _STORY_AND_QUESTION.fullmatch(cells[3])) is None:
                raise ValueError("the fourth column is not a tokenised story and then a question")
            right = _only_right([label == "1" for label in labels])
            yield both[1], _checked(Question(both[2], cells[4:], right))


def _from_jsonl(path: Path) -> Iterator[tuple[str, Question]]:
    for number, line in numbered_lines(path):
        if not line.strip():
            continue
        with located(path, number):
            row = json.loads(line)
            kinds = {"passage": str, "question": str, "choices": list, "answer": int | str}
            for key, kind in kinds.items():
                if not isinstance(row, dict) or not isinstance(row.get(key), kind):  # type: ignore[arg-type]
                    raise ValueError(f"{key!r} is missing, or of the wrong type")
            right = _only_right([row["answer"] in x for x in enumerate(row["choices"])])
            label = str(row["type"]) if row.get("type") else None
            yield row["passage"], _checked(Question(row["question"], row["choices"], right, label))
