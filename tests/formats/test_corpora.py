"""What holds for every format of corpus."""

import pytest

from spacy_discourse import FormatError, formats
from spacy_discourse.formats import (
    read_conllu,
    read_timeml,
    read_webanno,
)
from tests.formats.helpers import content
from tests.helpers import DATA

READERS = {"house.tml": read_timeml, "bus.tsv": read_webanno, "bus.conllu": read_conllu}


@pytest.mark.parametrize("name", READERS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows_read_the_same(tmp_path, name, encoding):
    (tmp_path / name).write_text((DATA / name).read_text(), encoding=encoding, newline="\r\n")
    assert READERS[name](tmp_path / name) == READERS[name](DATA / name)


@pytest.mark.parametrize(
    "name, old, new, message",
    [
        ("house.tml", "</TEXT>", "</TXT>", "line 4: bad XML"),
        ("house.tml", '"BEFORE"', '"SOON"', "line 9: 'SOON' is not a relation"),
        ("house.tml", ' eiid="ei1"', "", "line 6: <MAKEINSTANCE> has no eiid"),
        ("house.tml", "<TimeML>", '<!DOCTYPE t [<!ENTITY a "b">]><TimeML>', "line 2: entity"),
        ("bus.tsv", "6-10\tcame\t_", "6-10\tcame", "line 8: expected 7 tab-separated columns"),
        ("bus.tsv", "\tIt\t", "\t\t", "line 10: the third column holds no token"),
        ("bus.tsv", "[3_1]", "[9_1]", "line 6: an edge names the unknown mention 9"),
        ("bus.conllu", "Entity=2)", "_", "line 9: entity 2 is never closed"),
        ("bus.conllu", "Bridge=1<", "Bridge=7<", "line 9: Bridge= names the unknown entity 7"),
        ("bus.conllu", "3\tpunct", "9\tpunct", "line 6: the head is not a word"),
        ("bus.conllu", "3\tpunct", "x\tpunct", "line 6: the head 'x' is not a number"),
        ("bus.conllu", "0\troot\t_\tSpace", "2\tacl\t_\tSpace", "line 3: the heads form a cycle"),
    ],
)
def test_a_malformed_file_gives_its_name_and_line(tmp_path, name, old, new, message):
    (tmp_path / name).write_text((DATA / name).read_text().replace(old, new))
    with pytest.raises(FormatError, match=f"{name}, {message}"):
        READERS[name](tmp_path / name)


@pytest.mark.parametrize("name", READERS)
def test_an_empty_file_is_refused(tmp_path, name):
    (tmp_path / name).touch()
    with pytest.raises(FormatError, match=name):
        READERS[name](tmp_path / name)


@pytest.mark.parametrize("kind", ["anafora", "timeml"])
def test_round_trip(note, tmp_path, kind):
    if kind == "timeml":
        note.events[2].experiencer = None  # TimeML has no place for it.
    getattr(formats, f"write_{kind}")(tmp_path / "out.xml", note)
    assert content(getattr(formats, f"read_{kind}")(tmp_path / "out.xml")) == content(note)


@pytest.mark.parametrize("name", ["note.ann", "note.xml"])
def test_convert_keeps_the_text_beside_an_input(cli, note, name):
    formats.write_anafora("note.xml", note)
    assert "is an input" in cli(f"convert {name} -o note.txt", status=1).err


@pytest.mark.parametrize("kind", ["timeml", "anafora"])
@pytest.mark.parametrize("encoding", ["Shift_JIS", "unheard-of"])
def test_an_encoding_that_xml_lacks(tmp_path, kind, encoding):
    (tmp_path / "a.xml").write_text(f'<?xml version="1.0" encoding="{encoding}"?><data/>')
    with pytest.raises(FormatError, match="save the file as UTF-8"):
        getattr(formats, f"read_{kind}")(tmp_path / "a.xml")
