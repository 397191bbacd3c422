"""Time expressions from raw text. The cases are model-labelled."""

import json
import textwrap
from datetime import datetime, timedelta

import pytest
import spacy

from spacy_discourse import DatePin, Timex
from tests.helpers import annotate, cases, span_of

# A Wednesday.
DCT = "2024-05-15"


def values(nlp, text, dct=DCT):
    doc = annotate(nlp, text, dct)
    return [span._.timex.value for span in doc.spans["timexes"]]


@pytest.mark.parametrize(
    "text, expected",
    cases("""
    The crate arrived on 2021-03-04. => 2021-03-04
    The job failed at 2021-03-04T10:15:30Z and restarted. => 2021-03-04T10:15:30
    2021-03-04 10:15:30,123 ERROR the disk filled up => 2021-03-04T10:15:30
    [04/Mar/2021:10:15:30 +0000] the server refused a request => 2021-03-04T10:15:30
    Mar  4 10:15:30 gateway dropped the link => 2024-03-04T10:15:30
    Sent: Thu, 4 Mar 2021 10:15:30 -0500 => 2021-03-04T10:15:30
    It was built Thu Mar 4 10:15:30 2021. => 2021-03-04T10:15:30
    Blood was drawn on 07-Jan-09. => 2009-01-07
    SAMPLE RECEIVED 07JAN2009 AND FROZEN => 2009-01-07
    THE SHIP SAILED ON FRIDAY, MARCH 5, 1999. => 1999-03-05
    we met on march 3rd and again last monday => 2024-03-03 2024-05-13
    He was seen on 11/02/2020 9:05 am by a nurse. => 2020-11-02T09:05
    DOB: 03/04/45 => 1945-03-04
    It was filed on 31.12.2020. => 2020-12-31
    She resigned on the twenty-first of June 1999. => 1999-06-21
    They married in Sept. '98. => 1998-09
    Sales fell in Q3 2021 and in the first half of 2022. => 2021-Q3 2022-H1
    Sales rose in the third quarter of last year. => 2023-Q3
    It flooded in the summer of 2010 and again last winter. => 2010-SU 2023-WI
    Masons spent the summer and autumn of 1611 there. => 1611-SU 1611-FA
    Anders Vik (1841 – 1907) built bridges. => 1841 1907
    It opened in March 2000. On the 17th of that month it burned. => 2000-03 2000-03-17
    Punk began in the 1970s and faded in the eighties. => 197 198
    The abbey was built in the 12th century. => 11
    Caesar died in 44 BC. => BC0044
    The Romans withdrew in 410. => 0410
    We left on Christmas Eve and came back last Easter. => 2023-12-24 2024-03-31
    The vote is on the first Monday in June. => 2024-06-03
    It was founded on 15 March 44 BC. => BC0044-03-15
    We got the order 3 March 2020. => 2020-03-03
    ERROR 2024-05-14 08:00:01 disk full => 2024-05-14T08:00:01
    17,2024-05-14,Ann => 2024-05-14
    Date: 12 / 03 / 2021 => 2021-12-03
    DOB 1/2/30 => 1930-01-02
    THE WARNING IS IN EFFECT UNTIL 600 PM CDT. => 2024-05-15T18:00
    The fiscal year ended June 30, 2023. => 2023 2023-06-30
    """),
)
def test_dates_and_stamps(nlp, text, expected):
    assert values(nlp, text) == expected.split()


@pytest.mark.parametrize(
    "text, expected",
    cases("""
    The fair ran from 3 to 5 March 2020. => 2020-03-03 2020-03-05
    The fair ran from May 3 to June 9, 2015. => 2015-05-03 2015-06-09
    The fair ran between March and June 2019. => 2019-03 2019-06
    He served from November to February 2016. => 2015-11 2016-02
    They toured in the 1960s and 70s. => 196 197
    It grew in the 17th and 18th centuries. => 16 17
    The call will be from 2-3pm. => 2024-05-15T14:00 2024-05-15T15:00
    The call will be from 11-1pm. => 2024-05-15T11:00 2024-05-15T13:00
    """),
)
def test_the_ends_of_a_range_share_what_one_says(nlp, text, expected):
    assert values(nlp, text) == expected.split()


