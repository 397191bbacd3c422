"""Tables of dates and events, and the cells of records."""

import json
import warnings
from datetime import date, datetime, time

import pyarrow
import pytest
from pyarrow import parquet
from reportlab.platypus import Table

from spacy_discourse import FormatError
from tests.io import files
from tests.io.files import citation, docs_of, saved, text_of

ROWS = [["Date", "Event"], ["2024-03-04", "The roof fell."], ["5 March 2024", "Bo called Ana"]]
STAMPED = "2024-03-04: The roof fell.\n5 March 2024: Bo called Ana."


def as_parquet(records):
    return saved(lambda file: parquet.write_table(pyarrow.Table.from_pylist(records), file))


@pytest.mark.parametrize(
    "name, content, place",
    [
        ("a.html", lambda: files.html_table(ROWS), "table 1, row 3"),
        ("a.html", lambda: files.html_table([[files.html_table(ROWS)]]), "table 2, row 3"),
        ("a.html", lambda: files.html_table(row[::-1] for row in ROWS[1:]), "table 1, row 2"),
        ("a.docx", lambda: saved(files.word([], ROWS).save), "table 1, row 3"),
        (
            "a.md",
            lambda: "\n".join(map("|".join, [ROWS[0], "--", *ROWS[1:]])).replace("-|-", "|-|-|"),
            "line 4",
        ),
        ("a.csv", lambda: "\n".join(map(";".join, ROWS)), "line 3"),
        ("a.xlsx", lambda: saved(files.workbook(ROWS).save), "sheet Sheet, row 3"),
        ("a.pdf", lambda: files.pdf([Table(ROWS)]), "page 1"),
    ],
)
def test_a_table_of_events_gives_a_stamped_line_a_row(name, content, place):
    (doc,) = docs_of(name, content())
    assert (doc.text, citation(doc, "called")) == (STAMPED, f"{name}, {place}")


def test_a_sheets_title_clock_and_other_columns_are_kept():
    book = files.workbook(
        [
            ["Chronology"],
            [],
            ["No.", "Date", "Time", "What happened", "Status", "Who"],
            [1, "N/A", None, "Bo bought it"],
            [2, datetime(2024, 3, 4), time(9, 30), "The roof fell", "Closed", "Eve"],
            [3, datetime(2024, 4, 1), None, "Ana sued"],
        ]
    )
    book.active["B6"].number_format = "mmm-yy"
    book.create_sheet("Sums").append([1, 2])
    with pytest.warns(UserWarning, match="passed over the sheet Sums"):
        text = text_of("a.xlsx", saved(book.save))
    lines = "2024-03-04 09:30: The roof fell. (Eve)\nApril 2024: Ana sued."
    assert text == f"Chronology\n\nBo bought it.\n\n{lines}"


@pytest.mark.parametrize(
    "dates, expected",
    [
        (("04/03/2024", "25/03/2024"), ("2024-03-04", "2024-03-25")),
        (("3/4/24", "3/25/24 9:30"), ("2024-03-04", "2024-03-25 9:30")),
        (("04/03/2024", "05/03/2024"), ("04/03/2024", "05/03/2024")),
    ],
)
def test_a_column_shows_whether_its_days_come_first(dates, expected):
    table = "sep=;\nDate;Event\n{};Bo left\n{};Ana came".format(*dates)
    assert text_of("a.csv", table) == "{}: Bo left.\n{}: Ana came.".format(*expected)


def test_a_date_that_spans_rows_dates_each():
    page = "<table><tr><th>Date<th>Event<tr><td rowspan=2>4 May 2024<td>Bo left<tr><td>Ana came"
    assert text_of("a.html", page) == "4 May 2024: Bo left.\n4 May 2024: Ana came."


def test_other_tables_are_not_stamped():
    memo = [["From:", "Ana Roy"], ["Date:", "4 March 2024"], ["Re", "The roof"]]
    assert (
        text_of("a.html", files.html_table(memo))
        == "From: Ana Roy\nDate: 4 March 2024\nRe: The roof"
    )
    with pytest.raises(FormatError, match="no column 'text' .* no dates beside events"):
        docs_of("a.xlsx", saved(files.workbook([["Part", "Price"], ["Roof tiles", 2000]]).save))


