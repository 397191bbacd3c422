"""Document creation times, as mail headers and tables spell them."""

import pytest

from spacy_discourse import DiscourseError
from spacy_discourse.timex.creation_time import read_date


@pytest.mark.parametrize(
    "written, time",
    [
        ("Fri, 22 Mar 2024 09:30:00 +0100", "09:30:00+01:00"),
        ("Fri, 22 Mar 2024 09:30:00 -0800 (Pacific Standard Time)", "09:30:00-08:00"),
        ("Fri,22 Mar 2024\r\n 09:30:00 +0530 (GMT+05:30)", "09:30:00+05:30"),
        ("Fri, 22 Mar 24 09:30:00 -0000", "09:30:00+00:00"),
        ("22 Mar 2024 09:30 UT", "09:30:00+00:00"),
        ("22 Mar 2024 09:30 CET", "09:30:00+01:00"),
        ("22 Mar 2024 3:00 PM", "15:00:00"),
        ("22 Mar 2024 3:00", "03:00:00"),
        ("22 Mar 2024 3:00 PM ET", "15:00:00-04:00"),
        ("Fri, 22 Mar 2024 09:30:00 +0100 (Central European Time)", "09:30:00+01:00"),
        ("20240322093000+0100", "09:30:00+01:00"),
        ("202403220930", "09:30:00"),
        ("2024-W12-5T00:00", "00:00:00"),
    ],
)
def test_a_mails_date_keeps_its_time_and_zone(written, time):
    assert read_date(written, None).isoformat() == f"2024-03-22T{time}"


@pytest.mark.parametrize("written", ["4 Mar 24", "2024-W10-1", "2024W101", "20240304"])
def test_a_day_has_no_time(written):
    assert read_date(written, None).isoformat() == "2024-03-04"


@pytest.mark.parametrize(
    "written", ["30 Feb 2024 09:30 +0100", "01/02/2024 09:30 +0100", "2024-W10", "3-5 March 2024"]
)
def test_an_impossible_or_ambiguous_date_is_refused(written):
    with pytest.raises(DiscourseError):
        read_date(written, None)