@pytest.mark.parametrize(
    "text, expected",
    cases("""
    She called yesterday morning and will call tonight. => 2024-05-14TMO 2024-05-15TNI
    We will leave the day after tomorrow. => 2024-05-17
    He quit three weeks ago. => 2024-W17
    He quit a year and a half ago. => 2022-11
    It closed last month and will reopen next year. => 2024-04 2025
    We painted the fence last weekend. => 2024-W19-WE
    The shop will open in two weeks. => 2024-W22
    She left on Friday. => 2024-05-10
    She will leave on Friday. => 2024-05-17
    She left on Monday and will return on Monday. => 2024-05-13 2024-05-20
    She said on Wednesday that she agreed. => 2024-05-15
    The trial was adjourned until Tuesday. => 2024-05-21
    The talks are scheduled to resume on Monday. => 2024-05-20
    The bridge has been shut since June. => 2023-06
    The bridge collapsed on October 2. => 2023-10-02
    The bridge will open on February 2. => 2025-02-02
    We will meet at 3 pm on Friday. => 2024-05-17T15:00 2024-05-17
    She arrived on Monday at half past nine. => 2024-05-13 2024-05-13T09:30
    It began at 11:40 pm and ended an hour later. => 2024-05-15T23:40 2024-05-16T00:40
    It crashed Monday 23:30 and woke at 00:15. => 2024-05-13T23:30 2024-05-14T00:15
    The alarm rang at 11 last night. => 2024-05-14T23:00
    The hearing is a week from Friday. => 2024-05-24
    The hearing will be two weeks from today. => 2024-05-29
    It shut for two weeks from Monday. => P2W 2024-05-13
    He died a year ago today. => 2023-05-15
    I woke at 2 am last night. => 2024-05-15T02:00
    The law takes effect Jan. 1. => 2025-01-01
    The deadline is Monday. => 2024-05-20
    They agreed to meet on Monday. => 2024-05-20
    The report was due on Monday. => 2024-05-13
    It will open in the fall in Boston. => 2024-FA
    Hi Tom, can we talk tmrw? => 2024-05-16
    posted 5d ago => 2024-05-10
    The firm was founded in 1990. It closed on Friday. => 1990 2024-05-10
    He rang yesterday and wrote on Friday. I fly on Monday. => 2024-05-14 2024-05-10 2024-05-20
    """),
)
def test_dates_that_count_from_the_time_of_writing(nlp, text, expected):
    assert values(nlp, text) == expected.split()


@pytest.mark.parametrize("dct", [DCT, None])
@pytest.mark.parametrize(
    "text, expected",
    cases("""
    They sailed on 28 February 1904. The next day a storm hit. => 1904-02-28 1904-02-29
    He enlisted in November 1916. Four months later he was wounded. => 1916-11 1917-03
    She came in 1891. Two years later she left. In July she married. => 1891 1893 1893-07
    He came in 1612. He broke the Act of 1604. In May he fled. => 1612 1604 1612-05
    She was born in 1921. Her father died that year. => 1921 1921
    The siege began on 20 December 1870. On 9 January the fort fell. => 1870-12-20 1871-01-09
    It sank on 4 May 1982. The following morning they searched. => 1982-05-04 1982-05-05TMO
    It sank on 4 May 1982. It had sailed two days earlier. => 1982-05-04 1982-05-02
    """),
)
def test_a_story_counts_from_its_last_date(nlp, text, expected, dct):
    assert values(nlp, text, dct) == expected.split()


