"""Anafora's XML, with THYME's schemas."""

import pytest
import spacy

from spacy_discourse import DiscourseError, formats
from spacy_discourse.annotations.record import Record
from spacy_discourse.formats.anafora_writer import to_anafora
from spacy_discourse.pipeline.temporal_linker.candidates import build_nearby_pairs_v1
from spacy_discourse.pipeline.temporal_linker.targets import TrainingOptions, link_targets
from spacy_discourse.temporal.schemes import THYME
from tests.formats.helpers import content, triples


def test_anafora_prefers_gold_and_finds_its_line_ends(note, tmp_path):
    (tmp_path / "note.Temporal-Relation.gold.completed.xml").write_text(to_anafora(note))
    (tmp_path / "note.Temporal-Relation.ana.inprogress.xml").write_text("<data/>")
    assert content(formats.read_anafora(tmp_path)) == content(note)


def test_anafora_doctime_gaps_and_a_counted_mark(tmp_path):
    (tmp_path / "a.txt").write_text("03/22/2024 Pain got worse", encoding="utf-8-sig")
    (tmp_path / "a.xml").write_text(
        "<data><annotations><entity><id>1</id><span>1,11</span><type>DOCTIME</type></entity>"
        "<entity><id>2</id><span>12,16;21,26</span><type>EVENT</type></entity>"
        "<relation><type>TLINK</type><properties><Source>2</Source><Type>BEFORE</Type>"
        "<Target>1</Target></properties></relation></annotations></data>"
    )
    record = formats.read_anafora(tmp_path / "a.xml")
    assert (record.dct, record.timexes, record.tlinks[0].target) == ("2024-03-22", [], "dct")
    assert record.text[slice(*record.events[0].offsets)] == "Pain got worse"
    (tmp_path / "a.txt").write_text("Something altogether different was written")
    with pytest.warns(UserWarning, match="has the text changed|date of writing") as caught:
        formats.read_anafora(tmp_path / "a.xml")
    assert len(caught) == 2


def test_write_anafora_keeps_another_text(note, tmp_path):
    before = (tmp_path / "note.txt").read_bytes()
    with pytest.raises(DiscourseError, match="note.txt holds another text"):
        formats.write_anafora(tmp_path / "note.xml", Record(text="Other"))
    assert not (tmp_path / "note.xml").exists()
    formats.write_anafora(tmp_path / "note.xml", note)
    assert (tmp_path / "note.txt").read_bytes() == before
    assert content(formats.read_anafora(tmp_path / "note.xml")) == content(note)


def read_scan(folder, schema, relation=None):
    """Two events, each before the time of writing, and perhaps a link between them."""
    entities = "".join(
        f"<entity><id>{name}</id><span>{span}</span><type>EVENT</type>"
        "<properties><DocTimeRel>BEFORE</DocTimeRel></properties></entity>"
        for name, span in (("mass", "0,4"), ("scan", "8,12"))
    )
    link = (
        "<relation><type>TLINK</type><properties><Source>mass</Source>"
        f"<Type>{relation}</Type><Target>scan</Target></properties></relation>"
    )
    (folder / "a").write_text("Mass on scan")
    file = folder / f"a.{schema}.gold.completed.xml"
    file.write_text(f"<data><annotations>{entities}{link if relation else ''}</annotations></data>")
    return formats.read_anafora(file)


def pairs_taught(record):
    options = TrainingOptions(None, learn_none=True, real_pairs_only=False, oversample=False)
    doc = spacy.blank("en")(record.text)
    return set(link_targets(doc, record, THYME, options, build_nearby_pairs_v1(), {}).pairs)


def test_an_entity_file_teaches_doc_time_and_nothing_about_other_pairs(tmp_path):
    to_creation_time = {(0, 2), (1, 2)}
    assert pairs_taught(read_scan(tmp_path, "Temporal-Relation")) == {(0, 1), *to_creation_time}
    record = read_scan(tmp_path, "Temporal-Entity")
    assert pairs_taught(record) == to_creation_time
    formats.write_anafora(tmp_path / "b.xml", record)
    formats.write_jsonl(tmp_path / "b.jsonl", [formats.read_anafora(tmp_path / "b.xml")])
    assert pairs_taught(formats.read_jsonl(tmp_path / "b.jsonl")[0]) == to_creation_time


@pytest.mark.parametrize(
    "refined, relation", [("CONTAINS-SUBEVENT", "CONTAINS"), ("NOTED-ON", "OVERLAP")]
)
def test_thyme_pluss_relations(tmp_path, refined, relation):
    record = read_scan(tmp_path, "Thyme2v1-withindoc", refined)
    assert triples(record, "thyme")[-1] == ("mass", relation, "scan")
