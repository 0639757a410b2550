"""The wrong terms at an opening, the wrong table closed, and a rotation at the wrong time."""

import pytest
from msgspec.structs import replace

from engine.blackjack.rules import PRESETS
from engine.commands.corrections import Mispay, Undo, Void
from engine.commands.dealers import RotateDealers, StoreRotation
from engine.commands.mended_openings import MendTerms, UndoClose
from engine.commands.mended_rotations import MendRotation
from engine.commands.ratings import Rate
from engine.commands.reversals import Reverse
from engine.commands.seating import BuyIn, Leave, Seat
from engine.commands.shifts import CloseShift
from engine.commands.slips import RaiseSlip
from engine.commands.staff import ChangeRole
from engine.commands.tables import CloseTable, ReopenTable
from engine.streams.casino import Stop
from tests import queries as q
from tests.floor import OPENER
from tests.service.casino import chips, count_box, eur, kinds, stack

WIN, LOSE, NATURAL = "1=10 T 9 T stand 9", "1=20 T 9 7 stand T", "1=10 A 9 K"
HOUSE = "house", PRESETS["house"]
SIX_TO_FIVE = "short", replace(PRESETS["house"], blackjack_pays="6:5")


def exceptions(pit):
    return pit.ask(q.ReportExceptions()).exceptions


def seen(pit, monkeypatch, look):
    """What no report shows."""
    monkeypatch.setattr(q.ListTables, "answer", lambda query, snapshot: look(snapshot))
    return pit.service.query(q.ListTables(), "podium-1")


# The terms


@pytest.fixture
def short(pit):
    """BJ2 was opened at 6:5, and has dealt a win of 10 and a natural on 10."""
    pit.open("BJ2", "eve", rules_name="short")
    pit(MendTerms("BJ2", "Wrong", rules=SIX_TO_FIVE), "bob", "eve")
    pit(Seat("BJ2", 1, "P1"))
    pit.play(WIN, table="BJ2")
    assert pit.play(NATURAL, table="BJ2").net == {"1": 12}
    return pit


def test_nobody_guesses_by_which_rules_the_dealer_paid(short):
    refusal = short.refusal(MendTerms("BJ2", "Wrong", rules=HOUSE), "mia", "eve")
    assert (refusal.facts.remedy, "round 2 otherwise: +3.00" in refusal.message) == ("say-what-was-paid", True)


def test_rounds_that_were_paid_by_the_right_rules_are_settled_again_with_a_manager(short):
    mend = MendTerms("BJ2", "Wrong", rules=HOUSE, paid="right")
    assert short.refusal(mend, "bob", "eve").facts.roles == ("manager",)
    short(mend, "mia", "eve")
    assert short.play(NATURAL, table="BJ2").net == {"1": 15}
    assert short.close("BJ2", OPENER - 10 - 15 - 15, dealer="eve").tray_variance == 0
    assert {"terms-mended", "amend"} <= set(kinds(exceptions(short)))
    short(ReopenTable("BJ2", "eve", chips(OPENER - 40)), "bob", "eve")
    assert short.table("BJ2").rules == "house"


def test_a_patron_who_has_left_is_credited_with_every_round_that_is_settled_again(short, monkeypatch):
    short.play(NATURAL, table="BJ2")
    short(Leave("BJ2", 1))
    short(MendTerms("BJ2", "Wrong", rules=HOUSE, paid="right"), "mia", "eve")
    (sitting,) = seen(short, monkeypatch, lambda pit: pit.patron("P1").sittings)
    assert sitting.won == eur(10 + 15 + 15)


def test_rounds_that_were_paid_as_keyed_stand_under_their_own_rules(short):
    short(MendTerms("BJ2", "Wrong", rules=HOUSE, paid="keyed"), "bob", "eve")
    assert [short.ask(q.ReplayRound("BJ2", number)).rules for number in (1, 2)] == ["house", "short"]
    assert short.close("BJ2", OPENER - 10 - 12, dealer="eve").tray_variance == 0


@pytest.mark.parametrize("rules", ["european", "single-deck", "vegas-h17"])
def test_rounds_that_other_rules_could_not_have_dealt_are_still_reported(pit, rules):
    for words in ("1=10 T 6 T stand A", "1=10 2=10 8 5 6 8 6 split 3 hit 9 stand T stand double 4 T 9", "1=10 win"):
        pit.play(words)
    won = pit.table().win_logged
    pit(MendTerms("BJ1", "Wrong", rules=(rules, PRESETS[rules]), paid="keyed"), "bob", "dan")
    assert [pit.ask(q.ReplayRound("BJ1", number)).status for number in (1, 2, 3)] == ["settled"] * 3
    assert pit.close(closer=OPENER + won).tray_variance == 0


