"""Files of each format, made by that format's usual writers, and their texts as they are read."""

from datetime import UTC, datetime
from email.message import EmailMessage
from io import BytesIO
from pathlib import Path

import docx
import msgforge
import openpyxl
import spacy
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate

from spacy_discourse import read
from tests.helpers import SAMPLE

STORY = (SAMPLE / "story.txt").read_text().strip().split("\n\n")
SENT = datetime(2024, 3, 27, 9, 30, tzinfo=UTC)
HEADER = (
    "From: Ana Roy <ana@example.com>\nDate: Wed, 27 Mar 2024 09:30:00 +0000\n"
    "To: Bo Lind <bo@example.com>\nSubject: Leeds\n\n"
)
BLANK = spacy.blank("en")


def docs_of(name, content, **options):
    """Saves the file in the working folder, and reads it."""
    Path(name).write_bytes(content.encode() if isinstance(content, str) else bytes(content))
    return list(read(BLANK, name, **options))


def text_of(name, content, **options):
    (doc,) = docs_of(name, content, **options)
    return doc.text


def citation(doc, words):
    start = doc.text.index(words)
    return doc.char_span(start, start + len(words), alignment_mode="expand")._.citation


def saved(save):
    buffer = BytesIO()
    save(buffer)
    return buffer.getvalue()


def mail(body="Bo left yesterday.", **options):
    message = EmailMessage()
    message["From"], message["To"] = "Ana Roy <ana@example.com>", "Bo Lind <bo@example.com>"
    message["Date"], message["Subject"] = SENT, "Leeds"
    message.set_content(body, **options)
    return message


def mbox(*messages):
    return b"".join(
        b"From ana@example.com Wed Mar 27 09:30:00 2024\n%b\n" % bytes(x) for x in messages
    )


def outlook(**body):
    people = {"sender": ("ana@example.com", "Ana Roy"), "to": [("bo@example.com", "Bo Lind")]}
    return msgforge.Message(subject="Leeds", sent=SENT, **people, **body)


def word(paragraphs, table=()):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Roy sued Lind"
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    grid = document.add_table(0, len(table[0])) if table else None
    for row in table:
        for cell, text in zip(grid.add_row().cells, row, strict=True):
            cell.text = text
    return document


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def pdf(parts, **options):
    """From paragraphs and ReportLab's flowables, with a number on each page."""

    def decorate(canvas, page):
        canvas.drawString(290, 40, f"- {page.page} -")

    style = getSampleStyleSheet()["BodyText"]
    flow = [Paragraph(x, style) if isinstance(x, str) else x for x in parts]
    return saved(lambda file: SimpleDocTemplate(file, **options).build(flow, decorate, decorate))


def html(paragraphs):
    return "".join(f"<p>{x}</p>" for x in paragraphs)


def html_table(rows):
    cells = ("".join(f"<td>{cell}</td>" for cell in row) for row in rows)
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in cells)}</table>"
