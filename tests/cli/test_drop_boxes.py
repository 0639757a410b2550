"""Which box a row of a count sheet goes to."""

from itertools import permutations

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


@pytest.mark.parametrize("rows", [["BJ1,1200"], ["BJ1,1200", "BJ1,700"], ["BJ2,300", "BJ1,700"]])
def test_a_row_that_fits_two_boxes_is_refused_with_both_named(pit, boxes, rows):
    error = pit(boxes("table,cash", *rows), status=3)["error"]
    assert error["code"] == "ambiguous-box"
    assert all(word in error["message"] for word in (DAY, SWING, "--shift"))
    assert variances(pit) == [None, None, None]


@pytest.mark.parametrize("rows", list(permutations(["BJ1,,1200", "BJ1,swing,700", "BJ2,,300"])))
def test_the_order_of_the_rows_never_matters(pit, boxes, rows):
    pit(boxes("table,shift,cash", *rows))
    assert variances(pit) == ["0.00", "0.00", "0.00"]


def test_a_sheet_that_has_grown_counts_only_its_new_rows(pit, boxes):
    pit(boxes("table,cash", "BJ1,700", options="--shift swing"))
    grown = pit(boxes("table,cash", "BJ1,700", "BJ2,300"))
    assert [(box["table"], box["shift"], box["skipped"]) for box in grown["boxes"]] == [
        ("BJ1", SWING, True),
        ("BJ2", SWING, False),
    ]
    assert "Row 2 was skipped" in grown["warnings"][0]
    assert variances(pit) == [None, "0.00", "0.00"]


def test_a_counted_box_is_not_counted_again_with_another_amount(pit, boxes):
    pit(boxes("table,shift,cash", "BJ1,swing,700"))
    assert pit.refused(boxes("table,shift,cash", "BJ1,swing,750")) == "no-box"


def test_the_same_counts_can_be_for_another_shift_when_it_is_named(pit, boxes):
    pit(boxes("table,cash", "BJ1,700", options="--shift swing"))
    pit(boxes("table,cash", "BJ1,700", options="--shift day"))
    assert variances(pit) == ["-500.00", "0.00", None]


def test_a_row_and_the_option_must_agree(pit, boxes):
    assert pit.refused(boxes("table,shift,cash", "BJ1,swing,700", options="--shift day")) == "no-box"


def test_the_date_chooses_among_shifts_of_one_name(pit, boxes):
    pit(f"shift close {DAY}")
    pit.wait(days=1)
    pit("shift open day")
    pit.open("BJ1", "dan")
    pit(f"table close BJ1 --chips {chips(OPENER)} --sign dan")
    assert pit.refused(boxes("table,shift,cash", "BJ1,day,1200")) == "ambiguous-box"
    assert pit.refused(boxes("date,table,cash", "2026-06-11,BJ2,300")) == "no-box"
    assert pit(boxes("date,table,shift,cash", "2026-06-12,BJ1,day,1200"))["boxes"][0]["shift"] == DAY


def test_a_dry_run_names_each_rows_box_and_stays_blind(pit, boxes):
    head, screen = pit.head, pit.screen(boxes("table,shift,cash", "BJ1,swing,650", "BJ2,,300", options="--dry-run"))
    assert (screen.count(SWING), pit.head) == (2, head)
    assert not any(secret in screen for secret in ("700", "short", "agrees"))
