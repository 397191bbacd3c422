"""What surrounds the body of a mail or a letter: salutations, signatures and disclaimers."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...annotations.sections import Offsets
from .page import Line, Page

_GREETING = (
    r"(?:Dear(?:est)?|DEAR|My dear(?:est)?|Hi|Hello|Hey|Hiya|Good (?:morning|afternoon|evening))"
)
_ADDRESSEE = (
    r"(?:[A-Z][\w'.-]*|all|both|team|everyone|folks|there|colleagues|friends|sirs?|madam|again)"
)
_ADDRESSEES = rf"(?P<name>{_ADDRESSEE}(?:(?: | and | or | & |/){_ADDRESSEE}){{0,4}})"
_SALUTATION = re.compile(
    rf"{_GREETING}(?:,? {_ADDRESSEES}(?:, {_ADDRESSEE}){{0,4}})?(?: ?[,:!.–—-]+)?$"
    r"|To whom it may concern[,:]?$"
)
_LEADING_SALUTATION = re.compile(rf"{_GREETING}(?: {_ADDRESSEES})? ?[,:!–—-]+ (?=\w)")
_BARE_NAME = re.compile(rf"(?:Morning |Thanks,? )?{_ADDRESSEES} ?[,–—-]$")
_SIGN_OFF = re.compile(
    r"(?:(?:(?:with )?(?:kind(?:est)?|best|warm(?:est)?|many|all the|all my|much|lots of) )?"
    r"(?:regards|wishes|thanks|best|love)(?: again| (?:and|&) (?:\w+ )?regards| in advance)?"
    r"|(?:yours|sincerely|respectfully|very truly)(?: (?:yours|sincerely|faithfully|truly|ever|"
    r"submitted))?|thank you|cheers|warmly|cordially|take care|talk soon|rgds|thx|br|"
    r"your (?:loving|affectionate|obedient) \w+)(?:[,.!]*$|, (?P<name>(?-i:[A-Z])[\w.'-]*"
    r"(?: (?-i:[A-Z])[\w.'-]*){0,2})$)",
    re.IGNORECASE,
)
_FOOTER = re.compile(
    r"Sent (?:from|via|with) (?:my |Mail for |Outlook|Yahoo|Proton)[\w ,.'-]{0,40}$"
    r"|Get Outlook for \w+|\[(?:cid:|image:|Quoted text hidden)[^\]]*\]$"
    r"|<(?:Media omitted|attached: [^>]*)>$"
)
_MAIL = r"(?:e-?mail|message|communication|transmission)"
# Each pattern is one sign, and a disclaimer shows two.
_DISCLAIMING = [
    re.compile(x, re.IGNORECASE)
    for x in (
        rf"\bthis (?:electronic )?{_MAIL}\b.{{0,120}}\b(?:confidential|privileged|intended)",
        r"\b(?:intended|named) (?:recipient|addressee)|\bintended (?:solely|only) for",
        r"\breceived (?:this|it)\b.{0,40}\b(?:in error|by mistake)",
        r"\b(?:notify|contact|inform|tell) the sender|\bdelete (?:it|this|all copies)\b",
        r"^\W*(?:confidentiality|disclaimer|legal notice|privileged|caution|external)",
        r"\bstrictly prohibited|\bunauthori[sz]ed (?:use|review|disclosure)",
        r"\bregistered in (?:england|scotland|wales|ireland)",
        r"\bregistered (?:office|number|no\b)|\bcompany (?:number|no\b)",
        r"\bviews\b.{0,40}\bexpressed",
        r"\bdo not necessarily (?:represent|reflect)|\baccepts? no (?:liability|responsibility)",
        r"\boriginated (?:from )?outside|\bdo not click",
    )
]
_NOTICE = re.compile(
    r"consider the environment before printing|(?:scanned|checked) for (?:the presence of )?viruses"
    rf"|^You (?:are receiving|received) this {_MAIL}|^To unsubscribe"
    rf"|^This {_MAIL}(?: and [\w ]{{1,40}})? (?:is|are|may be) "
    r"(?:strictly )?(?:confidential|privileged)",
    re.IGNORECASE,
)
_CONTACT = re.compile(r"@|www\.|https?:|\d{3}[ .)-]+\d{3}|\|")
_POSTSCRIPT = re.compile(r"P\.? ?P?S\b")
_SIGNATURE_LINES = 12


class Parties(NamedTuple):
    salutation: Line | None = None
    addressee: Offsets | None = None
    signer: Offsets | None = None


def take_courtesies(page: Page, lines: list[Line], *, is_mail: bool) -> Parties:
    """Set aside those of one message, or of a text that may be a letter."""
    for paragraph in _paragraphs(lines):
        _take_disclaimer(page, paragraph)
    salutation, addressee, signer = None, None, None
    written = [line for line in lines if line.text and not line.is_taken]
    for i, line in enumerate(written):
        if line.is_taken:
            continue
        if _FOOTER.match(line.text):
            page.take(line)
        elif match := _salutation(line, is_first=i == 0):
            if match.end() == len(line.text):
                page.take(line)
            else:
                page.cut_off(*line.offsets(match))
            if salutation is None:
                salutation, addressee = (
                    line,
                    line.offsets(match, "name") if _is_named(match) else None,
                )
        elif i and (found := _take_signature(page, written, i, is_mail or bool(salutation))):
            signer = signer or found
    return Parties(salutation, addressee, signer)


def _is_named(salutation: re.Match[str]) -> bool:
    name = salutation["name"]
    return (
        bool(name) and name[0].isupper() and not re.match(r"(?:Sirs?|Madam|All)\b(?! [A-Z])", name)
    )


def _salutation(line: Line, *, is_first: bool) -> re.Match[str] | None:
    text = line.text[:100]
    if not (line.opens_block or text.startswith("Dear ")):
        return None
    match = _SALUTATION.match(text) or _LEADING_SALUTATION.match(text)
    below = line.following()
    # "Dana," alone, and not "Dana,\nwho was there, ...".
    stands_alone = line.closes_block or (below is not None and below.text[0].isupper())
    return match or (_BARE_NAME.match(text) if is_first and stands_alone else None)


def _take_signature(page: Page, lines: list[Line], first: int, is_mail: bool) -> Offsets | None:
    """Set aside the signature that starts at a line, if one does. Gives the name in it."""
    line = lines[first]
    match = _SIGN_OFF.match(line.text[:100]) if line.opens_block else None
    is_delimited = is_mail and line.text in ("--", "—", "__")
    block: list[Line] = []
    for below in lines[first + 1 : first + _SIGNATURE_LINES] if match or is_delimited else ():
        is_joined = is_delimited and below.previous is (block or [line])[-1]
        if not (is_joined or below.is_taken or _is_signing(below)):
            break
        block.append(below)
    is_last = first + len(block) + 1 == len(lines)
    if not (is_delimited or (match and (is_mail or is_last or (block and "," in line.text)))):
        return None
    page.take(line, *block)
    if match and match["name"]:
        return line.offsets(match, "name")
    return (block[0].start, block[0].end) if block and len(block[0].text.split()) < 5 else None


def _is_signing(line: Line) -> bool:
    """Whether it could be a name, a title, an address or a number."""
    text = line.text
    if len(text) > 120 or _POSTSCRIPT.match(text) or (text[0].isdigit() and ":" in text[:16]):
        return False
    plain = [x for x in text.split() if x.isalpha() and x.islower() and len(x) > 3]
    is_sentence = line.ends_sentence and text.split()[-1].islower()
    return bool(_CONTACT.search(text)) and len(plain) < 4 or (len(plain) < 3 and not is_sentence)


def _take_disclaimer(page: Page, paragraph: list[Line]) -> None:
    """It may follow a signature or the body with no blank line between."""
    if len(paragraph) > 40 or paragraph[-1].end - paragraph[0].start > 3000:
        return
    text = " ".join(line.text for line in paragraph)
    signs = [match.start() for sign in _DISCLAIMING if (match := sign.search(text))]
    if notice := _NOTICE.search(text):
        signs += [notice.start()] * 2
    if len(signs) < 2:
        return
    first, length = 0, 0
    for i, line in enumerate(paragraph):
        first = i if length <= min(signs) and line.opens_block else first
        length += len(line.text) + 1
    # Prose that only tells of a disclaimer does not start with one.
    start = sum(len(line.text) + 1 for line in paragraph[:first])
    if min(signs) - start < 60 and not re.search(r"[a-z][.!?] ", text[start : min(signs)]):
        page.take(*paragraph[first:])


def _paragraphs(lines: list[Line]) -> Iterator[list[Line]]:
    paragraph: list[Line] = []
    for line in lines:
        if line.text and not line.is_taken:
            paragraph.append(line)
        elif paragraph:
            yield paragraph
            paragraph = []
    if paragraph:
        yield paragraph
