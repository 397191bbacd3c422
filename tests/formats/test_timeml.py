"""Reading TimeML, and the tables of links over it."""

import pytest

from spacy_discourse import FormatError
from spacy_discourse.formats import (
    add_matres,
    add_tddiscourse,
    add_timebank_dense,
    read_timeml,
)
from tests.formats.helpers import texts, triples
from tests.helpers import DATA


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


def test_a_file_from_release_0_5_0_keeps_what_its_comments_say(tmp_path):
    (tmp_path / "a.tml").write_text(
        '<TimeML><TEXT><TIMEX3 tid="T2" type="DATE" value="" comment="type PREPOSTEXP">Postop'
        '</TIMEX3> <EVENT eid="T3">fever</EVENT></TEXT>'
        '<MAKEINSTANCE eventID="T3" eiid="ei1" comment="not actual"/>'
        '<TLINK lid="l1" relType="DURING" timeID="T2" relatedToEventInstance="ei1" '
        'comment="scheme thyme OVERLAP"/></TimeML>'
    )
    record = read_timeml(tmp_path / "a.tml")
    assert (record.timexes[0].label, record.timexes[0].value) == ("PREPOSTEXP", None)
    assert record.events[0].actual is False
    assert triples(record, "thyme") == [("T2", "OVERLAP", "T3")]
