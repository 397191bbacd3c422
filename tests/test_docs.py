"""Runs the examples in the docs, and compares what they print with what the pages show.

A page's Python and shell blocks run in order, in one namespace and one empty folder. A text block
right after one is its output. `UPDATE_DOCS=1 pytest tests/test_docs.py` rewrites those blocks.
In one, "..." stands for a part that differs between CPUs, and is kept while the rest still fits.

A comment on the line before a block changes what is done with it:

    <!-- not run: REASON -->             only its commands' names and options are checked
    <!-- output not shown: REASON -->    it runs, and may print anything
    <!-- file: NAME -->                  it is saved under that name, for later examples
"""

import configparser
import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from inspect import signature
from pathlib import Path
from pkgutil import resolve_name

import pytest
import spacy
import srsly
import typer

import spacy_discourse
from spacy_discourse import commonsense, formats
from spacy_discourse.cli import app, loading
from spacy_discourse.cli.loading import load_pipeline
from tests.helpers import DATA, ROOT, SAMPLE

DOCS = ROOT / "docs"
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(DOCS.rglob("*.md"))]
UPDATE = os.environ.get("UPDATE_DOCS") == "1"

BLOCK = re.compile(
    r"^(?:<!-- (?P<mark>not run|output not shown|file): (?P<detail>[^\n]+) -->\n)?"
    r"```(?P<language>\w+)\n(?P<code>.*?)^```\n"
    r"(?:\n```text\n(?P<shown>.*?)^```\n)?",
    re.MULTILINE | re.DOTALL,
)
OUR_COMMAND = re.compile(r"\S*python -m spacy_discourse (.*)")
# These install, download or train. CI and the tests of the workflow run them.
NEVER_RUN = re.compile(r"(\.venv/bin/)?(python3 -m venv|pip install|pytest|spacy project)\b")


@dataclass
class Block:
    match: re.Match

    def __getattr__(self, group):
        return self.match[group]

    @property
    def commands(self):
        lines = re.split(r"\n| && ", self.code.replace("\\\n", " "))
        return [line.strip() for line in lines if line.strip() and self.language == "sh"]

    @property
    def is_run(self):
        is_runnable = self.language == "python" or not all(map(NEVER_RUN.match, self.commands))
        return is_runnable and self.mark not in ("not run", "file")


def blocks(page):
    return [Block(match) for match in BLOCK.finditer(page.read_text(encoding="utf-8"))]


def is_abridged(shown, printed):
    options = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    return "..." in (shown or "") and doctest.OutputChecker().check_output(shown, printed, options)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


@pytest.fixture
def run(cli, load, tmp_path, monkeypatch, capsys):
    """Runs a block and gives what it printed. Our pipelines are loaded once, if loaded plainly."""
    shutil.copytree(SAMPLE, tmp_path / "assets" / "sample")
    shutil.copytree(DATA, tmp_path / "tests" / "data")
    load_afresh, namespace, lent = spacy.load, {}, {}

    def load_shared(name, **options):
        if any(options.values()) or not spacy.util.is_package(str(name)):
            return load_afresh(name, **options)
        nlp = load(name)
        lent.setdefault(nlp, nlp.component_names[:])
        return nlp

    def run_command(command):
        if NEVER_RUN.match(command):
            return ""
        if ours := OUR_COMMAND.fullmatch(command):
            return cli(ours[1]).out
        return subprocess.check_output(shlex.split(command, comments=True), encoding="utf-8")

    def run_block(block):
        if block.language == "sh":
            return "".join(map(run_command, block.commands))
        exec(block.code, namespace)
        return capsys.readouterr().out

    monkeypatch.setattr(spacy, "load", load_shared)
    # The `cli` fixture's own would pass over --pipeline.
    monkeypatch.setattr(loading, "load_pipeline", load_pipeline)
    yield run_block
    for nlp, names in lent.items():
        for added in set(nlp.component_names) - set(names):
            nlp.remove_pipe(added)
        assert nlp.pipe_names == names, "An example took a component from a shared pipeline."


