import io

import pytest
from rich.cells import cell_len
from rich.console import Console

from cli.render.as_text import draw, draw_section
from cli.render.cells import shown
from tests.cli.render.samples import HEAD, TYPED, grid, reasons, report, series, shift, strained, usd, widest


def printed(drawing, width=80, **options):
    console = Console(file=io.StringIO(), width=width, **options)
    console.print(drawing, crop=False)
    return console.file.getvalue()


def lines(section, width=80):
    return printed(draw_section(section, width), width).splitlines()


def test_the_verdict_and_the_training_mark_are_on_top():
    assert printed(draw(shift(), 80)).splitlines()[:5] == [
        "Shift report 2026-12-25/swing",
        "Silver Palm Casino · Made 2026-12-26 03:12 PST · Amounts in USD",
        "*** TRAINING DATA ***",
        "",
        "✗ 2 of 6 tables do not reconcile: BJ2 is short 37.50, and BJ4 is off by 100.00",
    ]
    assert "TRAINING" not in printed(draw(report(), 80))


def test_a_variance_stands_out_with_no_colour():
    rows = ("BJ1", usd(0)), ("BJ2", usd(1250))
    assert lines(grid("Trays", "table variance", *rows, totals={"variance": usd(1250)}, note="See BJ2.")) == [
        "Trays",
        "Table   Variance",
        "─────  ───────────",
        "BJ1         0.00",
        "BJ2    +1,250.00 !",
        "─────  ───────────",
        "Total  +1,250.00 !",
        "See BJ2.",
    ]


def test_an_empty_grid_says_so():
    assert lines(grid("Markers", "serial", empty="None were issued.")) == ["Markers", "None were issued."]


def test_text_wraps_before_a_grid_is_split():
    assert lines(reasons("The dealer drew out of turn, and the cards were mixed"), 48)[3:] == [
        "    1201  The dealer drew out of turn,    -37.50",
        "          and the cards were mixed",
    ]


def test_a_grid_that_is_split_repeats_its_first_column():
    assert sum(line.startswith("BJ1 ") for line in lines(widest())) == 3


@pytest.mark.parametrize("width", [24, 40, 60, 80, 132])
def test_a_number_is_never_cut(width):
    words = " ".join(lines(widest(), width)).split()
    assert all(cell in words for column in shown(widest()) for cell in column.cells)


@pytest.mark.parametrize("width", [30, 60, 80, 132])
@pytest.mark.parametrize("sample", [shift, strained])
def test_only_the_head_may_pass_the_edge_and_no_line_ends_in_a_space(sample, width):
    *body, head = printed(draw(sample(), width), width).splitlines()
    assert head.split()[-1] == str(HEAD)
    assert [line for line in body if cell_len(line) > width or line.endswith(" ")] == []


def test_a_long_word_is_folded_and_loses_nothing():
    assert "".join(lines(reasons("W" * 300))).count("W") == 300


def test_what_was_typed_stays_text_in_a_colour_terminal():
    text = printed(draw(report(reasons(*TYPED, "\x1b[2J"), casino="\x1b]0;x\x07"), 80), force_terminal=True)
    assert all(typed in text for typed in [*TYPED, "\\x1b[2J", "\\x1b]0;x\\x07"])
    assert "\x1b[2J" not in text


def test_a_chart_is_a_line_about_its_zero():
    assert lines(series(0, 10, -10, -10, minutes=60), 24)[1:11] == [
        " 10 ┤      ╭─────╮",
        "    │      │     │",
        "  5 ┤      │     │",
        "    │      │     │",
        "  0 ┤──────╯·····│······",
        "    │            │",
        " -5 ┤            │",
        "    │            │",
        "-10 ┤            ╰──────",
        "     18:00  19:30 20:30",
    ]
