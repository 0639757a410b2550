from datetime import date
from decimal import Decimal

import pytest

from cli.render.cells import show, shown
from cli.render.document import Grid, columns
from cli.render.plot import plot
from tests.cli.render.samples import LARGEST, at, grid, series, usd


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        (Decimal("-1234.50"), "-1,234.50"),
        (Decimal("1234"), "1,234"),
        (Decimal("-0.00"), "0.00"),
        (Decimal("0E-8"), "0.00000000"),
        (LARGEST, "1,000,000,000,000.000"),
        (18342, "18342"),
        (0.1 + 0.2, "0.3"),
        (None, "—"),
        (True, "yes"),
        (False, "no"),
        (date(2026, 12, 25), "2026-12-25"),
        (["bob", "dan"], "bob, dan"),
        ("\x1b[2J\u202e", "\\x1b[2J\\u202e"),
    ],
)
def test_a_cell_reads_as_people_write_it(cell, text):
    assert show(cell) == text


def test_a_variance_is_signed_and_a_finding_unless_it_is_zero_or_unknown():
    [column] = shown(grid("", "variance", [usd(5)], [usd(0)], [None], [usd("-0.01")]))
    assert column.cells == ["+5.00", "0.00", "—", "-0.01"]
    assert column.findings == {0, 3}


def test_times_have_a_date_only_when_a_grid_spans_a_day():
    def times(minutes):
        return [column.cells[0] for column in shown(grid("", "opened closed", [at(0), at(minutes)]))]

    assert times(1439) == ["18:00", "17:59"]
    assert times(1440) == ["2026-12-25 18:00", "2026-12-26 18:00"]


def test_a_missing_key_is_blank_and_totals_are_labelled():
    sheet = Grid("", columns("table", "win", "hold"), [{"table": "BJ1", "hold": None}], totals={"win": usd(1)})
    assert [column.cells for column in shown(sheet)] == [["BJ1", "Total"], ["", "1.00"], ["—", ""]]


@pytest.mark.parametrize(
    ("amounts", "axis"),
    [
        ((120, 3400), ["4,000", "3,000", "2,000", "1,000", "0"]),
        ((-5, -18), ["0", "-5", "-10", "-15", "-20"]),
        ((0, 0), ["1", "0", "-1"]),
        (("0.5", "-0.5"), ["0.5", "0.0", "-0.5"]),
    ],
)
def test_a_chart_has_round_amounts_and_zero_on_its_axis(amounts, axis):
    assert [label for _, label in plot(series(*amounts)).amounts] == axis


def test_a_chart_places_its_points_by_time_and_amount():
    drawn = plot(series(0, 400, 100, minutes=240))
    assert drawn.points == [(0, 1), (0.5, 0), (1, 0.75)]
    assert drawn.times[:2] == [(0, "18:00"), (0.125, "19:00")]
    assert drawn.summary == "High 400.00 at 22:00, low 0.00 at 18:00, last 100.00 at 02:00."
