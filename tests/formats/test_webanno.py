"""WebAnno TSV."""

from spacy_discourse.formats import (
    read_webanno,
)
from tests.formats.helpers import texts
from tests.helpers import DATA


def test_webanno_edges_sit_on_the_antecedent_and_a_bare_bridge_is_none():
    record = read_webanno(DATA / "bus.tsv")
    bus, it, driver = record.mentions
    assert texts(record, "mentions") == ["A bus", "It", "the driver"]
    assert bus.entity == it.entity != driver.entity
    (bridge,) = record.bridges
    assert (bridge.anaphor, bridge.antecedent) == (driver.id, bus.id)
    assert bridge.kinds == ["entity-associative", "set-member"]
