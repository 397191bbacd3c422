import pytest

from spacy_discourse.errors import FormatError
from spacy_discourse.formats import read_conllu
from spacy_discourse.formats.propbank import read_propbank

SENTENCES = [
    "Hello/0/root there/1/advmod",
    "Ana/2/nsubj wants/0/root him/2/obj to/5/mark move/2/xcomp to/7/case Porto/5/obl",
]
GREETING = "f 0 0 [WORD] UH * - -\n\n"
WANTS = """\
f 1 0 [WORD] NNP * -    -       (ARG0*) *
f 1 1 [WORD] VBZ * want want.01 (V*)    *
f 1 2 [WORD] PRP * -    -       (ARG1*  (ARG1*)
f 1 3 [WORD] TO  * -    -       *       *
f 1 4 [WORD] VB  * move move.01 *       (V*)
f 1 5 [WORD] IN  * -    -       *       (ARG2*
f 1 6 [WORD] NNP * -    -       *)      *)
"""


@pytest.fixture
def record(tmp_path):
    lines = []
    for sentence in SENTENCES:
        for i, (word, head, dep) in enumerate((x.split("/") for x in sentence.split()), start=1):
            lines.append(f"{i}\t{word}\t{word}\tX\tX\t_\t{head}\t{dep}\t_\t_")
        lines.append("")
    (tmp_path / "a.conllu").write_text("\n".join(lines))
    return read_conllu(tmp_path / "a.conllu")[0]


def test_arguments_are_head_words_and_a_sentence_of_another_length_is_passed_over(record, tmp_path):
    (tmp_path / "a.gold_skel").write_text(GREETING + WANTS)
    found = {
        record.text[x.start : x.end]: {y.label: record.text[y.start : y.end] for y in x.arguments}
        for x in read_propbank(tmp_path / "a.gold_skel", record.tokens)
    }
    assert found == {
        "wants": {"ARG0": "Ana", "ARG1": "move"},
        "move": {"ARG1": "him", "ARG2": "Porto"},
    }


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("*)      *)", "*)      *", "ARG2 is never closed"),
        ("(ARG2*", "*", "was not opened"),
        ("move move.01", "- -", "one column for each of its predicates"),
        ("(ARG0*) *", "(ARG0*)", "as many columns"),
    ],
)
def test_a_broken_file_is_named_with_its_line(record, tmp_path, old, new, cause):
    (tmp_path / "a.gold_skel").write_text(GREETING + WANTS.replace(old, new))
    with pytest.raises(FormatError, match=f"a.gold_skel.*3.*{cause}"):
        read_propbank(tmp_path / "a.gold_skel", record.tokens)
