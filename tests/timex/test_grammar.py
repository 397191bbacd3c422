"""Each rule of the grammar, by the example that it is written under."""

from datetime import date

import pytest

from spacy_discourse.timex.grammar import RULES
from spacy_discourse.timex.grammar.codes import CODES, find_codes
from spacy_discourse.timex.grammar.prefixes import PREFIXES
from spacy_discourse.timex.joints import joint_between
from spacy_discourse.timex.resolve import Mention, resolve
from spacy_discourse.timex.rules import Matcher, compiled
from spacy_discourse.timex.scan import fold, scan

DCT = date(2012, 11, 19)


def values(text):
    found = scan(text)
    joints = [joint_between(text, a[:2], b[:2]) for a, b in zip(found, found[1:], strict=False)]
    mentions = [Mention(x.reading, joint=y) for x, y in zip(found, [*joints, None], strict=False)]
    return [str(x.value) for x in resolve(mentions, DCT, day_first=False, narrative=None)]


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.example)
def test_a_rule_reads_its_example(rule):
    text, value = rule.example.split(" = ")
    assert list(Matcher([rule])(fold(text)))
    assert value in values(fold(text))


@pytest.mark.parametrize("prefix", PREFIXES, ids=lambda prefix: prefix.example)
def test_a_prefix_reads_its_example(prefix):
    text, value = prefix.example.split(" = ")
    assert compiled(prefix.pattern).match(fold(text))
    assert values(fold(text)) == [value]


@pytest.mark.parametrize("example", CODES)
def test_a_code_is_ruled_out(example):
    text = fold(example)
    assert compiled(CODES[example]).search(text)
    assert find_codes(text, [(0, len(text))])