@pytest.mark.parametrize(
    "text, expected",
    cases("""
    The siege lasted three months. => P3M
    We waited for two and a half hours. => PT2H30M
    We waited for half an hour. => PT30M
    He served a five-year sentence. => P5Y
    It rained for several days. => PXD
    They ruled for two decades. => P20Y
    He served two years and three months. => P2Y3M
    The tenant shall pay within thirty (30) days. => P30D
    The index fell for a third straight day. => P3D
    It will double over the next decade. => P10Y
    She swims every Monday. => XXXX-WXX-1
    He checks the valve every two weeks. => P2W
    Take one tablet twice a day. => P1D
    She recently moved, and currently lives in Oslo. => PAST_REF PRESENT_REF
    It may change in the near future. => FUTURE_REF
    """),
)
def test_durations_sets_and_references(nlp, text, expected):
    assert values(nlp, text) == expected.split()


def test_a_hyphen_inside_a_number_makes_no_range(nlp):
    text = "It rained for twenty-four hours, for two-three days, and for twenty-thirty minutes."
    assert values(nlp, text) == ["PT24H", "P3D", "PT30M"]


@pytest.mark.parametrize(
    "text",
    [
        "The letter is dated 31 April 2020.",
        "It was signed on 2019-02-29.",
        "It was signed on February 30.",
        "It was signed on 13/13/2020.",
        "The alarm rang at 25:61.",
        "Invoice 2019 was paid, and ticket #20210304 was closed.",
        "We shipped INV-2021-03-04 and part AB-1999.",
        "See https://example.org/2021/03/04/report or backup-2020-01-01.zip for more.",
        "Call 555-2019-1234 or install version 10.11.12.",
        "The band may march, and leaves fall when the sun sat low.",
        "It rang at 15:30 am.",
        "The sort code is 20-11-19.",
        "See example.co.uk/2019/05/03 for details.",
        "The price went from 1500 to 2000 dollars.",
        "The map is at 1:50 scale.",
        "April said she liked the book.",
        "June Carter sang well.",
        "They live on Christmas Island.",
        "It was printed in the Sunday Times.",
        "Prices fell after the fall in demand.",
        "He took a second look.",
        "He scored in the third quarter of the game.",
        "Prices rose by 2000 percent.",
    ],
)
def test_what_is_no_date_gets_no_value(nlp, text):
    assert not any(values(nlp, text))


def test_without_a_date_of_writing_nothing_is_guessed(nlp):
    doc = annotate(nlp, "She left yesterday. He will come on Friday. It opened on March 3.")
    assert [span._.timex for span in doc.spans["timexes"]] == [
        Timex(None),
        Timex("XXXX-WXX-5"),
        Timex("XXXX-03-03"),
    ]


def test_weeks_take_the_iso_year(nlp):
    assert values(nlp, "It shut last week and will open next week.", "2021-01-05") == [
        "2020-W53",
        "2021-W02",
    ]


def test_hours_count_only_from_a_time_of_day(nlp):
    assert values(nlp, "It failed two hours ago.", "2024-05-15T01:30") == ["2024-05-14T23:30"]
    assert values(nlp, "It failed two hours ago.") == [None]


def test_day_month_order(nlp, monkeypatch):
    assert values(nlp, "It was sent on 04/05/2021.") == ["2021-04-05"]
    assert values(nlp, "Sent on 04/05/2021, paid on 25/05/2021.") == ["2021-05-04", "2021-05-25"]
    monkeypatch.setattr(nlp.get_pipe("timex_normalizer"), "day_first", True)
    assert values(nlp, "It was sent on 04/05/2021.") == ["2021-05-04"]
    assert values(nlp, "It was sent on 05/25/2021.") == ["2021-05-25"]
    assert values(nlp, "It was sent on 2021-04-05.") == ["2021-04-05"]