def test_a_tray_stops_being_checked_only_with_a_manager_and_with_no_round_standing(pit):
    roulette = MendTerms("BJ1", "Wrong", game="Roulette")
    pit.play(WIN)
    assert pit.refused(roulette, "mia", "dan") == "too-late"
    pit(Void("BJ1", 1, "Another table's"), "bob", "dan")
    assert pit.refusal(roulette, "bob", "dan").facts.roles == ("manager",)
    pit(roulette, "mia", "dan")
    sheet = pit.close(closer=OPENER - 300, box=500)
    assert (sheet.game, sheet.win_counted, sheet.tray_variance) == ("roulette", 200, None)


def test_a_table_that_was_opened_as_roulette_logs_hands_from_its_opener(pit):
    pit.open("BJ2", "eve", game="roulette")
    pit(BuyIn("BJ2", 1, eur(100)))
    pit(MendTerms("BJ2", "Wrong", game="blackjack"), "bob", "eve")
    pit.play(LOSE, table="BJ2")
    assert pit.close("BJ2", OPENER - 100 + 20 - 5, box=100, dealer="eve").tray_variance == -5


def test_keyed_rounds_never_become_a_virtual_shoes(pit):
    pit.play("1=10")
    assert pit.refused(MendTerms("BJ1", "Wrong", shoe="continuous"), "mia", "dan") == "mid-round"
    pit.play("A 9 K")
    assert pit.refused(MendTerms("BJ1", "Wrong", shoe="virtual"), "mia", "dan") == "virtual-shoe"
    assert pit.refused(MendTerms("BJ1", "Wrong"), "mia", "dan") == "no-change"


# The close

RESUME = UndoClose("BJ1", "Meant BJ2")


def test_a_table_that_was_closed_by_mistake_goes_on_as_it_was(pit):
    pit(Seat("BJ1", 1, "P1"))
    pit(BuyIn("BJ1", 1, eur(200)))
    pit(Rate("BJ1", 1, eur(25)))
    pit.play(WIN)
    before, books = pit.table(), pit.balances()
    pit(CloseTable("BJ1", chips(30_000)), "bob", "dan")
    assert pit.refusal(RESUME, "bob", "dan").facts.roles == ("manager",)
    assert pit.refusal(RESUME, "mia").facts.name == "dan"
    pit(RESUME, "mia", "dan")
    assert replace(pit.table(), position=0) == replace(before, position=0)
    assert pit.balances() == books
    assert pit.refused(count_box(200), "cora", "cole") == "no-box"
    assert pit.play("same T 9 T stand 9").round == 2
    sheet = pit.close(closer=OPENER - 220, box=200)
    assert (sheet.tray_variance, sheet.box_variance, sheet.win_counted) == (0, 0, -20)
    (line,) = (each for each in exceptions(pit) if each.kind == "close-undone")
    assert "1,790.00" in line.detail
    pit(CloseShift())
    pit.reconcile(reconciled=True)


def test_a_shortage_that_the_close_showed_cannot_be_corrected_away_without_a_manager(pit):
    bought = pit(BuyIn("BJ1", 1, eur(100))).position
    pit.play(LOSE)
    pit(CloseTable("BJ1", chips(OPENER - 100)), "bob", "dan")
    pit(RESUME, "mia", "dan")
    assert pit.refused(Undo("BJ1", "Oops"), "bob", "dan") == "nothing-to-undo"
    for cover in (Void("BJ1", 1, "Misdeal"), Reverse(bought, "Oops")):
        assert pit.refusal(cover, "bob", "dan").facts.roles == ("manager",)


@pytest.mark.parametrize(
    "since",
    [
        (count_box(0), "cora", "cole"),
        (CloseShift(),),
        (RaiseSlip("fill", "BJ1", stack(100, 1), closed=True), "bob", "cara", "rick", "dan"),
    ],
)
def test_a_close_stands_once_its_money_has_moved_on(pit, since):
    pit(CloseTable("BJ1", chips(OPENER)), "bob", "dan")
    pit(*since)
    assert pit.refused(RESUME, "mia", "dan") == "too-late"


