from datetime import timedelta

import pytest

from engine.commands.dealers import EndRotation, RotateDealers, StoreRotation
from engine.commands.shifts import OpenShift
from engine.commands.staff import Hire
from engine.commands.tables import CloseTable, RollTable
from engine.streams.casino import Stop
from ledger.api.requests import Private
from tests import queries as q
from tests.floor import OPENER
from tests.service.casino import chips, pin


def store(*stops):
    return StoreRotation(tuple(Stop(each) if each.isupper() else Stop(resting=each) for each in stops))


def board(pit):
    rotations = pit.ask(q.ShowRotations()).rotations
    return [[(stop.table, stop.dealer, stop.next) for stop in each.stops] for each in rotations]


def minutes(pit):
    found = pit.ask(q.ShowRotations())
    lines = [*(stop for each in found.rotations for stop in each.stops), *found.others]
    return {line.dealer: (line.table, line.minutes) for line in lines}


@pytest.fixture
def two(pit):
    """dan, eve and fay go round BJ1 and BJ2. gus and hal share BJ3."""
    for name in ("gus", "hal"):
        pit(Hire(name, "dealer"), "mia", private=Private(new_pin=pin(name).pin))
    pit.open("BJ2", "eve")
    pit.open("BJ3", "gus")
    pit(store("BJ1", "BJ2", "fay"))
    pit(store("BJ3", "hal"))
    return pit


def test_rotations_run_side_by_side_and_each_moves_on_by_itself(two):
    assert two.refusal(RotateDealers(())).facts.remedy == "name-rotation"
    two(RotateDealers((), ("bj2",)))
    assert board(two) == [
        [("BJ1", "fay", "eve"), ("BJ2", "dan", "fay"), (None, "eve", "dan")],
        [("BJ3", "gus", "hal"), (None, "hal", "gus")],
    ]
    two(RotateDealers((), ("BJ1", "BJ2", "BJ3")))
    assert [[dealer for _, dealer, _ in each] for each in board(two)] == [["eve", "fay", "dan"], ["hal", "gus"]]


def test_a_rotation_replaces_only_the_one_that_it_shares_a_table_with_and_says_so(two):
    assert "It replaces BJ1, then BJ2, then a break (fay)." in two(store("BJ2", "fay")).message
    assert [each[0][0] for each in board(two)] == ["BJ2", "BJ3"]
    assert two.refusal(store("BJ2", "BJ3")).facts.remedy == "end-rotation"
    two(EndRotation(("BJ3",)))
    two(store("BJ2", "BJ3"))
    assert board(two) == [[("BJ2", "eve", "gus"), ("BJ3", "gus", "eve")]]
    assert two.refusal(RotateDealers((), ("BJ1",))).facts.remedy == "rotate-or-store"


def test_nobody_rests_in_two_rotations(two):
    two(store("BJ3", "fay"))
    assert [[dealer for _, dealer, _ in each] for each in board(two)] == [["dan", "eve"], ["gus", "fay"]]


def test_whoever_is_relieved_takes_the_break_of_their_own_relief(two):
    two(RotateDealers((("BJ1", "hal"), ("BJ3", "fay"))))
    assert [each[-1][1] for each in board(two)] == ["gus", "dan"]


def test_minutes_run_on_across_tables_and_a_roll_until_a_real_break(two):
    two.wait(minutes=40)
    assert minutes(two)["hal"] == (None, 40)
    two(RotateDealers((), ("BJ1",)))
    two(OpenShift("swing"))
    two(RollTable("BJ2", chips(OPENER)), "bob", "dan")
    two(CloseTable("BJ3", chips(OPENER)), "bob", "gus")
    two.wait(minutes=2)
    two(RotateDealers((("BJ1", "gus"),)))
    two.wait(minutes=10)
    now = minutes(two)
    assert (now["dan"], now["gus"], now["eve"], now["fay"]) == (("BJ2", 52), ("BJ1", 52), (None, 12), (None, 10))
    two(RotateDealers((("BJ2", "eve"),)))
    assert minutes(two)["eve"] == ("BJ2", 0)
    two.now += timedelta(hours=5)
    assert "fay" not in minutes(two)
