"""The options of `annotate`."""

from pathlib import Path

from tests.io.helpers import rows_of


def test_day_first_applies_to_fields_and_text(cli):
    Path("a.csv").write_text("text,dct\nBo left yesterday. Ana came on 03/04/2020.,02/01/2024")
    rows = rows_of(cli("annotate a.csv --day-first --format jsonl").out)
    assert rows == [("2020-04-03", "Ana came"), ("2024-01-01", "Bo left")]


def test_an_encoding_can_be_given(cli):
    Path("a.txt").write_bytes("Łukasz left.".encode("cp1250"))
    assert "Łukasz left." in cli("annotate a.txt --encoding cp1250 --format jsonl").out
    assert "a.txt: " in cli("annotate a.txt --encoding utf-8", status=1).err
    assert "not the name" in cli("annotate a.txt --encoding klingon", status=1).err
