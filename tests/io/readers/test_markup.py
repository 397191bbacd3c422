"""Web pages, Markdown and Word."""

import zipfile
from datetime import date

import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from spacy_discourse import FormatError
from tests.io import files
from tests.io.files import STORY, citation, docs_of, saved, text_of

FURNITURE = """
<header><a href="/">The Post</a> We were founded in 1890.</header>
<div><a href="/a">Sign in</a> | <a href="/b">Subscribe</a></div>
<div class="cookie-notice">We updated our terms.</div>
<script>alert("Bo left")</script><style>p { color: red }</style>
<div class="has-sidebar">{}</div>
<p hidden>Loading failed.</p><aside>A bus crashed.</aside><footer>Copyright 2020</footer>
"""


@pytest.mark.parametrize("wrapper", ["main", "article", "div"])
def test_a_pages_furniture_stays_out(wrapper):
    content = f"<{wrapper}><header><h1>Leeds</h1></header>{files.html(STORY)}</{wrapper}>"
    page = FURNITURE.replace("{}", content)
    assert text_of("a.html", page) == "\n\n".join(["Leeds", *STORY])


def test_inline_markup_joins_and_blocks_part():
    page = "<h2>Roof</h2>It <b>fe</b>ll in\n 1998<sup><a href='#n1'>[1]</a></sup>&nbsp;&amp; "
    page += "<del>sank</del>broke.<ul><li>Bo<li>Ana</ul><pre>a\nb</pre></body></html><p>Eve came."
    assert (
        text_of("a.html", page)
        == "Roof\n\nIt fell in 1998 & broke.\n\nBo\n\nAna\n\na\nb\n\nEve came."
    )


@pytest.mark.parametrize(
    "markup, expected",
    [
        ('<meta property="article:published_time" content="2024-03-27">', date(2024, 3, 27)),
        ('<meta name="DC.date" content="March 27, 2024">', date(2024, 3, 27)),
        ('<time itemprop="datePublished" datetime="2024-03-27T09:30Z"></time>', files.SENT),
        (
            '<article><header><time datetime="2024-03-27"></time></header></article>',
            date(2024, 3, 27),
        ),
        (
            '<script type="application/ld+json">{"@graph": [{"dateModified": "2025-01-01"}, '
            '{"datePublished": "2024-03-27"}]}</script>',
            date(2024, 3, 27),
        ),
        ('<meta property="article:modified_time" content="2024-03-27">', None),
        ('<article><header>Updated <time datetime="2024-03-27"></time></header></article>', None),
        ('<script type="application/ld+json">[1</script><time datetime="2024-03-27"></time>', None),
    ],
)
def test_a_page_is_dated_by_its_publication(markup, expected):
    assert docs_of("a.html", f"{markup}<p>Bo left.")[0]._.dct == expected


@pytest.mark.parametrize("encoding", ["cp1250", "utf-8", "utf-16"])
def test_a_pages_declared_encoding_holds_unless_it_was_saved_in_another(encoding):
    page = '<meta charset="windows-1250"><p>Łukasz left.'
    assert text_of("a.html", page.encode(encoding)) == "Łukasz left."


def test_deep_or_empty_markup_is_read_or_refused_but_never_cut():
    assert text_of("a.html", "<font>" * 900 + "Bo left.") == "Bo left."
    for name, content in (("a.html", "<div>" * 5000 + "Bo left."), ("a.md", ">" * 200 + " Bo")):
        with pytest.raises(FormatError, match="nested over the limit"):
            docs_of(name, content)
    with pytest.raises(FormatError, match="a.html: it holds no text"):
        docs_of("a.html", "<script>draw()</script>")


def test_markdown_is_read_as_shown_and_cited_by_its_lines():
    lines = ["---", "date: 2024-03-27", "---", "# Roof", "It *fell* in <script> and", "broke."]
    lines += ["", "- Bo ![x](x.png)[left](b.md)", "- Ana came", "", "```", "09:00 Eve rang", "```"]
    (doc,) = docs_of("a.md", "\r\n".join(lines))
    text = "Roof\n\nIt fell in <script> and\nbroke.\n\nBo left\n\nAna came\n\n09:00 Eve rang"
    assert (doc.text, doc._.dct) == (text, date(2024, 3, 27))
    places = [citation(doc, word) for word in ("fell", "broke", "came", "rang")]
    assert places == [f"a.md, line {n}" for n in (5, 6, 9, 12)]


def test_words_tracked_changes_are_accepted_and_its_notes_come_last():
    document, w = files.word(["It fell in ", "", "Bo left."]), nsdecls("w")
    for xml in (
        f"<w:del {w}><w:r><w:delText>1997</w:delText></w:r></w:del>",
        f"<w:ins {w}><w:r><w:t>1998</w:t></w:r></w:ins>",
        f'<w:r {w}><w:footnoteReference w:id="2"/></w:r>',
    ):
        document.paragraphs[0]._p.append(parse_xml(xml))
    note = "<w:p><w:r><w:t>Ana saw it.</w:t></w:r></w:p>"
    notes = f'<w:footnotes {w}><w:footnote w:id="2">{note}</w:footnote></w:footnotes>'.encode()
    relation = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/footnotes"
    document.part.relate_to(Part(PackURI("/word/footnotes.xml"), "text/xml", notes), relation)
    (doc,) = docs_of("a.docx", saved(document.save))
    assert doc.text == "It fell in 1998\n\nBo left.\n\nAna saw it."
    assert [citation(doc, x) for x in ("left", "saw")] == [
        "a.docx, paragraph 2",
        "a.docx, footnote 1",
    ]


def test_a_word_file_that_unpacks_too_large_is_refused():
    def save(file):
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr("word/document.xml", b" " * 50_000_001)

    with pytest.raises(FormatError, match="a.docx: its unpacked size is over the limit of 50 MB"):
        docs_of("a.docx", saved(save))