@pytest.mark.parametrize("missing", ["N/A", "n/a", "#N/A", "NULL", "NaN", "-", "unknown", " TBD "])
def test_a_record_whose_date_is_missing_is_kept(missing):
    table = f"text,date\nBo left.,{missing}\nAna came.,2024-03-04"
    assert [doc._.dct for doc in docs_of("a.csv", table)] == [None, date(2024, 3, 4)]
    assert docs_of("a.csv", table, dct="2020-01-02")[0]._.dct == date(2020, 1, 2)


def test_a_typed_cell_at_midnight_is_a_day():
    moments = [datetime(2024, 3, 4), datetime(2024, 3, 4, 9, 30), None]
    book = files.workbook([["text", "date"], *(["Bo left.", x] for x in moments)])
    table = as_parquet([{"text": "Bo left.", "date": x} for x in moments])
    for name, content in (("a.xlsx", saved(book.save)), ("a.parquet", table)):
        assert [doc._.dct for doc in docs_of(name, content)] == [date(2024, 3, 4), *moments[1:]]


@pytest.mark.parametrize(
    "name, content",
    [
        ("a.csv", lambda: "text,Date Filed\nBo left.,2024-03-04"),
        ("a.jsonl", lambda: '{"text": "Bo left.", "Date Filed": "2024-03-04"}\n' * 2),
        ("a.parquet", lambda: as_parquet([{"text": "Bo left.", "Date Filed": "2024-03-04"}])),
        ("a.xlsx", lambda: saved(files.workbook([["text", "Date Filed"], ["Bo left."]]).save)),
    ],
)
def test_records_with_no_known_date_field_get_one_warning(name, content):
    with pytest.warns(UserWarning, match="yesterday.*'Date Filed'.*--date-field") as caught:
        docs_of(name, content())
    assert len(caught) == 1
    with warnings.catch_warnings(action="error", category=UserWarning):
        docs_of(name, content(), date_field="Date Filed")
        docs_of(name, content(), dct="2024-03-04")


RECORDS = [{"text": "Bo left.", "date": "2024-03-04"}, {"text": "Ana came.", "date": None}]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_holds_an_array_or_one_object(indent, encoding):
    docs = docs_of("a.json", json.dumps(RECORDS, indent=indent).encode(encoding))
    assert [(x.text, x._.dct) for x in docs] == [
        ("Bo left.", date(2024, 3, 4)),
        ("Ana came.", None),
    ]
    assert text_of("a.json", json.dumps(RECORDS[0], indent=indent).encode(encoding)) == "Bo left."


def test_bad_json_is_located():
    with pytest.warns(UserWarning, match="a.json, record 1: each record must be"):
        assert text_of("a.json", json.dumps([7, RECORDS[0]])) == "Bo left."
    with pytest.warns(UserWarning, match="a.json, line 1: each record must be"):
        assert text_of("a.json", f"[7]\n{json.dumps(RECORDS[0])}") == "Bo left."
    with pytest.raises(FormatError, match="a.json, line 3: bad JSON"):
        docs_of("a.json", '[\n{"text": "a"}\n{"text": "b"}]')


@pytest.mark.parametrize(
    "name, lines",
    [
        ("a.jsonl", ['{"text": "a"}', '{"text": "%s"}', '{"text": "b"}']),
        ("a.csv", ["text\na", '"%s"', "b"]),
    ],
)
def test_the_records_after_a_line_that_is_too_long_are_read(name, lines):
    with pytest.warns(UserWarning, match=r"line \d: the \w+ is over the limit of 16,000,000"):
        docs = docs_of(name, "\n".join(lines) % ("x" * 33_000_000), dct="2024-03-04")
    assert [(doc.text, doc[:]._.citation[-1]) for doc in docs] in (
        [("a", "1"), ("b", "3")],
        [("a", "2"), ("b", "4")],
    )
