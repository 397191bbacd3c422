"""A PDF's layout stays out of its sentences."""

import pypdfium2
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from spacy_discourse import FormatError
from tests.io import files
from tests.io.files import citation, docs_of, saved, text_of


def drawn(*pages, decorate=lambda canvas, number: None, leading=14):
    """From the lines of each page."""

    def save(file):
        canvas = Canvas(file)
        for number, lines in enumerate(pages, start=1):
            decorate(canvas, number)
            for i, line in enumerate(lines):
                canvas.drawString(100, 740 - leading * i, line)
            canvas.showPage()
        canvas.save()

    return saved(save)


def test_a_sentence_runs_on_past_heads_numbers_and_watermarks():
    def decorate(canvas, number):
        canvas.drawString(100, 800, f"Filed 03/04/24 Page {number} of 2 PageID {number + 40}")
        canvas.drawString(400, 40, f"ROY{number + 98:06}")
        canvas.saveState()
        canvas.rotate(45)
        canvas.drawString(400, 100, "Draft revoked")
        canvas.restoreState()

    content = drawn(["The inspector met the owner and"], ["Bo Lind on Friday."], decorate=decorate)
    (doc,) = docs_of("a.pdf", content)
    assert doc.text == "The inspector met the owner and Bo Lind on Friday."
    assert [citation(doc, x) for x in ("met", "Friday")] == ["a.pdf, page 1", "a.pdf, page 2"]


def test_a_footnote_waits_for_the_end_of_the_sentence():
    def save(file):
        canvas = Canvas(file)
        canvas.drawString(100, 300, "The inspector met the owner of the mill and")
        canvas.setFontSize(8)
        canvas.drawString(100, 200, "Ana saw it.")
        canvas.showPage()
        canvas.drawString(100, 700, "then left.")
        canvas.save()

    (doc,) = docs_of("a.pdf", saved(save))
    assert doc.text == "The inspector met the owner of the mill and then left.\n\nAna saw it."
    assert citation(doc, "saw") == "a.pdf, page 1"


def test_hyphens_go_unless_they_belong():
    lines = ["The co-owner said the ware-", "house had burned twenty-", "five days ago, in mid-"]
    lines += ["March, and the other co-", "owner agreed."]
    expected = "The co-owner said the warehouse had burned twenty-five days ago, in mid-March, "
    assert text_of("a.pdf", drawn(lines)) == f"{expected}and the other co-owner agreed."


def test_dates_that_head_pages_are_kept():
    pages = [
        [f"{day} March 2024", "", "", f"{name} left."] for day, name in ((4, "Bo"), (5, "Ana"))
    ]
    assert (
        text_of("a.pdf", drawn(*pages)) == "4 March 2024\n\nBo left.\n\n5 March 2024\n\nAna left."
    )


def test_the_sentences_of_form_letters_are_kept():
    lines = ["We closed your account on Friday.", "", "Bo Lind"]
    assert text_of("a.pdf", drawn(lines, lines)).count("We closed") == 2


def test_short_lines_part_unless_they_are_a_header():
    header, first = (
        ["From: Ana", "Subject: Roof"],
        "The inspector met the owner of the mill on Friday.",
    )
    text = text_of("a.pdf", drawn([*header, "", first, "", "Ana called", "Bo answered"]))
    assert text == f"From: Ana\nSubject: Roof\n\n{first}\n\nAna called\n\nBo answered"


def test_the_lines_of_a_log_stay_lines():
    lines = [f"2024-01-03 03:{minute} Emre replaced a disk" for minute in range(10, 40)]
    assert text_of("a.pdf", drawn(lines[:15], lines[15:])) == "\n".join(lines)


def test_a_pleadings_line_numbers_stay_out():
    def decorate(canvas, _):
        for i in range(28):
            canvas.drawRightString(80, 740 - 24 * i, str(i + 1))

    lines = ["Plaintiff filed this action against", "Bo Lind on 4 March 2024."]
    assert text_of("a.pdf", drawn(lines, decorate=decorate, leading=24)) == " ".join(lines)


@pytest.mark.parametrize("turn", [90, 180, 270])
def test_a_page_that_is_drawn_sideways_is_read(turn):
    def decorate(canvas, _):
        canvas.setPageSize((842, 842))
        canvas.translate(421, 421)
        canvas.rotate(turn)
        canvas.translate(-421, -421)

    lines = ["The inspector met the owner and", "Bo Lind.", "", "Ana left."]
    expected = "The inspector met the owner and Bo Lind.\n\nAna left."
    assert text_of("a.pdf", drawn(lines, decorate=decorate)) == expected


def test_scanned_pages_are_named():
    def scan_first_page(canvas, number):
        if number == 1:
            canvas.drawImage(ImageReader(Image.new("L", (8, 8))), 0, 0, 595, 842)

    with pytest.raises(FormatError, match="a.pdf: it is a scan with no text"):
        docs_of("a.pdf", drawn(["Exhibit 4"], decorate=scan_first_page))
    with pytest.warns(UserWarning, match="may need OCR: 1$"):
        assert text_of("a.pdf", drawn([], ["Bo left."], decorate=scan_first_page)) == "Bo left."


def test_a_password_or_too_many_pages_are_refused():
    with pytest.raises(FormatError, match="a.pdf: it is encrypted"):
        docs_of("a.pdf", files.pdf(["Bo left."], encrypt="secret"))
    book = pypdfium2.PdfDocument.new()
    for _ in range(5001):
        book.new_page(10, 10).close()
    with pytest.raises(FormatError, match="over the limit of 5,000 pages"):
        docs_of("a.pdf", saved(book.save))
