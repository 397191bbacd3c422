import pytest

from spacy_discourse.formats.detokenize import detokenize


@pytest.mark.parametrize(
    "tokens, text",
    [
        ("`` We ca n't , '' he said -LRB- twice -RRB- .", '"We can\'t," he said (twice).'),
        ("It 's US$ 5 , or 3 % - a lot", "It's US$5, or 3% - a lot"),
        ('She said " no " and Apple \' s chief left', 'She said "no" and Apple\'s chief left'),
        ("Takers <br> Celtic", "Takers\nCeltic"),
    ],
)
def test_tokens_get_the_spacing_of_raw_text(tokens, text):
    assert detokenize([tokens.split()], ()).text == text


@pytest.mark.parametrize(
    "text, tokens",
    [
        ("a 90-day stay in the U.K.", "a 90 - day stay in the U . K ."),
        ("$30,000 at 9:36 a.m. on May 3, 2013", "$30 , 000 at 9 : 36 a . m . on May 3 , 2013"),
        ("LONDON - A 6.1 quake on 11/10/11", "LONDON - A 6 . 1 quake on 11 / 10 / 11"),
    ],
)
def test_words_that_were_cut_are_joined(text, tokens):
    assert detokenize([tokens.split()], (), split_words=True).text == text


def test_offsets_follow_the_tokens_across_paragraphs():
    joined = detokenize([["Fire"], ["``", "It", "spread", ".", "''"], ["Run", "!"]], {1})
    assert joined.text == 'Fire\n\n"It spread." Run!'
    assert joined.text[slice(*joined.extent(1, 1, 2).offsets)] == "It spread"
    with pytest.raises(ValueError, match="no tokens 0 to 2"):
        joined.extent(2, 0, 2)
