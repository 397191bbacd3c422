import pytest

from spacy_discourse import merge_timelines
from tests.helpers import annotate

NEWS = (
    "A fire destroyed a bakery in Hull on 4 March 2024, officials said. According to the owner, "
    'the ovens were off. "You know, I just cried," she said. The search began at dawn and found '
    "nobody inside. Police arrested a former employee on 6 March. He denied the charge."
)


def words(rows):
    return [row.event.text for row in rows]


@pytest.fixture(scope="module")
def news(nlp):
    return annotate(nlp, NEWS, "2024-03-08")


def test_the_main_events_come_first_and_keep_their_order(news):
    assert words(news._.timeline.key_events(2)) == ["destroyed", "arrested"]
    assert all(0 <= row.salience <= 1 for row in news._.timeline)


def test_no_length_lets_in_fillers_or_repeats(news):
    rows = news._.timeline.key_events(100)
    assert {"said", "According", "know", "fire"}.isdisjoint(words(rows))
    assert len({row.summary for row in rows}) == len(rows)
    assert "denied" in words(rows)


def test_a_light_verb_and_its_noun_are_one_row(nlp):
    doc = annotate(nlp, "The inspection took place on 2 May 2023. Ana made a payment on 9 May.")
    assert [row.when for row in doc._.timeline.key_events(9)] == ["2023-05-02", "2023-05-09"]


def test_the_same_words_on_two_days_are_two_rows(nlp):
    doc = annotate(nlp, "Ana paid the rent on 1 May 2023. Ana paid the rent on 1 June 2023.")
    assert words(doc._.timeline.key_events()) == ["paid", "paid"]


def test_a_deadline_is_a_key_event_if_plans_are_included(nlp):
    text = "The claim was served on 3 May. The defence must be filed by 31 May."
    timeline = annotate(nlp, text, "2024-05-10")._.timeline
    assert words(timeline.key_events()) == ["served"]
    assert words(timeline.including("planned").key_events()) == ["served", "filed"]


def test_what_several_documents_tell_is_one_row_with_every_source(nlp):
    shared = "The ferry sank near Oban on 2 May 2023."
    others = ["The cafe opened on 1 May 2023.", "The mayor resigned on 3 May 2023."]
    docs = {name: nlp(f"{shared} {text}") for name, text in zip("ab", others, strict=True)}
    (row,) = merge_timelines(docs).key_events(1)
    assert row.event.text == "sank"
    assert {source.document for source in row.sources} == {"a", "b"}


def test_without_salience_the_dated_events_are_chosen(nlp):
    text = "Bo grumbled and sulked. Ana sold the farm on 2 May 2023, according to Bo."
    timeline = nlp(text, disable=["salience_scorer"])._.timeline
    assert all(row.salience is None for row in timeline)
    assert words(timeline.key_events(1)) == ["sold"]


def test_an_empty_timeline_and_a_length_of_nought_give_no_rows(nlp, news):
    assert not list(nlp("")._.timeline.key_events())
    assert not list(news._.timeline.key_events(0))


def test_a_denial_is_listed_and_not_what_it_denies(nlp):
    doc = nlp("On 3 May 2023 the director denied that anyone had altered the accounts in 2021.")
    rows = doc._.timeline.including("alleged").key_events()
    assert [(row.event.text, row.status) for row in rows] == [("denied", "actual")]


def merged(nlp, *texts):
    return merge_timelines([annotate(nlp, text, "2024-09-01") for text in texts])


def test_what_another_document_retells_is_listed_once_in_the_fuller_words(nlp):
    timeline = merged(
        nlp,
        "The Elm Court home had an outbreak in May 2024. One resident died on 9 June 2024.",
        "A retired teacher, Olive Marsh, died in hospital on 9 June 2024. She lived at Elm Court.",
    )
    assert words(timeline).count("died") == 2
    (death,) = (row for row in timeline.key_events() if row.event.text == "died")
    assert "Olive Marsh" in death.summary


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Acme paid Bo Lund £500 on 1 May 2024.", "Acme paid Bo Lund £500 on 2 May 2024."),
        ("Acme paid Bo Lund £500 on 1 May 2024.", "Acme paid Bo Lund £700 on 1 May 2024."),
        ("Ann Roe left Acme on 1 May 2024.", "Bo Lund left Acme on 1 May 2024."),
        ("Acme opened the depot on 1 May 2024.", "Acme closed the depot on 1 May 2024."),
    ],
)
def test_like_events_of_two_documents_both_stay(nlp, first, second):
    assert len(merged(nlp, first, second).key_events()) == 2


def test_an_allegation_stays_beside_the_fact(nlp):
    fact = "Bo Lund took the van on 1 May 2024."
    timeline = merged(nlp, fact, f"Acme alleges that {fact}").including("alleged")
    statuses = {row.status for row in timeline.key_events() if row.event.text == "took"}
    assert statuses == {"actual", "alleged"}


def test_a_letters_talk_of_itself_is_no_key_event(nlp):
    text = "I attached the pump on 2 May 2024. It burst on 9 May. I attach the invoice."
    assert words(annotate(nlp, text, "2024-06-01")._.timeline.key_events(9)) == [
        "attached",
        "burst",
    ]
