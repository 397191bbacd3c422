"""CoNLL-U."""

from spacy_discourse.formats import (
    read_conllu,
)
from tests.formats.helpers import texts
from tests.helpers import DATA, SAMPLE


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