def test_a_table_whose_dealer_has_gone_elsewhere_goes_on_with_another(pit):
    pit(CloseTable("BJ1", chips(OPENER)), "bob", "dan")
    pit.open("BJ2", "dan")
    assert pit.refusal(RESUME, "mia", "dan").facts.remedy == "name-dealer"
    pit(replace(RESUME, dealer="eve"), "mia", "eve")
    assert pit.play(WIN).dealer.name == "eve"


# The rotation

TO_EVE = RotateDealers((("BJ1", "eve"),))


def dealers(pit, table="BJ1"):
    return [line.dealer for line in pit.ask(q.FindRounds(table=table)).rounds]


def bets(crew):
    return crew.rounds, {name: (hands.rounds, hands.net, hands.bets) for name, hands in crew.players.items()}


def test_a_boss_alone_takes_back_a_whole_rotation_at_once(pit):
    pit.open("BJ2", "eve")
    pit(StoreRotation((Stop("BJ1"), Stop("BJ2"), Stop(resting="fay"))))
    pit.wait(minutes=30)
    pit(RotateDealers(()))
    pit.wait(minutes=20)
    before = pit.ask(q.ShowRotations())
    pit(RotateDealers(()))
    pit(MendRotation("BJ2", "Too soon"))
    assert pit.ask(q.ShowRotations()) == before


def test_rounds_go_back_to_the_dealer_who_never_left_with_their_signature(pit):
    pit.play(WIN)
    pit(TO_EVE)
    pit.play(LOSE)
    pit.play("1=10 T 9 T")
    mend = MendRotation("BJ1", "Too soon")
    assert pit.refusal(mend, "bob", "eve").facts.name == "dan"
    pit(mend, "bob", "dan")
    pit.play("stand 9")
    assert (dealers(pit), pit.ask(q.ReplayRound("BJ1", 2)).dealer) == (["dan"] * 3, "dan")
    assert pit.refused(mend, "bob", "dan") == "no-change"
    pit.close()
    assert [line.dealer for line in pit.review().luck_by_dealer] == ["dan"]
    assert "rotation-mended" in kinds(exceptions(pit))


@pytest.mark.parametrize("keyed_before", [1, 2, 4, 5])
def test_a_mended_rotation_tallies_as_if_it_had_been_keyed_in_time(pit, monkeypatch, keyed_before):
    """BJ2 is keyed rightly: its second dealer came before round 3. Each has a mispay and a void."""
    pit.open("BJ2", "fay")
    pit(ChangeRole("rick", "dealer"), "mia")
    for table, first, second, at in (("BJ2", "fay", "rick", 3), ("BJ1", "dan", "eve", keyed_before)):
        pit(Seat(table, 1, "P1"))
        for number, words in enumerate((WIN, LOSE, LOSE, NATURAL), 1):
            if number == at:
                pit(RotateDealers(((table, second),)))
            pit.play(words, table=table)
        if at == 5:
            pit(RotateDealers(((table, second),)))
        pit(Mispay(table, 2, 1, eur(20), "Paid a loser"), "bob", first)
        pit(Void(table, 3, "Misdeal"), "bob", first)
    pit(MendRotation("BJ1", "Wrong time", 3), "bob", "dan", "eve")
    assert dealers(pit) == ["dan", "dan", "eve", "eve"]
    mended, right = seen(pit, monkeypatch, lambda pit: [pit.table(name).tallies for name in ("BJ1", "BJ2")])
    assert [(each.dealer, each.rounds, each.won) for each in mended.stints] == [("dan", 2, -3000), ("eve", 1, -1500)]
    names = {"fay": "dan", "rick": "eve"}
    assert {crew.dealer: bets(crew) for crew in mended.crews} == {
        names[crew.dealer]: bets(crew) for crew in right.crews
    }


def test_a_rotation_is_mended_only_within_the_two_turns_beside_it(pit):
    pit.play(WIN)
    pit(TO_EVE)
    pit.play(WIN)
    pit(RotateDealers((("BJ1", "fay"),)))
    assert [pit.refused(MendRotation("BJ1", "Late", number), "mia", "fay") for number in (1, 3, 4)] == [
        "unknown-round",
        "no-change",
        "unknown-round",
    ]
    pit.open("BJ2", "eve")
    assert pit.refused(MendRotation("BJ1", "Too soon")) == "dealer-busy"
