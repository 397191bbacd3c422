"""A clinical note, and ways to compare records."""

from spacy_discourse.scoring.relations import links_of

TEXT = "2024-03-22\nPostop: no fever.\nPain got worse after surgery."


def content(record):
    nodes = [node.model_dump(exclude={"id", "instances"}) for node in record.nodes]
    return record.text, record.dct, nodes, set(links_of(record))


def texts(record, layer):
    return [record.text[item.start : item.end] for item in getattr(record, layer)]


def triples(record, scheme):
    return [(x.source, x.relation, x.target) for x in record.tlinks if x.scheme == scheme]
