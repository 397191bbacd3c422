import json

import pytest

from spacy_discourse import FormatError
from spacy_discourse.formats import (
    add_matres,
    add_tddiscourse,
    add_timebank_dense,
    read_conllu,
    read_jsonl,
    read_timeml,
    read_webanno,
    write_jsonl,
)
from tests.helpers import DATA, SAMPLE

READERS = {"house.tml": read_timeml, "bus.tsv": read_webanno, "bus.conllu": read_conllu}


def texts(record, layer):
    return [record.text[item.start : item.end] for item in getattr(record, layer)]


def triples(record, scheme):
    return [(x.source, x.relation, x.target) for x in record.tlinks if x.scheme == scheme]


def test_timeml():
    record = read_timeml(DATA / "house.tml")
    assert record.text == "Ana & Bo moved on Friday. They hope to rest."
    assert record.dct == "2024-03-22"
    assert texts(record, "events") == ["moved", "hope", "rest"]
    assert texts(record, "timexes") == ["Friday"]
    assert [(e.tense, e.negated) for e in record.events][::2] == [
        ("PAST", False),
        ("INFINITIVE", True),
    ]
    assert triples(record, "timeml") == [("e1", "IS_INCLUDED", "t1"), ("t1", "BEFORE", "dct")]
    assert record.mentions is None


def test_matres_names_instances_and_shows_the_main_axis(tmp_path):
    record, table = read_timeml(DATA / "house.tml"), tmp_path / "matres.txt"
    table.write_text("house\tmoved\thope\t2\t1\tBEFORE\nhouse\tmoved\tgone\t2\t9\tAFTER\n")
    with pytest.warns(UserWarning, match="matres.txt, line 2"):
        add_matres([record], table)
    assert triples(record, "matres") == [("e1", "BEFORE", "e2")]
    assert [event.actual for event in record.events] == [True, True, False]


@pytest.mark.parametrize(
    "add, scheme", [(add_timebank_dense, "tbdense"), (add_tddiscourse, "tddiscourse")]
)
def test_pair_tables(tmp_path, add, scheme):
    record, table = read_timeml(DATA / "house.tml"), tmp_path / "pairs.txt"
    table.write_text("house\te1\tt0\tb\nother\te1\te2\ta\nhouse\te2\te3\tii\n")
    add([record], table)
    assert triples(record, scheme) == [("e1", "BEFORE", "dct"), ("e2", "IS_INCLUDED", "e3")]
    table.write_text("house\te1\tt0\tb\nhouse\te1\te2\tx\n")
    with pytest.raises(FormatError, match="pairs.txt, line 2: unknown relation 'x'"):
        add([record], table)


def test_webanno_edges_sit_on_the_antecedent_and_a_bare_bridge_is_none():
    record = read_webanno(DATA / "bus.tsv")
    bus, it, driver = record.mentions
    assert texts(record, "mentions") == ["A bus", "It", "the driver"]
    assert bus.entity == it.entity != driver.entity
    (bridge,) = record.bridges
    assert (bridge.anaphor, bridge.antecedent) == (driver.id, bus.id)
    assert bridge.kinds == ["entity-associative", "set-member"]


def test_conllu():
    (record,) = read_conllu(DATA / "bus.conllu")
    bus, driver, it = record.mentions
    assert record.text == "A bus came.\n\nThe driver didn't stop it"
    assert texts(record, "mentions") == ["A bus", "The driver", "it"]
    assert bus.entity == it.entity
    assert (driver.label, driver.status) == ("person", "acc")
    assert [(b.anaphor, b.antecedent) for b in record.bridges] == [(driver.id, bus.id)]
    assert [token.head for token in record.tokens] == [1, 2, 2, 2, 5, 8, 8, 8, 8, 8]


def test_a_treebank_says_nothing_about_mentions():
    record = read_conllu(SAMPLE / "trees.conllu")[0]
    assert record.tokens
    assert (record.mentions, record.bridges, record.events) == (None, None, None)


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


def test_jsonl_round_trips_every_layer(tmp_path):
    records = [read_timeml(DATA / "house.tml"), *read_conllu(DATA / "bus.conllu")]
    records[0].text += "\u2028"
    write_jsonl(tmp_path / "all.jsonl", records)
    assert read_jsonl(tmp_path / "all.jsonl") == records


EVENT = {"id": "e1", "start": 0, "end": 2}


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
