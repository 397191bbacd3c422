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
    ],
)
def test_a_mails_date_keeps_its_time_and_zone(written, time):
    assert read_date(written, None).isoformat() == f"2024-03-22T{time}"


@pytest.mark.parametrize("written", ["30 Feb 2024 09:30 +0100", "01/02/2024 09:30 +0100"])
def test_an_impossible_or_ambiguous_date_is_refused(written):
    with pytest.raises(DiscourseError):
        read_date(written, None)
