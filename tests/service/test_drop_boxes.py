"""Which box a row of a count sheet goes to."""

from datetime import date
from hashlib import sha256
from itertools import permutations

import pytest

from engine.commands.drop import CountBoxes
from engine.commands.drop_sheets import BoxCount
from engine.commands.seating import BuyIn
from engine.commands.shifts import CloseShift, OpenShift
from engine.commands.tables import CloseTable, RollTable
from tests.service.casino import OPENER, chips, eur

DAY, SWING = "2026-06-12/day", "2026-06-12/swing"


@pytest.fixture(autouse=True)
def boxes(pit):
    """BJ1's boxes of the day (1,200) and the swing (700) wait, and BJ2's of the swing (300)."""
    pit(BuyIn("BJ1", 1, eur(1200)))
    pit(OpenShift("swing"))
    pit(RollTable("BJ1", chips(OPENER - 1200)), "bob", "dan")
    pit(BuyIn("BJ1", 1, eur(700)))
    pit(CloseTable("BJ1", chips(OPENER - 1900)), "bob", "dan")
    pit.open("BJ2", "eve")
    pit(BuyIn("BJ2", 1, eur(300)))
    pit(CloseTable("BJ2", chips(OPENER - 300)), "bob", "eve")


def sheet(*rows, shift=None, day=None):
    """A row is a table, its cash and perhaps its shift. The answer has the two counters too."""
    counts = tuple(
        BoxCount(table, eur(cash), *named, row=number, day=day) for number, (table, cash, *named) in enumerate(rows, 2)
    )
    return CountBoxes(counts, sha256(repr(counts).encode()).hexdigest(), shift), "cora", "cole"


def variances(pit):
    return [pit.sheet(table, shift).box_variance for table, shift in (("BJ1", DAY), ("BJ1", SWING), ("BJ2", SWING))]


@pytest.mark.parametrize("rows", [[("BJ1", 1200)], [("BJ1", 1200), ("BJ1", 700)], [("BJ2", 300), ("BJ1", 700)]])
def test_a_row_that_fits_two_boxes_is_refused_with_both_named(pit, rows):
    refusal = pit.refusal(*sheet(*rows))
    assert refusal.code == "ambiguous-box"
    assert all(shift in str(refusal) for shift in (DAY, SWING))
    assert variances(pit) == [None, None, None]


@pytest.mark.parametrize("rows", list(permutations([("BJ1", 1200), ("BJ1", 700, "swing"), ("BJ2", 300)])))
def test_the_order_of_the_rows_never_matters(pit, rows):
    pit(*sheet(*rows))
    assert variances(pit) == [0, 0, 0]


def test_a_sheet_that_has_grown_counts_only_its_new_rows(pit):
    pit(*sheet(("BJ1", 700), shift="swing"))
    grown = pit(*sheet(("BJ1", 700), ("BJ2", 300)))
    assert [(box.table, box.shift, box.skipped) for box in grown.boxes] == [("BJ1", SWING, True), ("BJ2", SWING, False)]
    assert "Row 2 was skipped" in grown.warnings[0]
    assert variances(pit) == [None, 0, 0]


def test_a_counted_box_is_not_counted_again_with_another_amount(pit):
    pit(*sheet(("BJ1", 700, "swing")))
    assert pit.refused(*sheet(("BJ1", 750, "swing"))) == "no-box"


def test_the_same_counts_can_be_for_another_shift_when_it_is_named(pit):
    pit(*sheet(("BJ1", 700), shift="swing"))
    pit(*sheet(("BJ1", 700), shift="day"))
    assert variances(pit) == [-500, 0, None]


def test_a_row_and_the_option_must_agree(pit):
    assert pit.refused(*sheet(("BJ1", 700, "swing"), shift="day")) == "no-box"


def test_the_date_chooses_among_shifts_of_one_name(pit):
    pit(CloseShift(DAY))
    pit.wait(days=1)
    pit(OpenShift("day"))
    pit.open("BJ1", "dan")
    pit(CloseTable("BJ1", chips(OPENER)), "bob", "dan")
    assert pit.refused(*sheet(("BJ1", 1200, "day"))) == "ambiguous-box"
    assert pit.refused(*sheet(("BJ2", 300), day=date(2026, 6, 11))) == "no-box"
    assert pit(*sheet(("BJ1", 1200, "day"), day=date(2026, 6, 12))).boxes[0].shift == DAY
