"""`read`, over every format."""

import csv
import json
import shutil
import subprocess
from datetime import date
from pathlib import Path

import pytest
from spacy.tokens import DocBin

from spacy_discourse import DiscourseError, FormatError, merge_docs, merge_timelines, read
from tests.io import files
from tests.io.files import BLANK, STORY, citation, docs_of, saved

TEXT = "\n\n".join(STORY)
# Each format's file, and where the story's second paragraph is in it.
FORMATS = {
    "a.txt": (lambda: TEXT, "line 3"),
    "a.md": (lambda: TEXT.replace("Ilse Varga", "**[Ilse Varga](ilse.md)**"), "line 3"),
    "a.html": (lambda: f"<nav>Sign in</nav>{files.html(STORY)}", "paragraph 2"),
    "a.docx": (lambda: saved(files.word(STORY).save), "paragraph 2"),
    "a.pdf": (lambda: files.pdf(STORY), "page 1"),
    "a.xlsx": (lambda: saved(files.workbook([["Text"], [TEXT]]).save), "sheet Sheet, row 2"),
    "a.json": (lambda: json.dumps([{"text": TEXT}], indent=2), "record 1"),
    "a.eml": (lambda: files.mail(TEXT), "paragraph 2"),
    "b.eml": (lambda: files.mail(files.html(STORY), subtype="html"), "paragraph 2"),
    "a.mbox": (lambda: files.mbox(files.mail(TEXT)), "message 1, paragraph 2"),
    "a.msg": (lambda: files.outlook(text_body=TEXT).as_bytes(), "paragraph 2"),
    "b.msg": (lambda: files.outlook(html_body=files.html(STORY)).as_bytes(), "paragraph 2"),
}


def rows(doc):
    return [(row.date and row.date.value, row.summary) for row in doc._.timeline]


@pytest.mark.parametrize("name", FORMATS)
def test_the_same_story_gives_the_same_rows_in_each_format(nlp, name):
    content, place = FORMATS[name]
    (blank,) = docs_of(name, content(), dct="2024-03-27")
    assert blank.text.removeprefix(files.HEADER) == TEXT
    (doc,) = nlp.pipe(read(nlp, name, dct="2024-03-27"))
    expected = [
        ("2019-06", "Ilse Varga bought the building"),
        ("2024-03-24TNI", "A fire destroyed a warehouse in Leeds"),
        ("2024-03-26", "The police questioned a guard"),
    ]
    assert [row for row in rows(doc) if row in expected] == expected
    assert doc._.timeline[0].citation == f"{name}, {place}"


PRINTERS = {
    "chromium": "--headless --no-sandbox --disable-background-networking --user-data-dir=profile "
    "--print-to-pdf=a.pdf a.html",
    "soffice": "--headless -env:UserInstallation={folder}/profile --convert-to pdf a.docx",
}


@pytest.mark.parametrize("program", PRINTERS)
def test_a_printed_story_reads_as_it_was_written(program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    paragraphs = [f"{x} {' '.join(STORY)}" for x in STORY] * 6
    Path("a.html").write_text(f"<title>Roy sued Lind</title>{files.html(paragraphs)}")
    files.word(paragraphs).save("a.docx")
    options = PRINTERS[program].format(folder=Path.cwd().as_uri()).split()
    subprocess.run([program, *options], check=True, capture_output=True)
    (doc,) = read(BLANK, "a.pdf")
    assert doc.text.split() == " ".join(paragraphs).split()
    assert doc[-1:]._.citation != "a.pdf, page 1"


def test_a_mixed_folder_goes_on_past_what_it_cannot_read(cli):
    Path("in/deep").mkdir(parents=True)
    Path("in/a.pdf").write_bytes(files.pdf(["Bo left in 1990."], encrypt="secret"))
    Path("in/b.png").write_bytes(b"\x89PNG")
    Path("in/deep/c.eml").write_bytes(bytes(files.mail()))
    Path("in/deep/~$d.docx").write_bytes(b"\3Ana")
    files.word(["The mill", "The mill closed in 1987."]).save("in/deep/d.docx")
    with pytest.warns(UserWarning, match="b.png: passed over"):
        (error,) = cli("annotate in -o rows.csv", status=1).err.splitlines()
    assert "a.pdf: it is encrypted" in error
    table = csv.DictReader(Path("rows.csv").read_text("utf-8-sig").splitlines())
    cited = {row["event"]: (row["date"], row["citation"]) for row in table}
    assert cited["left"] == ("2024-03-26", f"{Path('in/deep/c.eml')}, paragraph 1")
    assert cited["closed"] == ("1987", f"{Path('in/deep/d.docx')}, paragraph 2")
    with pytest.warns(UserWarning) as caught:
        assert len(list(read(BLANK, "in"))) == 2
    assert any("encrypted" in str(x.message) for x in caught)


def test_the_page_and_the_terminal_show_each_rows_place(cli):
    Path("a.txt").write_text("Bo left in 1990.\n\nAna came in 1991.")
    assert "Ana came  [line 3]" in cli("annotate a.txt --format timeline").out
    assert "<cite>line 3</cite>" in cli("annotate a.txt --format html").out


def test_citations_survive_saving_and_merging(nlp):
    Path("a.txt").write_text("\n\nBo left in 1990.")
    Path("b.md").write_text("Ana came in 1991.")
    docs = [*nlp.pipe(read(nlp, ".")), nlp("Eve stayed in 1992.")]
    docs = list(DocBin(docs=docs).get_docs(nlp.vocab))
    expected = ["a.txt, line 3", "b.md, line 1", None]
    assert [row.citation for row in merge_timelines(docs)] == expected
    assert [row.citation for row in merge_docs(docs)._.timeline] == expected


def test_only_the_user_a_header_or_a_record_gives_a_date():
    assert docs_of("a.eml", files.mail())[0]._.dct == files.SENT
    assert docs_of("a.eml", files.mail(), dct=date(2020, 1, 2))[0]._.dct == date(2020, 1, 2)
    assert docs_of("a.docx", saved(files.word(STORY).save))[0]._.dct is None
    assert docs_of("a.pdf", files.pdf(STORY))[0]._.dct is None


def test_a_long_document_comes_in_parts_up_to_a_limit(monkeypatch):
    monkeypatch.setattr("spacy_discourse.io.readers.blocks.MAX_CHARACTERS", 300)
    docs = docs_of("a.html", files.html(STORY))
    assert [doc.user_data["id"] for doc in docs] == ["a.html, part 1", "a.html, part 2"]
    assert "\n\n".join(doc.text for doc in docs) == TEXT
    assert citation(docs[1], "police") == "a.html, paragraph 3"
    monkeypatch.setattr("spacy_discourse.io.readers.blocks.MAX_DOCUMENT_CHARACTERS", 300)
    with pytest.raises(FormatError, match="a.html: its text is over the limit"):
        docs_of("a.html", files.html(STORY))


def test_a_path_that_gives_no_text_is_an_error():
    with pytest.raises(FormatError, match="gone.pdf: No such file"):
        list(read(BLANK, "gone.pdf"))
    with pytest.raises(FormatError, match="holds no file"):
        list(read(BLANK, "."))
    with pytest.raises(DiscourseError, match="no input format"):
        read(BLANK, ".", input_format="doc")
