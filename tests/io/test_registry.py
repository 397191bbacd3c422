"""Formats are added by registering them."""

import re
import subprocess
import sys
from dataclasses import astuple
from pathlib import Path
from types import SimpleNamespace

from spacy_discourse.formats.registry import CORPUS_READERS, corpus_function
from spacy_discourse.io import registry
from spacy_discourse.io.readers.common import Document
from spacy_discourse.io.registry import READERS, WRITERS, Reader, Writer


def test_every_registered_function_resolves():
    for table, resolve in (
        (READERS, registry.reader_function),
        (WRITERS, registry.writer_function),
        (CORPUS_READERS, corpus_function),
    ):
        names = {x for entry in table.values() for x in astuple(entry) if isinstance(x, str)}
        assert all(callable(resolve(name)) for name in names if re.fullmatch(r"\w+:\w+", name))


def test_a_new_format_needs_only_its_functions_and_a_line(cli, monkeypatch):
    def read(source):
        date, text = source.lines()
        yield Document(text, date=date)

    def write(doc, name, options):
        return "".join(f"{row.when} {name}\n" for row in options.timeline(doc)).encode()

    def join(path, parts):
        path.write_bytes(b"".join(sorted(parts)))

    module = SimpleNamespace(read=read, write=write, join=join)
    monkeypatch.setitem(sys.modules, "spacy_discourse.io.readers.memo", module)
    monkeypatch.setitem(sys.modules, "spacy_discourse.io.writers.days", module)
    monkeypatch.setitem(READERS, "memo", Reader("memos", "memo:read", (".memo",)))
    monkeypatch.setitem(WRITERS, "days", Writer("days:write", (".days",), join="days:join"))
    Path("a.memo").write_text("22 March 2024\nBo left yesterday.")
    Path("b.memo").write_text("2 May 2020\nAna came yesterday.")
    cli("annotate . -o out.days")
    assert Path("out.days").read_text() == "2020-05-01 b.memo\n2024-03-21 a.memo\n"


def test_the_commands_start_without_importing_any_format():
    code = "import sys, spacy_discourse.cli; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    ours = {x for x in modules if x.startswith(("spacy_discourse.io.", "spacy_discourse.formats."))}
    assert ours == {"spacy_discourse.io.registry", "spacy_discourse.formats.registry"}
