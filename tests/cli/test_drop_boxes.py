"""A count sheet's columns and options, which say what box a row goes to."""

import pytest

from tests.floor import OPENER, chips

DAY, SWING = "2026-06-12/day", "2026-06-12/swing"


@pytest.fixture
def boxes(pit, tmp_path):
    """BJ1's boxes of the day (1,200) and the swing (700) wait, and BJ2's of the swing (300)."""
    pit("buy-in BJ1 --seat 1 --cash 1200")
    pit("shift open swing")
    pit(f"table roll BJ1 --chips {chips(OPENER - 1200)} --sign dan")
    pit("buy-in BJ1 --seat 1 --cash 700")
    pit(f"table close BJ1 --chips {chips(OPENER - 1900)} --sign dan")
    pit.open("BJ2", "eve")
    pit("buy-in BJ2 --seat 1 --cash 300")
    pit(f"table close BJ2 --chips {chips(OPENER - 300)} --sign eve")

    def line(*rows, options=""):
        (tmp_path / "count.csv").write_text("\n".join(rows))
        return f"drop import {tmp_path}/count.csv --as cora --sign cole {options}"

    return line


def variances(pit):
    return [pit.sheet(table, shift)["box_variance"] for table, shift in (("BJ1", DAY), ("BJ1", SWING), ("BJ2", SWING))]


def test_a_row_that_fits_two_boxes_is_refused_with_the_option_that_settles_it(pit, boxes):
    assert "--shift" in pit(boxes("table,cash", "BJ1,700"), status=3)["error"]["message"]
    pit(boxes("table,cash", "BJ1,700", options="--shift swing"))
    pit(boxes("date,table,shift,cash", "2026-06-12,BJ1,day,1200", "2026-06-12,BJ2,,300"))
    assert variances(pit) == ["0.00", "0.00", "0.00"]


def test_a_dry_run_names_each_rows_box_and_stays_blind(pit, boxes):
    head, screen = pit.head, pit.screen(boxes("table,shift,cash", "BJ1,swing,650", "BJ2,,300", options="--dry-run"))
    assert (screen.count(SWING), pit.head) == (2, head)
    assert not any(secret in screen for secret in ("700", "short", "agrees"))
