"""Our own corpus format."""

import json

import pytest

from spacy_discourse import FormatError
from spacy_discourse.formats import (
    read_conllu,
    read_jsonl,
    read_timeml,
    write_jsonl,
)
from tests.helpers import DATA

EVENT = {"id": "e1", "start": 0, "end": 2}


def test_jsonl_round_trips_every_layer(tmp_path):
    records = [read_timeml(DATA / "house.tml"), *read_conllu(DATA / "bus.conllu")]
    records[0].text += "\u2028"
    write_jsonl(tmp_path / "all.jsonl", records)
    assert read_jsonl(tmp_path / "all.jsonl") == records


@pytest.mark.parametrize(
    "fields, message",
    [
        ({"version": 2}, "version"),
        ({"evnts": []}, "evnts"),
        ({"dct": "22/03/2024"}, "ISO"),
        ({"events": [EVENT | {"end": 9}]}, "0 to 9 is not a span"),
        ({"events": [EVENT, EVENT]}, "'e1' is used more than once"),
        ({"tlinks": [{"source": "e1", "target": "dct", "relation": "BEFORE"}]}, "names 'e1'"),
        (
            {"events": [EVENT], "tlinks": [{"source": "e1", "target": "dct", "relation": "EQUAL"}]},
            "'EQUAL' is not a relation",
        ),
    ],
)
def test_a_bad_record_gives_its_line_and_cause(tmp_path, fields, message):
    path = tmp_path / "own.jsonl"
    path.write_text('{"text": "Hi"}\n\n' + json.dumps({"text": "Go"} | fields))
    with pytest.raises(FormatError, match=f"own.jsonl, line 3: .*{message}"):
        read_jsonl(path)
