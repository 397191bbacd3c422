"""brat's standoff format."""

import pytest

from spacy_discourse import FormatError, formats
from tests.formats.helpers import TEXT, triples


def test_brat(note, tmp_path):
    assert (note.text, note.dct) == (TEXT, "2024-03-22")
    assert [(x.offsets, x.negated) for x in note.events][:2] == [
        ((22, 27), True),
        ((29, 43), False),
    ]
    assert [x.relation for x in note.tlinks] == ["CONTAINS", "CONTAINS", "BEGINS_ON"]
    assert note.events[2].experiencer == "patient"
    (tmp_path / "note.txt").write_text("Another text")
    with pytest.raises(FormatError, match="line 1"):
        formats.read_brat(tmp_path / "note.ann")


def test_thyme_pluss_relations(note, tmp_path):
    file = tmp_path / "note.ann"
    file.write_text(file.read_text().replace("BEGINS-ON", "NOTED-ON"))
    assert triples(formats.read_brat(file), "thyme")[-1] == ("T4", "OVERLAP", "T5")