@pytest.mark.parametrize(
    "phrase, start, after",
    [
        ("in February 2024", "2024-02-01", "2024-03-01"),
        ("last week", "2024-05-06", "2024-05-13"),
        ("in the 1990s", "1990-01-01", "2000-01-01"),
        ("yesterday at 4:49 pm", "2024-05-14T16:49", "2024-05-14T16:50"),
        ("on 3-5 March 2020", "2020-03-03", "2020-03-06"),
        ("on June 3 and 4, 1989", "1989-06-03", "1989-06-05"),
        ("in 1627–1705", "1627-01-01", "1706-01-01"),
        ("during 2024-05-01/2024-05-14", "2024-05-01", "2024-05-15"),
        ("in the past two years", "2022-05-15", "2024-05-16"),
    ],
)
def test_start_and_end_are_the_first_and_last_moment(nlp, phrase, start, after):
    doc = annotate(nlp, f"The river flooded {phrase}.", DCT)
    timex = doc.spans["timexes"][-1]._.timex
    assert timex.start == datetime.fromisoformat(start)
    assert timex.end == datetime.fromisoformat(after) - timedelta(microseconds=1)


def test_times_in_two_zones_share_one_clock(nlp):
    doc = annotate(nlp, "We took off at 10:00 EST and landed at 09:00 PST.", DCT)
    first, second = (span._.timex for span in doc.spans["timexes"])
    assert second.value == "2024-05-15T09:00"
    assert second.start - first.start == timedelta(hours=2)


def test_arithmetic_off_the_calendar_gives_no_value(nlp):
    assert values(nlp, "It formed 13 billion years ago. It will end 9000 years from now.") == [
        None,
        None,
    ]


def test_the_normalizer_needs_only_spans_and_keeps_a_users_value():
    nlp = spacy.blank("en")
    nlp.add_pipe("discourse_timex_normalizer")
    doc = nlp.make_doc("On the feast day he came, and left two days later, not yesterday.")
    doc.spans["timexes"] = [
        span_of(doc, x) for x in ("the feast day", "two days later", "yesterday")
    ]
    doc.spans["timexes"][0]._.timex = Timex("1999-12-30")
    for dct, yesterday in (("2024-03-01", "2024-02-29"), ("2023-03-01", "2023-02-28")):
        doc._.dct = dct
        found = [span._.timex.value for span in nlp(doc).spans["timexes"]]
        assert found == ["1999-12-30", "2000-01-01", yesterday]
    assert doc.spans["timexes"][0]._.timex.start == datetime(1999, 12, 30)


def test_a_pinned_date_moves_those_that_count_from_it(nlp):
    doc = annotate(nlp, "She came on Friday. The next day she left.", DCT)
    doc._.pins = [DatePin(span_of(doc, "Friday"), "2024-01-05")]
    assert [x._.timex.value for x in nlp(doc).spans["timexes"]] == ["2024-01-05", "2024-01-06"]


def test_the_reported_cases(nlp, assets):
    path = assets.parent / "cases" / "timex.jsonl"
    if not path.exists():
        pytest.skip("the reported cases are not here")
    for case in map(json.loads, path.read_text().splitlines()):
        doc = annotate(nlp, case["text"], case["dct"])
        start = case["text"].index(case["phrase"])
        spans = doc.spans["timexes"]
        near = [
            x for x in spans if x.start_char < start + len(case["phrase"]) and start < x.end_char
        ]
        assert ([x._.timex.value for x in near] or [None]) == [case["value"]], case


@pytest.mark.parametrize(
    "text",
    [
        "It ran from May 3 to June 9, 2015 and from 3 to 5 March 2016.",
        "The year ended June 30, 2023 was poor, and the last two years of it were worse.",
        "In 1990 he left ( see 1950 ) and a year later he was back.",
    ],
)
def test_wrapping_at_any_width_changes_no_value(nlp, text):
    def normalized(wrapped):
        doc = nlp.make_doc(wrapped)
        doc._.dct = DCT
        words = [token.i for token in doc if not token.is_space]
        doc.spans["timexes"] = [doc[words[x.start] : words[x.end - 1] + 1] for x in found]
        return [span._.timex for span in nlp.get_pipe("timex_normalizer")(doc).spans["timexes"]]

    whole = annotate(nlp, text, DCT)
    found = list(whole.spans["timexes"])
    assert len(found) > 1
    for width in range(1, len(text)):
        assert normalized(textwrap.fill(text, width, break_long_words=False)) == normalized(text)
