"""Who needs a look: the evidence of the tape, of results, of corrections and of the hole card."""

from random import Random

import pytest

from engine.commands.audit import Explain, SignOff
from engine.commands.corrections import Mispay, Undo
from engine.commands.dealers import RotateDealers
from engine.commands.seating import Seat
from engine.commands.shifts import CloseShift, OpenShift
from engine.commands.tape import CheckTape, SampleTape
from tests import queries as q
from tests.floor import OPENER
from tests.service.casino import TERMINAL, eur


def a_shift(pit, rounds=10, closer=OPENER):
    """dan deals so many rounds at BJ1, and then eve. Seat 1 wins 25 in the odd ones, and loses it in the even."""
    pit(Seat("BJ1", 1, brought=eur(100)))
    for dealer in ("dan", "eve"):
        if dealer == "eve":
            pit(RotateDealers((("BJ1", "eve"),)))
        ticket = pit.ticket(dealer)
        for number in range(rounds):
            pit.wait(minutes=1)
            pit.play("1=25 lose" if number % 2 else "1=25 win", ticket)
    pit.close(closer=closer, dealer="eve")
    pit(CloseShift())


def watch(pit, unlike, size=20):
    """The tape agrees, but for the rounds that it is `unlike`."""
    ada = pit.ticket("ada")
    for check in pit(SampleTape(size), ada).checks:
        seen = unlike.get(check.round, 25 if check.round % 2 else -25)
        pit(CheckTape(check.check, None if seen is None else eur(seen)), ada)


def people(pit):
    return {person.name: person for person in pit.ask(q.ReportPeople()).people}


def flagged(pit):
    return {name: person.grounds for name, person in people(pit).items() if person.flagged}


def told(pit):
    return [(each.about, each.kinds, each.amount) for each in pit.ask(q.Reconcile()).concerns]


@pytest.mark.parametrize(
    ("seen", "over", "concerns"),
    [
        (-25, 0, [("dan", ["tape-differs"], 50)]),
        (-25, 10, [("dan", ["tape-differs"], 50)]),
        (-25, 50, []),
        (75, -50, []),
        (75, 10, []),
        (None, 0, []),
    ],
)
def test_a_difference_is_a_concern_unless_it_is_like_an_honest_error(pit, seen, over, concerns):
    a_shift(pit, 4, OPENER + over)
    watch(pit, {3: seen})
    assert told(pit) == concerns


def test_a_round_that_was_keyed_into_the_next_window_is_no_concern(pit):
    a_shift(pit, 4)
    watch(pit, {2: 0, 3: 0})
    assert told(pit) == []


def test_the_sign_off_waits_for_an_answer_to_the_tape(pit):
    a_shift(pit, 2)
    watch(pit, {1: -25})
    assert pit.refused(SignOff(), "ada") == "day-unfinished"
    pit(Explain("Reported", concern="tape-differs"), "ada")
    assert "The tape differs by 50.00 from what dan keyed, in check 1" in pit(SignOff(), "ada").concerns[0].detail


def test_one_difference_names_nobody_and_missing_tapes_are_shown(pit):
    a_shift(pit)
    watch(pit, {3: -25, 4: None, 5: None})
    assert flagged(pit) == {}
    assert "There was no tape for 2 of their 11 checks." in people(pit)["dan"].evidence


def test_several_name_the_keyer_alone_though_they_come_after_the_sign_off(pit):
    a_shift(pit)
    pit(SignOff(), "ada")
    assert pit.service.query(q.ReportPeople(), TERMINAL).tone == "warn"
    watch(pit, dict.fromkeys((11, 13, 15, 17), -25))
    assert flagged(pit) == {"eve": ["keying"]}
    assert "10 tape checks found 4 differences that the tray does not show, with 200.00" in people(pit)["eve"].evidence
    assert "second person" in people(pit)["eve"].settles


def test_a_tape_that_is_misread_for_everyone_names_nobody(pit):
    a_shift(pit, 20)
    watch(pit, {3: 0, 5: 50, 7: 0, 9: 50, 23: 0, 25: 50, 27: 0, 29: 50}, 40)
    assert flagged(pit) == {}


def test_a_keyer_with_a_failed_check_is_drawn_more_and_the_bound_allows_for_it(pit):
    a_shift(pit, 4)
    watch(pit, {5: 25, 7: -25})
    pit.wait(days=1)
    pit(OpenShift("day"))
    pit.open("BJ1", "dan")
    a_shift(pit, 100)
    pit.service._luck = Random(1)
    checks = pit(SampleTape(30), "ada").checks
    # At eight to one, about 26 of 30 are hers. At evens, 22 or more would come less than one time in 100.
    assert sum(check.round > 108 for check in checks) >= 22
    for check in checks:
        pit(CheckTape(check.check, eur(25 if check.round % 2 else -25)), "ada")
    # 30 checks give 9.5%, and dan's rounds were sampled (1 + 8) / 2 times as thinly.
    assert float(pit.ask(q.ReportDay()).tape.bound_percent) == pytest.approx(9.5 * 4.5, rel=0.03)


def test_unlikely_results_name_whoever_keyed_them(pit):
    for _ in range(20):
        pit.play("7=495 double-win", "bea")
    assert flagged(pit) == {"bea": ["keying"]}
    assert "Players won 19,800.00 in the 20 rounds that they keyed." in people(pit)["bea"].evidence


def test_corrections_add_up_against_whoever_keyed_them(pit):
    for number in range(1, 6):
        pit.play("1=5 push", "dan")
        pit(Mispay("BJ1", number, 1, eur(999), "Overpaid"), "mia", "dan")
    assert flagged(pit)["mia"] == ["corrections"]


WEAK, STRONG = "6 T", "T"
"""The rest of the dealer's hand, after an up card of 9. Against the first, 16 should stand, and otherwise hit."""


def hand(move, dealer):
    return f"1=10 T 9 6 stand {dealer}" if move == "stand" else f"1=10 T 9 6 hit 4 stand {dealer}"


@pytest.fixture
def hole_card(pit):
    pit.close()
    pit.open("BJ2", "eve", "house-hole-card")
    pit(Seat("BJ2", 1, "P1", eur(1000)))
    eve = pit.ticket("eve")
    return lambda *hands: [pit.play(hand(*each), eve, table="BJ2") for each in hands]


def test_a_player_whose_every_decision_suits_the_hole_card_is_named(pit, hole_card):
    hole_card(*[("stand", WEAK), ("hit", STRONG)] * 8)
    pit(Undo("BJ2", "Keyed twice"), "bob", "eve")
    hole_card(("hit", STRONG))
    (concern,) = pit.review().concerns
    assert (concern.about, concern.kind, concern.table) == ("player P1", "hole-card", "BJ2")
    assert concern.detail.startswith("Of 16 decisions by P1 that depended on the hole card, 16 suited it")
    assert flagged(pit) == {"P1": ["hole-card"]}


def test_one_who_always_stands_is_not(pit, hole_card):
    hole_card(*[("stand", WEAK), ("stand", STRONG)] * 8)
    assert (pit.review().concerns, flagged(pit)) == ([], {})
