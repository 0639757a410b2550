"""The paper that is signed: a shift's and a day's first page, and whose names are on it."""

import re
from zipfile import ZipFile

import pytest

from tests import pdfs
from tests.floor import OPENER, chips


@pytest.fixture
def night(pit):
    """BJ1 wins 100 in the day shift and loses 50 in the next, where its tray is also 500 short."""
    pit('staff edit bob --full-name "Zqbob Example" --licence B-17 --expires 2031-01-31 --as mia')
    pit("buy-in BJ1 --seat 1 --cash 1000")
    pit("play BJ1 1=100 T 9 7 stand 9")
    pit("shift open swing")
    pit(f"table roll BJ1 --chips {chips(OPENER - 900)} --sign dan")
    pit("drop count BJ1 --cash 1000 --shift day --as cora --sign cole")
    pit("shift close day")
    pit("play BJ1 1=50 T 9 T stand 9")
    pit.close(closer=OPENER - 1450, box=0)
    pit("shift close")
    return pit


def test_page_one_is_whole_and_the_paper_has_no_command_and_no_empty_section(night, tmp_path):
    night(f"report shift --out {tmp_path}/shift.pdf")
    front, *others = pdfs.pages((tmp_path / "shift.pdf").read_bytes())
    appendix = "".join(others)
    for words in (
        "Does not reconcile",
        "Theoretical win",
        "What needs an answer",
        "Zqbob Example",
        "B-17 to 2031-01-31",
    ):
        assert words in front
    assert "Counts against the log" in appendix
    assert not re.search(r"pitbook|`|--\w|None\.|Auditor's notes", front + appendix)


def test_a_days_table_runs_from_its_first_opener_to_its_last_closer(night):
    line = re.search(r"(?m)^BJ1 .*", night.screen("report day"))[0]
    assert line.split()[1:7] == ["32,000.00", "0.00", "0.00", "30,550.00", "1,000.00", "-450.00"]


def test_a_form_has_its_signers_licences_and_a_bundle_has_none(night, tmp_path):
    night(f"table counts BJ1 --out {tmp_path}/counts.html")
    assert "Licence B-17 to 2031-01-31" in (tmp_path / "counts.html").read_text()
    night(f"audit export --out {tmp_path}/day.zip")
    with ZipFile(tmp_path / "day.zip") as bundle:
        assert [name for name in bundle.namelist() if re.search(b"Zqbob|B-17|2031-01-31", bundle.read(name))] == []
