"""A player and an amount may be typed bare or by option, and mean the same."""

import shlex

import pytest

from cli.app import natural
from cli.app.registry import verb
from cli.console.grammar import command_line
from engine.refusal import Refusal


def parsed(path, rest):
    call = verb(path).command(path, None).main(shlex.split(rest), path, standalone_mode=False)
    return {name: value for name, value in call.own.items() if value not in (None, False, [], ())}


@pytest.mark.parametrize(
    ("path", "rest", "meant"),
    [
        ("buy-in", "BJ1 3 500", {"seat": 3, "cash": "500"}),
        ("buy-in", "BJ1 P1 500", {"patron": "P1", "cash": "500"}),
        ("buy-in", "BJ1 4217 --cash=500", {"patron": "4217", "cash": "500"}),
        ("buy-in", "--as dan --seat 3 --table BJ1 5", {"seat": 3, "cash": "5"}),
        ("buy-in", "BJ1 200", {"cash": "200"}),
        ("toke", "BJ1 3.behind 5", {"seat": 103, "amount": "5"}),
        ("marker issue", "BJ1 P1 500", {"patron": "P1", "amount": "500"}),
        ("marker repay", "BJ1 3 500 --in cash", {"seat": 3, "amount": "500", "paid_in": "cash"}),
        ("leave", "BJ1 --seat 3", {"seat": 3}),
        ("leave", "BJ1 P1 --with 5", {"patron": "P1", "seen": "5"}),
        ("move", "BJ1 --patron 3 5", {"patron": "3", "to_seat": 5}),
        ("rate", "BJ1 --seat 3 50", {"seat": 3, "average": "50"}),
        ("rate", "BJ1 P1 50", {"patron": "P1", "average": "50"}),
        ("seat", "BJ1 --seat 3 example patron", {"seat": 3, "name": ["example", "patron"], "brought": "0"}),
        ("seat", "BJ1 3 --patron P1", {"seat": 3, "patron": "P1", "brought": "0"}),
    ],
)
def test_each_word_reaches_its_parameter(path, rest, meant):
    assert parsed(path, rest) == {"table": "BJ1", **meant}


def test_a_patron_is_named_either_way():
    assert parsed("marker settle", "P1 2000") == {"patron": "P1", "amount": "2000"}
    assert parsed("marker settle", "P1") == {"patron": "P1"}
    assert parsed("patron show", "--patron P1") == {"patron": "P1", "days": 31}


@pytest.mark.parametrize("rest", ["AR1 --cash 12 50", "BJ1 3 1 500", "BJ1 --seat 3 --cash 500 P1"])
def test_a_word_too_many_is_never_given_a_meaning(rest):
    parameters = verb("buy-in").command("buy-in", None).params
    assert natural.read(parameters, rest.split(), records=True) == natural.Reading(rest.split())


@pytest.mark.parametrize(
    ("typed", "line"),
    [
        ("buy-in 4 500", "buy-in BJ1 4 500"),
        ("buy-in BJ2 500", "buy-in BJ2 500"),
        ("buy-in 3 4 500", "buy-in 3 4 500"),
        ("leave 3", "leave BJ1 3"),
        ("leave BJ2 --seat 3", "leave BJ2 --seat 3"),
        ("marker issue P1 500", "marker issue BJ1 P1 500"),
        ("marker settle P1", "marker settle P1"),
        ("table open BJ9", "table open BJ9"),
        ("players", "players"),
    ],
)
def test_the_console_adds_its_table_only_where_none_is_named(typed, line):
    assert command_line(typed.split(), "BJ1", ["BJ1", "BJ2", "3"]) == line.split()


def test_the_console_does_not_choose_between_a_table_and_a_seat():
    with pytest.raises(Refusal, match="3 could be a table or a seat"):
        command_line(["buy-in", "3", "500"], "BJ1", ["BJ1", "3"])


def test_the_forms_record_the_same_and_a_line_with_two_readings_records_nothing(pit):
    pit("seat BJ1 2 P1 --as dan")
    assert pit("buy-in BJ1 2 500 --as dan")["player"] == "P1"
    assert pit("marker issue BJ1 2 300 --sign dan --as bob")["patron"] == "P1"
    pit("move BJ1 P1 4 --as dan")
    pit("patron add 4 --name Fourth --as bob")
    head = pit.head
    for line in ("buy-in BJ1 4 500", "marker issue BJ1 4 500 --sign bob", "toke BJ1 5"):
        assert pit.refused(f"{line} --as dan", 2) == "ambiguous-line"
    assert (pit.refused("leave BJ1 --patron 4 --as dan"), pit.head) == ("seat-empty", head)
    assert [(each["seats"], each["bought"], each["owes"]) for each in pit("players")["players"]] == [
        (["BJ1 4"], "800.00", "300.00")
    ]
    left = pit("leave BJ1 P1 --id once --as dan")["position"]
    assert pit("leave BJ1 P1 --id once --as dan")["position"] == left
