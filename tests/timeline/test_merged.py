"""A merged timeline's questions, on Docs that are labelled by hand here."""

import networkx
import pytest

from spacy_discourse import DiscourseError, Timeline, merge_timelines
from tests.timeline.test_timeline import clauses, made


@pytest.fixture
def documents():
    war = made("siege truce May", "siege IS_INCLUDED May, truce AFTER siege", {"May": "1990-05"})
    vote = made("vote Monday", "vote IS_INCLUDED Monday", {"Monday": "1990-05-07"})
    feast = made("feast June", "feast IS_INCLUDED June", {"June": "1990-06"})
    docs = {"war": war[0], "vote": vote[0], "feast": feast[0]}
    return merge_timelines(docs), war[1] | vote[1] | feast[1]


def test_it_is_a_timeline(documents):
    merged, x = documents
    assert isinstance(merged, Timeline) and isinstance(merged.key_events(2), Timeline)
    assert len(merged.key_events(2)) == 2
    assert [(s.document, s.event) for s in merged[0].sources] == [("war", x["siege"])]
    assert len(merged.minimal_links()) == 4


def test_links_answer_within_a_document_and_dates_across(documents):
    merged, x = documents
    assert merged.relation(x["siege"], x["truce"]) == "BEFORE"
    assert merged.relation(x["feast"], x["vote"]) == "AFTER"
    assert merged.relation(x["vote"], x["May"]) == "IS_INCLUDED"
    assert merged.relation(x["vote"], x["siege"]) is merged.relation(x["truce"], x["feast"]) is None
    assert [step.basis for step in merged.explain(x["siege"], x["truce"])] == ["link"]
    assert [step.basis for step in merged.explain(x["siege"], x["feast"])] == ["calendar"]
    assert sorted(clauses(merged.before(x["feast"]))) == ["siege", "vote"]
    assert sorted(clauses(merged.during(x["May"]))) == ["siege", "vote"]
    assert sorted(clauses(merged.after(merged[0]))) == ["feast", "truce"]
    assert {span.text: clauses(rows) for span, rows in merged.containers().items()} == {
        "May": ["siege"],
        "Monday": ["vote"],
        "June": ["feast"],
    }


def test_the_graph_names_each_nodes_document(documents, tmp_path):
    graph = documents[0].to_networkx()
    assert {x["text"]: x["source"] for _, x in graph.nodes.items()}["vote"] == "vote"
    assert (len(graph), len(graph.edges)) == (7, 4)
    networkx.write_graphml(graph, tmp_path / "merged.graphml")


def test_a_short_list_stays_short_when_it_is_merged(documents):
    merged, _ = documents
    assert clauses(merge_timelines([merged.key_events(1)])) == clauses(merged.key_events(1))
    assert len(merge_timelines([])) == 0


def test_bad_arguments_are_explained(documents):
    merged, x = documents
    with pytest.raises(DiscourseError, match="not in this timeline"):
        merged.relation(x["vote"], made("stranger")[1]["stranger"])
    with pytest.raises(DiscourseError, match="0 or more"):
        merged.key_events(-1)
    with pytest.raises(DiscourseError, match="a name or an Entity"):
        merged.about(" ")