@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(x.is_run for x in blocks(page))], ids=name_of
)
def test_the_examples_print_what_the_page_shows(page, run):
    text = page.read_text(encoding="utf-8")
    pieces, end = [], 0
    for block in blocks(page):
        if block.mark == "file":
            Path(block.detail).parent.mkdir(parents=True, exist_ok=True)
            Path(block.detail).write_text(block.code, encoding="utf-8")
        elif block.is_run:
            printed = "".join(f"{line.rstrip()}\n" for line in run(block).rstrip().splitlines())
            printed = block.shown if is_abridged(block.shown, printed) else printed
            is_shown = printed and block.mark != "output not shown"
            pieces.append(text[end : block.match.end("code")] + "```\n")
            pieces.append(f"\n```text\n{printed}```\n" if is_shown else "")
            end = block.match.end()
    current = "".join([*pieces, text[end:]])
    if UPDATE:
        page.write_text(current, encoding="utf-8", newline="\n")
    else:
        assert current == text, "If the new output is right, run this with UPDATE_DOCS=1."


def test_the_commands_and_options_in_the_examples_exist():
    project = srsly.read_yaml(ROOT / "project.yml")
    steps = {*project["workflows"], *(step["name"] for step in project["commands"])}
    for line in (line for page in PAGES for block in blocks(page) for line in block.commands):
        if step := re.match(r"spacy project run (\S+)", line):
            assert step[1] in steps, line
        elif ours := OUR_COMMAND.fullmatch(line):
            command, words = typer.main.get_command(app), shlex.split(ours[1], comments=True)
            while hasattr(command, "commands"):
                command = command.commands[words.pop(0)]
            known = {name for x in command.params for name in (*x.opts, *x.secondary_opts)}
            # An option with a dot overrides a config.
            assert {x for x in words if re.fullmatch(r"--?[a-z-]+", x)} <= {*known, "--help"}, line


def test_every_command_is_listed():
    page = (DOCS / "cli.md").read_text(encoding="utf-8")
    commands = typer.main.get_command(app).commands
    assert [name for name, x in commands.items() if not x.hidden and f"`{name}" not in page] == []


def registered(*groups):
    """The name and the "module:function" of each of our entry points in these groups."""
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    lines = [x for group in groups for x in setup["options.entry_points"][group].splitlines()]
    return [tuple(line.split(" = ")) for line in lines if line]


def test_every_setting_is_on_its_components_page():
    pages = [*(DOCS / "components").glob("*.md"), DOCS / "bridging-models.md"]
    texts = [page.read_text(encoding="utf-8") for page in pages if page.name != "index.md"]
    nlp = spacy.blank("en")
    for factory, _ in registered("spacy_factories"):
        text = "".join(text for text in texts if f"`{factory}`" in text)
        assert text, f"No page names {factory}."
        settings = nlp.get_factory_meta(factory).default_config or {}
        assert [name for name in settings if f"`{name}`" not in text] == [], factory


def test_every_public_name_is_in_the_reference_with_its_arguments():
    reference = "".join(x.read_text(encoding="utf-8") for x in (DOCS / "reference").glob("*.md"))
    listed = [resolve_name(path) for path in re.findall(r"^::: (\S+)$", reference, re.MULTILINE)]
    groups = ["factories", "architectures", "misc", "callbacks", "readers"]
    public = [resolve_name(path) for _, path in registered(*(f"spacy_{x}" for x in groups))]
    public += [
        getattr(x, name) for x in (spacy_discourse, formats, commonsense) for name in x.__all__
    ]
    assert [x for x in public if x not in listed] == []
    for function in (x for x in listed if not isinstance(x, type)):
        missing = [x for x in signature(function).parameters if f" {x}: " not in function.__doc__]
        assert not missing, function


def test_the_site_builds_and_loads_nothing_from_other_hosts(tmp_path):
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", tmp_path]
    subprocess.run(command, cwd=ROOT, check=True)
    fetched = re.compile(
        r"""(?:\bsrc=|<link [^>]*href=|url\(|@import )["']?((?:https?:)?//[^"')\s]+)"""
    )
    files = [*tmp_path.rglob("*.html"), *tmp_path.rglob("*.css")]
    assert {url for file in files for url in fetched.findall(file.read_text("utf-8"))} == set()


def test_the_jsonl_example_reads(tmp_path):
    (example,) = (x.code for x in blocks(DOCS / "formats.md") if x.language == "json")
    (tmp_path / "note.jsonl").write_text(example.replace("\n", ""))
    (record,) = formats.read_jsonl(tmp_path / "note.jsonl")
    assert [record.text[x.start : x.end] for x in record.nodes] == ["came", "waved", "Friday"]
