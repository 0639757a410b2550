"""Slips, markers and counts on paper."""

import pytest

from tests import pdfs
from tests.floor import OPENER, chips
from tests.served import direct_only


def printed(pit, line, path):
    pit(f"{line} --out {path}")
    if path.suffix == ".html":
        return path.read_text()
    [text] = pdfs.pages(path)
    return text


@pytest.mark.parametrize("suffix", [".pdf", ".html"])
def test_a_slip_has_three_parts_and_a_reprint_says_that_it_is_one(pit, tmp_path, suffix):
    entry = pit("fill BJ1 --chips 100x12,25x41 --sign cara")["position"]
    first, second = (printed(pit, "slip show 1", tmp_path / f"slip{suffix}") for _ in range(2))
    for part in ("No. 1", "1,200.00", "1,025.00", "2,225.00", f"Entry {entry},", "Runner", "cara"):
        assert first.count(part) == second.count(part) == 3, part
    assert (first.count("REPRINT"), second.count("REPRINT 1: first printed by bob")) == (0, 3)
    assert "reprint" in [each["kind"] for each in pit("report exceptions")["exceptions"]]


def test_a_marker_names_its_patron_as_text_and_says_if_it_was_reversed(pit, tmp_path):
    pit("patron rename P1 --name '<b>Example</b> #page'")
    entry = pit("marker issue BJ1 --patron P1 --amount 1500 --sign dan")["position"]
    page = printed(pit, "marker show 1", tmp_path / "marker.html")
    assert "&lt;b&gt;Example" in page
    assert f"Entry {entry}," in page
    pit(f"reverse {entry} --reason Wrong --sign mia")
    text = printed(pit, "marker show 1", tmp_path / "marker.pdf")
    assert text.count("<b>Example</b> #page") == text.count("Reversed") == text.count("1,500.00 EUR") == 3


def test_a_marker_prints_a_chinese_name_and_never_a_box(pit, tmp_path):
    pit("patron rename P1 --name '王小明 \U0002a6a5'")
    pit("marker issue BJ1 --patron P1 --amount 1500 --sign dan")
    text = printed(pit, "marker show 1", tmp_path / "marker.pdf")
    assert text.count("王小明 [U+2A6A5]") == text.count("is the Unicode number") == 3


def test_the_closer_is_a_new_form_and_no_reprint_of_the_opener(pit, tmp_path):
    assert "Closer" not in printed(pit, "table counts BJ1", tmp_path / "opener.html")
    pit(f"table close BJ1 --chips {chips(OPENER + 100)} --sign dan")
    page = printed(pit, "table counts BJ1", tmp_path / "closer.html")
    assert ("32,000.00" in page, "32,100.00" in page, "REPRINT" in page) == (True, True, False)


@direct_only
def test_neither_a_bad_name_nor_a_nameless_copy_uses_up_the_original(pit, tmp_path):
    pit("fill BJ1 --chips 100x12")
    assert pit.refused(f"slip show 1 --out {tmp_path}/none/slip.pdf", status=2) == "cannot-write"
    pit(f"slip show 1 --out {tmp_path}/slip.csv")
    pit.actor = None
    assert "COPY" in printed(pit, "slip show 1", tmp_path / "slip.html")
    assert pit(f"slip show 1 --out {tmp_path}/slip.html --as cara")["reprint"] == 0
