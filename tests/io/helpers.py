"""Inputs and outputs that the tests of `annotate` share."""

import json
from pathlib import Path

from spacy_discourse.formats import read_jsonl
from tests.helpers import SAMPLE

TEXTS = [record.text for record in read_jsonl(SAMPLE / "stories.jsonl")]
FLOOD = "The river flooded the café yesterday; nobody’s cellar stayed dry."
TABLE = f'id,text,date\nflood,"{FLOOD}",2024-03-22\nmill,The mill closed in 1987.,2024-03-25\n'


def rows_of(output):
    records = map(json.loads, output.splitlines())
    return [(row["when"], row["clause"]) for record in records for row in record["timeline"]]


def write_texts(path, count):
    rows = [{"id": i, "text": TEXTS[i % len(TEXTS)], "dct": "2024-03-22"} for i in range(count)]
    Path(path).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return rows
