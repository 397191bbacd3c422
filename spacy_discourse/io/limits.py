"""How much a file may hold. docs/files.md states each of these."""

MEGABYTE = 1_000_000

# Of one text. A longer document is read in parts, and a longer plain text or record is refused.
MAX_CHARACTERS = 1_000_000
# Room for a text of the greatest size in JSON's escapes, and for the fields beside it.
MAX_LINE = 16 * MAX_CHARACTERS
MAX_DOCUMENT_CHARACTERS = 20 * MAX_CHARACTERS
MAX_PAGES = 5_000
# Of what has to be in memory whole: a mail, a JSON array, or a binary file from a pipe.
MAX_BYTES = 200 * MEGABYTE
# Of HTML, Markdown and a Word file's XML, whose trees take many times their size.
MAX_MARKUP_BYTES = 50 * MEGABYTE
MAX_WORKBOOK_BYTES = 500 * MEGABYTE
MAX_COLUMNS = 200
MAX_ELEMENT_DEPTH = 1_000
MAX_ATTACHMENT_DEPTH = 10
MAX_MAIL_PARTS = 1_000
