"""Each format of results."""

import csv
import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pyarrow
import spacy
from pyarrow import parquet
from spacy.tokens import DocBin

from spacy_discourse import formats
from spacy_discourse.formats import (
    read_jsonl,
)
from tests.helpers import HOUSE
from tests.io.helpers import TABLE, write_texts


def test_the_table_ends_with_the_timeline(cli):
    Path("note.txt").write_text(HOUSE + " Ana \x1b[2J will call tomorrow.")
    result = cli("annotate note.txt --dct 2024-03-25")
    assert "t1 Friday    DATE  2024-03-22" in result.out
    assert "Ana bought a house" in result.out.split("Timeline")[1]
    assert "> The roof leaked." in result.out
    assert "1 planned not shown" in result.out and "\x1b" not in result.out
    result = cli("annotate note.txt --dct 2024-03-25 --format timeline --include planned")
    assert result.out.startswith("Timeline") and "(planned)" in result.out


def test_csv_cells_never_become_formulas(cli):
    Path("a.jsonl").write_text(json.dumps({"id": "=1+1", "text": "@Bo sold the car in 1990."}))
    cli("annotate a.jsonl -o out.csv")
    (row,) = csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines())
    assert (row["source"], row["clause"][:4], row["when"]) == ("'=1+1", "'@Bo", "1990")


def test_a_docbin_holds_every_text_with_its_id(cli):
    Path("a.csv").write_text(TABLE)
    cli("annotate a.csv -o docs.spacy")
    docs = list(DocBin().from_disk("docs.spacy").get_docs(spacy.blank("en").vocab))
    assert [(doc.user_data["id"], doc._.timeline[0].when) for doc in docs] == [
        ("flood", "2024-03-21"),
        ("mill", "1987"),
    ]


def test_parquet_holds_what_jsonl_does(cli):
    rows = write_texts("in.jsonl", 2)
    parquet.write_table(pyarrow.Table.from_pylist([*rows, {"id": 2}]), "in.parquet")
    cli("annotate in.jsonl -o out.jsonl")
    assert "in.parquet, line 3" in cli("annotate in.parquet -o out.parquet", status=1).err
    records = [record.model_dump() for record in read_jsonl("out.jsonl")]
    for row in (row for record in records for row in record["timeline"]):
        row["citation"] = row["citation"].replace("jsonl, line", "parquet, row")
    for claim in (claim for record in records for claim in record["claims"]):
        claim["source"] = None if claim["source"] == "nobody" else claim["source"]
    assert (
        parquet.read_table("out.parquet").drop_columns("docbin").to_pylist(maps_as_pydicts="strict")
        == records
    )
    shutil.copy("in.jsonl", "fake.parquet")
    assert "fake.parquet: " in cli("annotate fake.parquet", status=1).err


def test_annotate_writes_anafora_with_anchors_and_convert_reads_it(cli):
    text = {"id": "a", "text": "She left.", "anchors": {"Birth": "1 May 1970"}}
    Path("in.jsonl").write_text(json.dumps(text))
    record = json.loads(cli("annotate in.jsonl --format jsonl --anchor surgery=2024-03-22").out)
    assert record["anchors"] == {"surgery": "2024-03-22", "birth": "1970-05-01"}
    assert "surgery=" in cli("annotate in.jsonl --anchor surgery", status=1).err
    cli("annotate in.jsonl --format anafora -o out")
    cli("convert out -o back.jsonl")
    (back,) = formats.read_jsonl("back.jsonl")
    assert (back.id, back.text, back.events[0].offsets) == ("a", "She left.", (4, 8))


def test_timeml_has_each_events_part_of_speech(cli):
    Path("a.txt").write_text("Bo left after the explosion.")
    cli("annotate a.txt -o a.tml")
    instances = ElementTree.parse("a.tml").iter("MAKEINSTANCE")
    assert [x.get("pos") for x in instances] == ["VERB", "NOUN"]
