import csv
from pathlib import Path

import pytest

from tests.rows import MAIL, REPORT


@pytest.fixture
def case():
    Path("case/post").mkdir(parents=True)
    Path("case/report.txt").write_text(REPORT)
    Path("case/post/mail.txt").write_text(MAIL, "utf-8")
    return Path("case")


@pytest.fixture
def table(cli):
    """Runs `chronology`, and gives the rows of its CSV. `table.said` is its standard error."""

    def run(arguments, status=0):
        run.said = cli(f"chronology {arguments} -o out.csv", status).err
        with open("out.csv", encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    return run
