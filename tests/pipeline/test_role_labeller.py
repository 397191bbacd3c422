import numpy
import pytest
from spacy.tokens import DocBin

from spacy_discourse import merge_docs, realign_spans
from spacy_discourse.annotations.gold import to_record
from spacy_discourse.annotations.record import Record
from spacy_discourse.annotations.roles import get_roles
from spacy_discourse.pipeline.role_labeller.component import choose_arguments
from spacy_discourse.scoring.roles import score_roles
from spacy_discourse.training.corpus import make_example
from tests.helpers import cases

SIGNED = "Ana Reyes signed the contract in Leeds."
ROLES = """
Ana signed the contract in Leeds. => signed => agent=Ana|patient=the contract|place=Leeds
The contract was signed by Ana. => signed => agent=Ana|patient=The contract
The roof of the barn collapsed. => collapsed => patient=The roof of the barn
Ana agreed to sell the flat. => sell => agent=Ana|patient=the flat
Tom persuaded Ana to sell the flat. => sell => agent=Ana|patient=the flat
The clerk who sent the bill to Tom left. => sent => agent=The clerk|patient=the bill|recipient=Tom
The shed, which Tom built, burned down. => built => agent=Tom|patient=The shed
Ana opened the safe and took the deeds. => took => agent=Ana|patient=the deeds
Ana told Tom that the bus had left. => told => agent=Ana|recipient=Tom|content=the bus had left
Ana's purchase of the farm angered Tom. => purchase => agent=Ana|patient=the farm
Ana, a nurse, flew to Porto. => flew => place=Porto
"""


def roles(doc, word):
    (event,) = [span for span in doc.spans["events"] if word in span.text]
    return {role: span.text for role, span in get_roles(event).items()}


@pytest.mark.parametrize(("text", "word", "expected"), cases(ROLES))
def test_roles_go_by_meaning(nlp, text, word, expected):
    assert roles(nlp(text), word).items() >= dict(x.split("=") for x in expected.split("|")).items()


def test_a_row_has_its_roles_and_none_without_the_labeller(nlp):
    assert nlp(SIGNED)._.timeline[0].roles["agent"].text == "Ana Reyes"
    (row,) = nlp(SIGNED, disable=["role_labeller"])._.timeline
    assert (row.roles, row.summary) == ({}, "Ana Reyes signed the contract in Leeds")


@pytest.mark.parametrize("text", ["", " \n", "Stop", "The blue door."])
def test_a_text_with_no_pair_of_words_to_score_has_no_arguments(nlp, text):
    assert [x for predicate in to_record(nlp(text)).roles or () for x in predicate.arguments] == []


def test_it_does_nothing_without_events(nlp):
    kept = ("paragraphs", "sections", "transformer", "tok2vec", "tagger", "parser", "role_labeller")
    doc = nlp(SIGNED, disable=[name for name in nlp.pipe_names if name not in kept])
    assert to_record(doc).roles is None


def test_roles_survive_saving_merging_and_retokenizing(nlp):
    expected = {"agent": "Ana Reyes", "patient": "the contract", "place": "Leeds"}
    (doc,) = DocBin().from_bytes(DocBin(docs=[nlp(SIGNED)]).to_bytes()).get_docs(nlp.vocab)
    merged = merge_docs([nlp("Tom left."), doc])
    assert roles(merged, "signed") == expected
    with merged.retokenize() as retokenizer:
        retokenizer.merge(merged[3:5])
    assert roles(realign_spans(merged), "signed") == expected


def test_the_jsonl_holds_head_words_and_they_teach_the_labeller(nlp):
    doc = nlp(SIGNED)
    record = Record.model_validate_json(to_record(doc).model_dump_json())
    (predicate,) = record.roles
    assert [(x.label, SIGNED[x.start : x.end]) for x in predicate.arguments] == [
        ("ARG0", "Ana"),
        ("ARG1", "contract"),
        ("ARGM-LOC", "Leeds"),
    ]
    example = make_example(nlp, record)
    example.predicted = doc
    labeller = nlp.get_pipe("role_labeller")
    _, targets = labeller._training_query(example)
    taught = [labeller.labels[i - 1] for i in targets["label"] if i]
    assert taught == ["ARG0", "ARG1", "ARGM-LOC"]


def test_a_predicate_has_one_agent_and_any_number_of_times():
    probabilities = numpy.array([[0.6, 0], [0.9, 0], [0, 0.8], [0, 0.7], [0.5, 0], [0.2, 0]])
    frames = numpy.array([0, 0, 0, 0, 1, 2])
    chosen = choose_arguments(probabilities, frames, ["ARG0", "ARGM-TMP"], 0.35)
    assert chosen == {1: "ARG0", 2: "ARGM-TMP", 3: "ARGM-TMP", 4: "ARG0"}


def test_a_wrong_label_and_a_missed_predicate_both_cost():
    def record(*predicates):
        roles = [
            {"start": at, "end": at + 1, "arguments": [{"start": 0, "end": 1, "label": label}]}
            for at, label in predicates
        ]
        return Record(text="a b c d e", roles=roles)

    gold = record((2, "ARG0"), (4, "ARG0"), (6, "ARG1"))
    scores = score_roles([(gold, record((2, "ARG0"), (4, "ARG1"), (8, "ARG0")))])
    assert (scores["roles_p"], scores["roles_r"]) == (1 / 2, 1 / 3)
