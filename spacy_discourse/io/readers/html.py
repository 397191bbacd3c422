"""A web page, without its menus and scripts."""

import codecs
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ...files import decode
from ..limits import MAX_MARKUP_BYTES
from .blocks import documents, with_paragraph_numbers
from .common import Document, Source
from .markup import blocks_of, is_unseen, parse_html

_CHARSET = re.compile(
    rb"""<(?:meta|\?xml)[^>]{0,200}?(?:charset|encoding)\s*=\s*["']?([\w-]+)""", re.I
)
# Best first. None of them is a date of modification.
_PUBLISHED = ["article:published_time", "datepublished", "citation_publication_date"]
_PUBLISHED += ["dcterms.issued", "dc.date.issued", "pubdate", "publishdate", "publish_date"]
_PUBLISHED += ["parsely-pub-date", "sailthru.date", "citation_date", "dc.date", "date"]

_FURNITURE_ROLES = {"navigation", "banner", "contentinfo", "complementary", "search", "menu"}
_FURNITURE_ROLES |= {"menubar", "dialog", "alertdialog"}
_FURNITURE_NAME = re.compile(
    r"(?:^|[\s_-])(?:nav|navbar|navbox|navigation|menu|sidebar|footer|breadcrumbs?|cookies?"
    r"|share|sharing|related|newsletter|advert|advertisement|ads|promo|toc|editsection)(?:$|[\s_-])",
    re.IGNORECASE,
)


def read(source: Source) -> Iterator[Document]:
    """The text of the page in `source`, dated by when it says that it was published."""
    data = source.read_bytes(MAX_MARKUP_BYTES)
    root = parse_html(decode(data, source.name, source.encoding or _declared(data)), source.name)
    published = _published(root)
    _remove_furniture(root)
    blocks = with_paragraph_numbers(blocks_of(root, source.name))
    yield from documents(blocks, source.name, header_date=published)


def _declared(data: bytes) -> str | None:
    """The page's own encoding, unless it has been saved in another since."""
    declared = _CHARSET.search(data[:4096])
    if not declared or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return None
    with suppress(UnicodeError):
        data.decode()
        return None
    with suppress(LookupError, UnicodeError):
        name = codecs.lookup(declared[1].decode()).name
        # Browsers read Latin-1 as Windows-1252.
        name = "cp1252" if name in ("iso8859-1", "ascii") else name
        data.decode(name)
        return None if name.startswith("utf") else name
    return None


def _published(root: Any) -> str:
    found: dict[str, str] = {}
    for script in root.iterfind(".//script[@type='application/ld+json']"):
        with suppress(ValueError, RecursionError, AttributeError, TypeError):
            data = json.loads(script.text, strict=False)
            for item in data if isinstance(data, list) else data.get("@graph", [data]):
                if isinstance(date := item.get("datePublished"), str):
                    found.setdefault("datepublished", date)
    for element in root.xpath("//meta | //*[@itemprop='datePublished'] | //time[@pubdate]"):
        key = element.get("property") or element.get("itemprop") or element.get("name", "")
        value = element.get("content") or element.get("datetime") or element.text or ""
        found.setdefault("pubdate" if "pubdate" in element.attrib else key.lower(), value)
    # HTML's own way: the one time in the header of the page's one article.
    articles = root.findall(".//article")
    times = articles[0].findall(".//header//time[@datetime]") if len(articles) == 1 else []
    own = times[0].get("datetime") if len(times) == 1 and not _is_update(times[0]) else ""
    return next((found[key] for key in _PUBLISHED if found.get(key, "").strip()), own).strip()


def _is_update(time: Any) -> bool:
    around = [*time.attrib.values(), *time.getparent().itertext()]
    return re.search("updated|modified|edited", " ".join(around), re.IGNORECASE) is not None


def _remove_furniture(root: Any) -> None:
    """Hide what surrounds the content. Whatever its name, most of a page is not furniture."""
    # For each element: its characters, those in links, its links, and whether it holds content.
    sizes: dict[Any, tuple[int, int, int, bool]] = {}
    for element in reversed(list(root.iter())):
        inner = [sizes[child] for child in element]
        texts = [element.text, *(child.tail for child in element)]
        length = sum(len(text.strip(" \t\r\n|·•»>/")) for text in texts if text)
        length += sum(x[0] for x in inner)
        is_link = element.tag == "a" and "href" in element.attrib
        linked = length if is_link else sum(x[1] for x in inner)
        is_content = element.tag == "main" or element.get("role") == "main"
        size = (
            length,
            linked,
            is_link + sum(x[2] for x in inner),
            is_content or any(x[3] for x in inner),
        )
        sizes[element] = (0, 0, 0, False) if is_unseen(element) else size
    total, total_linked, _, has_main = sizes[root]
    inside: set[Any] = set()
    for element in root.iter():
        length, linked, links, holds_main = sizes[element]
        is_main = element.tag == "main" or element.get("role") == "main"
        if is_main or element.getparent() in inside or (element.tag == "article" and not has_main):
            inside.add(element)
        if holds_main or element.tag in ("html", "body"):
            continue
        is_most = 2 * (length - linked) > total - total_linked
        is_links = element.tag in ("ul", "ol", "div", "p", "table") and linked > 0.9 * length
        is_menu = is_links and links > 1 and linked < 30 * links
        if _is_furniture(element, element in inside, has_main, is_most) or is_menu:
            element.set("hidden", "")


def _is_furniture(element: Any, is_inside: bool, has_main: bool, is_most: bool) -> bool:
    if element.tag == "nav" or element.get("role") in _FURNITURE_ROLES:
        return True
    if element.tag in ("footer", "aside", "dialog"):
        return not is_inside
    if element.tag == "header":
        return not is_inside and (has_main or element.find(".//h1") is None) and not is_most
    names = f"{element.get('class', '')} {element.get('id', '')}"
    # A heading's or a section's id is made from its words: "related-incidents".
    is_box = element.tag in ("div", "ul", "ol", "span", "table", "td", "form", "p")
    return is_box and not is_most and _FURNITURE_NAME.search(names) is not None
