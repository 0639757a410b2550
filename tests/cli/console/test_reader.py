"""The console with a card reader, on a pseudo-terminal."""

import os
import pty
from contextlib import ExitStack

import pytest

from cli.reader.formats import load_format
from cli.reader.port import Reader
from cli.reader.signals import Link


@pytest.fixture
def reading(pit, sit):
    """Opens dan's console at a table, and gives it a `shoe` that sends lines and waits until they have arrived."""
    with ExitStack() as stack:

        def reading(table="BJ1"):
            console, arrived = sit(table, actor="dan", quick=True, reader=True), []
            ours, theirs = pty.openpty()
            stack.callback(os.close, ours)
            stack.callback(os.close, theirs)
            stack.enter_context(
                Reader(
                    os.ttyname(theirs), load_format(None), lambda signal: (console.app.read(signal), arrived.append(1))
                )
            )
            console.sees("ready")

            def shoe(*lines):
                due = len(arrived) + len(lines)
                os.write(ours, "".join(f"{line}\r\n" for line in lines).encode())
                console.until(lambda: len(arrived) == due)
                return console.settle()

            console.shoe = shoe
            return console

        yield reading


def words(pit, table="BJ1", round=1):
    return " ".join(pit(f"replay {table} {round}")["words"])


def test_the_same_bets_and_four_stands_take_five_keys(pit, reading):
    pit("play BJ1 1=10 2=10 3=10 4=10 push push push push")
    console = reading()
    console.type(" ")
    console.shoe("1100", "2100", "[Game]<Card:10D>", "[Game]<Card:TC>", "6S", "KS", "9S", "8S", "7S")
    console.type("ssss")
    console.shoe("QS", "2S")
    assert pit("table show BJ1")["net"] == {"1": "10.00", "2": "10.00", "3": "0.00", "4": "-10.00"}


def test_a_card_that_comes_before_its_bet_or_its_decision_waits_in_view(pit, reading):
    console = reading()
    assert "waiting: T♠" in console.shoe("TS")
    console.type("1=10\n")
    assert "waiting: 4♦ K♥" in console.shoe("9S", "6S", "4D", "KH")
    assert "waiting: K♥" in console.type("h")
    console.type("s")
    assert words(pit) == "1=10 TS 9S 6S hit 4D stand KH"


@pytest.mark.parametrize("line", ["[Game]<Game>", "[Game]<Alarm:E3 Card Not Read>", "[Game]<Alarm:E5 Jam>", "~noise~"])
def test_an_unread_card_is_asked_for_and_later_ones_wait_behind_it(pit, reading, line):
    console = reading()
    console.type("1=10\n")
    assert "by hand" in console.shoe("TS", line, "6S")
    console.type("9")
    assert words(pit) == "1=10 TS 9 6S"
    cards = [event["stored"] for event in pit("log")["events"] if event["type"] == "CardDealt"]
    assert [card.get("read", False) for card in cards] == [True, False, True]


def test_an_alarm_that_was_no_card_is_dropped_and_burns_go_to_nobody(pit, reading):
    console = reading()
    console.shoe("[Manual Burn Cards]<Card:4S>", "5S", "[Game]<Alarm:E5 Jam>", "TS")
    console.type("b")
    console.press("delete")
    console.type("1=10\n")
    assert words(pit) == "burn=4S burn=5S 1=10 TS"


def test_undo_puts_a_read_card_back_for_the_hand_that_it_really_went_to(pit, reading):
    console = reading()
    console.type("1=10 2=10\n")
    console.shoe("TS", "TH", "9S", "7S", "2S", "3D")
    assert "Paused" in console.type("hu")
    console.type("ush")
    assert words(pit) == "1=10 2=10 TS TH 9S 7S 2S stand hit 3D"


def test_a_card_keyed_after_an_undo_takes_the_place_of_the_misread_one(pit, reading):
    console = reading()
    console.type("1=10\n")
    console.shoe("TS")
    console.type("u9")
    console.shoe("6S")
    assert words(pit) == "1=10 9 6S"


@pytest.mark.parametrize(
    ("hole", "keys", "rest"), [("7D", "hs", "clear hit 4C stand 7D"), ("AD", "", "AD")], ids=["clear", "blackjack"]
)
def test_a_hole_card_is_kept_out_of_sight_until_it_is_turned(pit, reading, tmp_path, hole, keys, rest):
    (tmp_path / "peek.toml").write_text('hole_card = "peek"')
    pit("dealer rotate BJ1=eve")
    pit.open("BJ2", "dan", f"--rules {tmp_path}/peek.toml")
    console = reading("BJ2")
    console.type("1=10\n")
    assert "7♦" not in console.shoe("TS", "KS", "6S", hole, "4C")
    console.type(keys)
    assert words(pit, "BJ2") == f"1=10 TS KS 6S {rest}"


def test_a_decision_closes_the_insurance_and_the_reader_answers_the_peek(pit, reading):
    pit("dealer rotate BJ1=eve")
    pit.open("BJ2", "dan", "--rules vegas")
    console = reading("BJ2")
    console.type("1=10\n")
    console.shoe("TS", "AS", "9S", "7D")
    console.type("i1s")
    assert words(pit, "BJ2") == "1=10 TS AS 9S 1.insure clear stand 7D"


def test_a_lost_reader_is_shown_and_cards_are_keyed_meanwhile(pit, reading):
    console = reading()
    console.app.read(Link(up=False, why="the port is not there"))
    console.sees("NO READER")
    console.type("1=10\nt")
    console.app.read(Link(up=True))
    console.sees("drawn meanwhile")
    console.shoe("9S")
    assert words(pit) == "1=10 T 9S"
