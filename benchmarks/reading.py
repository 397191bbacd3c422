"""The time to read 1,000 mails and a 300-page PDF, beside the time to annotate them, and memory."""

import json
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Iterator
from email.message import EmailMessage
from itertools import cycle, islice
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

import spacy
from common import hardware, table
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate

from spacy_discourse import read

STORIES = Path(__file__).parent.parent / "assets" / "sample" / "stories.jsonl"


def stories() -> Iterator[str]:
    return cycle(json.loads(line)["text"] for line in STORIES.read_text("utf-8").splitlines())


def write_mails(folder: Path, count: int) -> Path:
    """Each has two stories, as plain text and as HTML, in folders of 100."""
    texts = stories()
    for number in range(count):
        paragraphs = list(islice(texts, 2))
        mail = EmailMessage()
        mail["From"], mail["To"] = "Ana Roy <ana@example.com>", "Bo Lind <bo@example.com>"
        mail["Date"], mail["Subject"] = "Fri, 22 Mar 2024 09:30:00 +0000", f"Report {number}"
        mail.set_content("\n\n".join(paragraphs))
        mail.add_alternative("".join(f"<p>{escape(x)}</p>" for x in paragraphs), subtype="html")
        path = folder / str(number // 100) / f"{number}.eml"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(bytes(mail))
    return folder


def write_pdf(path: Path, pages: int) -> Path:
    def decorate(canvas: Any, page: Any) -> None:
        canvas.drawString(72, 800, "Roy v. Lind")
        canvas.drawString(280, 40, f"Page {page.page}")

    texts, style, flow = stories(), getSampleStyleSheet()["BodyText"], []
    for _ in range(pages):
        flow += [*(Paragraph(escape(x), style) for x in islice(texts, 8)), PageBreak()]
    SimpleDocTemplate(str(path)).build(flow, decorate, decorate)
    return path


def timings(nlp: spacy.Language, path: Path) -> list[str]:
    """In CPU time. Reading includes the tokenizer."""
    start = time.process_time()
    docs = list(read(nlp, path))
    reading = time.process_time() - start
    for _ in nlp.pipe(docs):
        pass
    annotating = time.process_time() - start - reading
    words = sum(len(doc.text.split()) for doc in docs)
    return [f"{words:,}", f"{reading:.1f} s", f"{annotating:.0f} s", f"{reading / annotating:.1%}"]


def peak_memory(path: Path) -> str:
    """Of Python's own objects, while the Docs are read and let go."""
    nlp = spacy.blank("en")
    next(read(nlp, path))
    tracemalloc.start()
    for _ in read(nlp, path):
        pass
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{peak / 1e6:.1f} MB"


def main(pipeline: str = "en_discourse") -> None:
    nlp = spacy.load(pipeline)
    nlp("Ana bought a house on Friday.")
    with tempfile.TemporaryDirectory() as name:
        inputs = {
            "1,000 mails": write_mails(Path(name, "few"), 1000),
            "A PDF of 300 pages": write_pdf(Path(name, "long.pdf"), 300),
        }
        rows = [[title, *timings(nlp, x), peak_memory(x)] for title, x in inputs.items()]
        many = write_mails(Path(name, "many"), 4000)
        rows.append(["4,000 mails", "", "", "", "", peak_memory(many)])
    print(f"{pipeline}; {hardware()}.\n")
    print(table(["", "Words", "Reading", "Annotating", "Share", "Peak memory in reading"], rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
