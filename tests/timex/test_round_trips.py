"""Random dates, written in many styles and read back. The seeds are fixed."""

import random
from datetime import datetime, timedelta

import pytest

from spacy_discourse.timex.grammar import RULES
from spacy_discourse.timex.grammar.prefixes import PREFIXES
from spacy_discourse.timex.rules import _START, Matcher, follows
from spacy_discourse.timex.scan import fold
from tests.helpers import annotate

DAYS = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%Y %m %d",
    "%m/%d/%Y",
    "%m-%d-%Y",
    "%d %B %Y",
    "%d %b %Y",
    "%d-%b-%Y",
    "%d%b%Y",
    "%d/%b/%Y",
    "%B %d, %Y",
    "%b. %d, %Y",
    "%b %d %Y",
    "%A, %B {nth}, %Y",
    "%a, %d %b %Y",
    "the {nth} of %B, %Y",
    "the {nth} day of %B %Y",
    "{nth} %B of %Y",
    "%B the {nth} in %Y",
    "%Y-%b-%d",
]
CLOCKS = [
    "%H:%M",
    "%I:%M %p",
    "%I:%M%p",
    "%I.%M %p",
    "{hour}%M %p",
    "%Hh%M",
    "%H%M hours",
    "%H:%M UTC",
]


def moments(seed, count=25):
    rng = random.Random(seed)
    return [
        datetime(1900, 1, 1) + timedelta(minutes=rng.randrange(75_000_000)) for _ in range(count)
    ]


def written(moment, style):
    day = moment.day
    suffix = "th" if 10 < day < 14 else {1: "st", 2: "nd", 3: "rd"}.get(day % 10, "th")
    return moment.strftime(style).format(nth=f"{day}{suffix}", hour=moment.hour % 12 or 12)


def read(rules, text, dct="2024-03-20"):
    doc = annotate(rules, text, dct)
    return [span._.timex for span in doc.spans["timexes"]]


@pytest.mark.parametrize("style", DAYS)
@pytest.mark.parametrize("case", [str, str.upper, str.lower])
def test_a_day_reads_back(rules, style, case):
    for moment in moments(style):
        text = case(f"It was signed on {written(moment, style)} by both.")
        assert [x.value for x in read(rules, text)] == [f"{moment:%Y-%m-%d}"], text


@pytest.mark.parametrize("style", CLOCKS)
def test_a_clock_time_reads_back(rules, style):
    for moment in moments(style):
        text = f"It rang on {moment:%d %B %Y} at {written(moment, style)} and stopped."
        assert read(rules, text)[-1].value == f"{moment:%Y-%m-%dT%H:%M}", text


@pytest.mark.parametrize(
    "first, last",
    [
        ("from %d %B to ", "%d %B %Y"),
        ("between %b %d and ", "%b %d, %Y"),
        ("from %d %B %Y until ", "%d %B"),
    ],
)
def test_a_range_reads_back_with_one_year_left_out(rules, first, last):
    rng = random.Random(first)
    for start in moments(first):
        end = start + timedelta(rng.randrange(1, 360))
        text = f"It ran {start.strftime(first)}{end.strftime(last)}."
        assert [x.value for x in read(rules, text)] == [f"{x:%Y-%m-%d}" for x in (start, end)], text


def test_a_distance_reads_back(rules):
    rng = random.Random(0)
    for now in moments(0):
        days, hours, minutes = rng.randrange(2, 40), rng.randrange(2, 24), rng.randrange(2, 60)
        text = f"It began {days} days, {hours} hours and {minutes} minutes ago."
        expected = now - timedelta(days, hours=hours, minutes=minutes)
        assert [x.start for x in read(rules, text, now)] == [expected], text


def shuffled_examples(seed, count):
    """Texts made of the grammar's own words, in orders that nobody would write."""
    rng = random.Random(seed)
    examples = [rule.example.split(" = ")[0] for rule in (*RULES, *PREFIXES)]
    pieces = [*examples, *" ".join(examples).split(), "0", "00", "99", "9999", "999999999", "½"]
    joints = [" "] * 6 + ["-", ", ", " to ", " and ", " at ", " of ", " from ", "/", "\n\n", ". "]
    for _ in range(count):
        yield "".join(rng.choice(pieces) + rng.choice(joints) for _ in range(rng.randrange(1, 7)))


def test_the_index_of_rules_misses_no_match():
    matcher = Matcher(RULES)
    for text in map(fold, shuffled_examples(0, 300)):
        expected = {
            (rule.example, start)
            for start in (place.start() for place in _START.finditer(text))
            for rule in RULES
            if rule.regex.match(text, start) and follows(rule.after or "", text, start)
        }
        assert {(rule.example, match.start()) for rule, match in matcher(text)} == expected, text


@pytest.mark.parametrize("dct", [None, "0001-01-01", "2024-02-29T23:59+05:30", "9999-12-31"])
def test_any_jumble_of_times_gives_periods_that_run_forwards(rules, dct):
    for text in shuffled_examples(dct, 400):
        assert all(x.start <= x.end for x in read(rules, text, dct) if x.start), text
