"""Days on a floor, in random order. PITBOOK_TEST_WALKS=20 takes more of the long walks."""

import os
import secrets
from contextlib import suppress
from random import Random

import pytest

from tests.floor import PIN
from tests.model import checks, play, players, riders, slips, tables
from tests.model.walk import Skip, Walk

WALKS = int(os.environ.get("PITBOOK_TEST_WALKS", "4"))
SEEDS = [0, *(pytest.param(seed, marks=pytest.mark.long) for seed in range(1, WALKS))]
MOST_STEPS = 3000
WEIGHTS = {
    tables.open_shift: 2, tables.close_shift: 3, tables.open_table: 9, tables.close_table: 4, tables.roll: 4,
    tables.spot_count: 2, tables.switch_log: 4, tables.recount_tray: 2, tables.count_box: 4, tables.recount_box: 1,
    tables.steal: 1, tables.rotate: 2, tables.change_limits: 1, tables.explain: 3,
    players.seat: 4, players.identify: 2, players.move: 4, players.leave: 5, players.buy_in: 12, players.toke: 2,
    players.buy_in_on_paper: 2, players.key_a_paper: 6, players.reverse: 5, players.exclude: 2,
    players.issue_marker: 4, players.repay_marker: 4, players.transfer_marker: 1, players.settle_marker: 4,
    play.play: 45, play.round_on_paper: 2, play.undo: 9, play.amend: 5, play.void: 4, play.mispay: 5,
    play.put_right: 2, play.correct_too_late: 1, play.typo: 4, play.mend_a_stake: 4,
    riders.round_with_riders: 6, players.pay: 7, players.buy_in_with_no_seat: 5,
    slips.raise_slip: 5, slips.sign_slip: 6, slips.void_slip: 2,
}  # fmt: skip
MUST_HAPPEN = (
    "shift open", "shift close", "table open --shoe live", "table open --shoe virtual", "table open --log none",
    "reopen within a shift", "table roll", "table close", "table count", "log off", "log on", "table recount",
    "drop count", "drop recount", "theft", "dealer rotate", "table limits", "audit explain", "audit sign-off",
    "seat", "identify a guest", "move", "move to another table", "leave", "buy-in", "late buy-in", "large-cash alert",
    "toke", "reverse", "patron exclude", "patron reinstate", "marker issue", "marker repay in chips",
    "marker repay in cash", "marker transfer", "marker settle", "whole round", "part of a round", "virtual round",
    "late round", "override", "undo", "undo a settlement", "amend", "void", "void a running round", "mispay",
    "typo", "typo after a settlement", "mend a stake",
    "table open --game roulette", "buy-in with no seat", "rulings", "goodwill", "void riders", "amend riders",
    "put right", "fill", "credit", "slip sign", "short delivery", "void a fill", "void a credit",
    "refused: patron-excluded", "refused: signature-needed", "refused: mid-round", "refused: too-late",
    "refused: outside-time", "refused: over-credit-limit", "refused: not-reversible", "refused: virtual-shoe",
    "barred bet", "refused: over-the-tray", "refused: ambiguous-box",
)  # fmt: skip
AT_THE_END = ("audit sign-off",)


def step(walk):
    walk.floor.wait(minutes=walk.pick((2, 2, 2, 20)))
    if walk.chance(0.1):
        walk.floor.session.close()  # the next command starts from the database, as a new process would
    while True:
        with suppress(Skip):
            return walk.rng.choices(list(WEIGHTS), WEIGHTS.values())[0](walk)


def go_home(walk):
    world = walk.world
    for slip in world.slips:
        while slip.waits:
            with suppress(Skip):
                walk.pick((slips.sign_slip, slips.void_slip))(walk, slip)
    for opening in world.open_tables:
        if opening.running:
            play.void(walk, opening)
        tables.close_table(walk, opening)
    for action in (tables.close_shift, tables.count_box):
        with suppress(Skip):
            while True:
                action(walk)
    for shift in world.shifts:
        while world.unexplained(shift):
            tables.explain(walk, shift)
    for day in world.days:
        walk.do("audit sign-off", f"audit sign-off {day} --as ada")
    walk.refused("too-late", f"table recount {world.openings[-1].name} --chips 5x1 --reason Late --sign mia")


@pytest.mark.parametrize("seed", SEEDS)
def test_every_report_agrees_with_where_the_money_is(seed, request, monkeypatch):
    monkeypatch.setattr(secrets, "randbelow", Random(seed).randrange)  # before the virtual shoe takes hold of it
    monkeypatch.setenv("PITBOOK_PIN_GUS", PIN)
    walk = Walk(request.getfixturevalue("casino"), seed)
    walk.floor("settings set --controls usual --as mia")
    steps, check_every = (1000, 50) if seed else (600, 100)
    for number in range(1, MOST_STEPS + 1):
        if number > steps and all(walk.done[kind] for kind in MUST_HAPPEN if kind not in AT_THE_END):
            break
        step(walk)
        if number % 4 == 0:
            checks.positions(walk.floor, walk.world)
        if number % check_every == 0:
            checks.recent(walk.floor, walk.world)
        if seed and number == steps // 2:
            checks.everything(walk.floor, walk.world)
    go_home(walk)
    checks.everything(walk.floor, walk.world)
    checks.books_at_the_end(walk.floor, walk.world)
    assert [kind for kind in MUST_HAPPEN if not walk.done[kind]] == []
