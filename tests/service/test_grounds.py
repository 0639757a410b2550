"""Thefts that make the counts agree, and honest nights that look like them.

A large amount is 1,000, so 4,000 may go on one person's word. A shift's tray is counted at whatever the log expects.
"""

import pytest
from msgspec.structs import replace

from engine.blackjack.rules import PRESETS
from engine.commands.adjustments import Adjust
from engine.commands.audit import Confirm, Explain, ReviewGrants, SignOff
from engine.commands.casino import ChangeSettings
from engine.commands.corrections import Mispay, Undo
from engine.commands.markers import IssueMarker, SettleMarkers, TransferMarkers
from engine.commands.patrons import Register, SetCredit
from engine.commands.pit_log import Pay
from engine.commands.play import Play
from engine.commands.ratings import Rate
from engine.commands.recounts import CancelSlip, RecountTray
from engine.commands.seating import BuyIn, Leave, Seat, Toke
from engine.commands.shifts import CloseShift, OpenShift
from engine.commands.slips import RaiseSlip, VoidSlip
from engine.commands.staff import ChangeRole, Dismiss, Hire, ResetPin
from engine.commands.tables import ChangeLimits, CountTray, OpenTable
from engine.streams.casino import GameTerms
from ledger.api.requests import Private
from tests import queries as q
from tests.floor import OPENER
from tests.service.casino import chips, eur, pin

WIN, LOSE, PUSH = "T 7 K stand T", "T T 8 stand T", "T T K stand T"


def end(pit, closer=OPENER, box=0):
    pit.close(closer=closer, box=box)
    pit(CloseShift())
    return pit.ask(q.Reconcile())


def told(found):
    return [(each.about, each.kinds, each.amount) for each in found.concerns]


def next_day(pit, opener=OPENER, **terms):
    pit.wait(days=1)
    pit(OpenShift("day"))
    pit.open("BJ1", "dan", chips=chips(opener), **terms)


def sits_and_plays(pit, lines, *, gains, keyer="dan", patron=None):
    """Their chips add up."""
    pit(Seat("BJ1", 1, patron, eur(20_000)), "dan")
    for line in lines:
        pit.play(line, keyer)
    pit(Leave("BJ1", 1, eur(20_000 + gains)), "bea")


def hire(pit, name, role):
    pit(Hire(name, role), "mia", private=Private(new_pin=pin(name).pin))


def verdict(pit):
    return pit.service.query(q.Reconcile(), "podium-1")


# Results must be likely


@pytest.mark.parametrize("keyer", ["dan", "bob"])
def test_too_many_wins_name_whoever_keyed_them(pit, keyer):
    sits_and_plays(pit, [f"1=300 {WIN}"] * 12 + [f"1=500 {PUSH}"] * 20, gains=3600, keyer=keyer)
    assert told(end(pit, OPENER - 3600)) == [(keyer, ["unlikely-results"], 3600)]
    report = verdict(pit)
    assert (report.tone, f"3,600.00 in 32 rounds keyed by {keyer}" in report.verdict) == ("warn", True)


@pytest.mark.parametrize(("losses", "concerns"), [(2, [("dan", ["unlikely-results"], 5000)]), (4, []), (10, [])])
def test_the_line_for_5000_lies_between_two_deviations_and_two_point_three(pit, losses, concerns):
    # With a deviation of 1.15 bets a round, 10 bets ahead is 2.32 of them in 14 rounds, 2.05 in 18, and 1.59 in 30.
    sits_and_plays(pit, [f"1=500 {WIN}"] * (10 + losses) + [f"1=500 {LOSE}"] * losses, gains=5000)
    assert told(end(pit, OPENER - 5000)) == concerns


def test_one_side_bet_is_held_to_its_own_odds(pit):
    pit.close()
    rules = replace(PRESETS["house"], three_card_pays=(100, 40, 30, 10, 5))
    pit(OpenTable("BJ1", "three", rules, eur(5), eur(500), "dan", chips(OPENER)), "bob", "dan")
    sits_and_plays(pit, ["1=5 1.three=30 1.net=3005"], gains=3005)
    assert told(end(pit, OPENER - 3005)) == [("dan", ["unlikely-results"], 3005)]


def test_a_lean_too_slight_for_one_shift_adds_up_and_is_raised_once(pit):
    tray, nights = OPENER, []
    for _ in range(7):
        sits_and_plays(pit, [f"1=200 {WIN}"] * 5 + [f"1=200 {LOSE}"], gains=800)
        tray -= 800
        nights.append(told(end(pit, tray)))
        if nights[-1]:
            pit(Explain("The tape agrees", concern="dan"), "ada")
        pit(SignOff(), "ada")
        next_day(pit, tray)
    first = next(number for number, night in enumerate(nights) if night)
    assert (first > 0, nights[first], nights[first + 1]) == (
        True,
        [("dan", ["unlikely-results"], 800 * (first + 1))],
        [],
    )


def test_a_round_that_was_taken_back_counts_for_nothing(pit):
    pit(ChangeLimits("BJ1", maximum=eur(5000)))
    pit(Seat("BJ1", 1, brought=eur(500)), "dan")
    pit.play("1=5000 double-win", "dan")
    pit(Undo("BJ1", "Typo"), "bob", "dan", "mia")
    pit.play("1=50 double-win", "dan")
    assert [each.kind for each in end(pit, OPENER - 100).concerns] == []


def test_a_raised_limit_and_a_boss_at_the_keys_are_quiet_with_ordinary_luck(pit):
    pit(ChangeLimits("BJ1", maximum=eur(1000)))
    sits_and_plays(pit, [f"1=1000 {WIN}", f"1=1000 {LOSE}"] * 6 + [f"1=1000 {WIN}"] * 3, gains=3000, keyer="bob")
    pit(ChangeSettings({"manager_above": eur(900)}), "mia")
    assert (told(end(pit, OPENER - 3000)), verdict(pit).tone) == ([], "good")


# Chips are conserved


def test_a_guest_who_wins_and_leaves_with_nothing_is_shown(pit):
    pit(Seat("BJ1", 1, brought=eur(1000)), "dan")
    pit.play(f"1=500 {WIN}", "dan")
    pit(Leave("BJ1", 1, 0), "dan")
    assert told(end(pit, OPENER - 500)) == [("dan", ["players-chips"], 1500)]


def test_guests_who_bet_chips_that_they_never_had_are_added_up(pit):
    for seat in (1, 2, 3):
        pit.play(f"{seat}=400 {WIN}", "dan")
        pit(Leave("BJ1", seat, eur(400)), "dan")
    assert told(end(pit, OPENER - 1200)) == [("dan", ["players-chips"], 1200)]


@pytest.mark.parametrize(("sees", "concerns"), [("dan", [("dan", ["players-chips"], 5000)]), ("bob", [])])
def test_a_big_win_on_chips_that_were_only_brought_needs_a_second_person_to_see_it_go(pit, sees, concerns):
    pit(ChangeLimits("BJ1", maximum=eur(5000)))
    pit(Seat("BJ1", 1, "P1", eur(5000)), "dan")
    pit.play(f"1=5000 {WIN}", "dan")
    pit(Leave("BJ1", 1, eur(10_000)), sees)
    assert told(end(pit, OPENER - 5000)) == concerns


def test_nobody_knows_the_chips_of_a_player_who_sat_through_unlogged_play(pit):
    pit(Seat("BJ1", 1, brought=eur(3000)), "dan")
    pit(CountTray("BJ1", chips(OPENER), logged=False), "bob", "dan")
    pit(CountTray("BJ1", chips(OPENER + 2900), logged=True), "bob", "dan")
    pit(Leave("BJ1", 1, eur(100)), "dan")
    assert told(end(pit, OPENER + 2900)) == []


def test_a_marker_that_was_hardly_played_is_shown_with_the_credit_that_allowed_it(pit):
    pit(SetCredit("P1", eur(20_000)), "mia")
    pit(Seat("BJ1", 1, "P1"))
    pit(IssueMarker("BJ1", "P1", eur(20_000)), "bob", "dan")
    pit.play("1=5 push", "dan")
    assert told(end(pit, OPENER - 20_000)) == [("patron P1", ["players-chips", "grant"], 20_000)]


def test_two_concerns_about_the_same_money_are_not_added_up(pit):
    pit(SetCredit("P1", eur(20_000)), "mia")
    pit(Seat("BJ1", 1, "P1"))
    pit(IssueMarker("BJ1", "P1", eur(20_000)), "bob", "dan")
    pit(TransferMarkers(patron="P1"), "bob", "cara")
    pit(SettleMarkers(patron="P1"), "cara")
    end(pit, OPENER - 20_000)
    assert "2 concerns (up to 20,000.00 each)" in verdict(pit).verdict


# One person's word


def padded(wins):
    """Among so many other rounds, the luck is ordinary."""
    return ["1=500 win"] * wins + ["1=500 win", "1=500 lose"] * 20


def test_results_with_no_cards_add_up_across_openings_and_days(pit):
    sits_and_plays(pit, padded(3), gains=1500)
    pit.close(closer=OPENER - 1500)
    pit.open("BJ1", "dan", chips=chips(OPENER - 1500))
    sits_and_plays(pit, padded(3), gains=1500)
    assert told(end(pit, OPENER - 3000)) == []
    pit(SignOff(), "ada")
    next_day(pit, OPENER - 3000)
    sits_and_plays(pit, padded(3), gains=1500)
    assert told(end(pit, OPENER - 4500)) == [("dan", ["one-word"], 4500)]


def test_a_second_person_confirms_and_only_what_is_added_counts_again(pit):
    sits_and_plays(pit, padded(9), gains=4500)
    pit(ChangeRole("dan", "dealer", ("boss",)), "mia")
    pit(ReviewGrants(pit.head), "ada")
    assert pit.refused(Confirm("dan"), "dan") == "not-permitted"
    pit(Confirm("dan"))
    assert pit.refused(Confirm("dan")) == "no-change"
    sits_and_plays(pit, padded(1), gains=500)
    assert [(each.name, each.amount, each.due) for each in pit.ask(q.ListUnconfirmed()).people] == [("dan", 500, False)]
    assert told(end(pit, OPENER - 5000)) == []


def test_tokes_payments_and_corrections_are_on_their_keyers_word(pit):
    pit(Seat("BJ1", 1, brought=eur(9000)), "dan")
    for number in (1, 2, 3):
        pit.play(f"1=500 {PUSH}", "dan")
        pit(Mispay("BJ1", number, 1, eur(500), "Wrong"), "bob", "dan", "mia")
        pit(Pay("BJ1", eur(999), "A friend", goodwill=True), "bob", "dan", "mia")
        pit(Toke("BJ1", 1, eur(1500)), "dan")
    found = {each.about: (each.amount, each.detail) for each in end(pit, OPENER - 4497).concerns}
    assert (found["dan"][0], found["bob"][0]) == (4500, 4497)
    assert "2,997.00 in rulings and goodwill and 1,500.00 in corrections" in found["bob"][1]


def test_comps_are_on_the_word_of_the_boss_who_rated(pit):
    pit(ChangeSettings({}, GameTerms("roulette", 40, 2500)), "mia")
    pit.open("AR1", "eve", game="roulette", money_only=True, logged=False)
    pit(Seat("AR1", 1, "P1"), "eve")
    pit(Rate("AR1", 1, eur(5000)), "bea")
    pit.wait(hours=3, seconds=-2)
    pit(Leave("AR1", 1), "eve")
    pit.close("AR1", dealer="eve")
    # 5,000 a spin, 120 spins, an edge of 2.5%, and 30% of that.
    assert told(end(pit)) == [("bea", ["one-word"], 4500)]


def test_adjustments_are_on_their_keyers_word(pit):
    end(pit)
    pit(SignOff(), "ada")
    day = pit.now.date()
    next_day(pit)
    for _ in range(5):
        pit(Adjust(day, "Overcounted", "BJ1", box=-eur(999)), "mia", "ada")
    assert told(end(pit)) == [("mia", ["one-word"], 4995)]


# Balances age


def settled(pit, *people):
    pit(Seat("BJ1", 1, "P1"))
    pit(IssueMarker("BJ1", "P1", eur(500)), "bob", "dan")
    pit.play(f"1=500 {LOSE}", "dan")
    pit(Leave("BJ1", 1))
    pit(TransferMarkers("P1"), "bob", "cara")
    pit(SettleMarkers("P1"), *people)


def balances(found):
    return [(each.kind, each.amount) for each in found.in_view if each.kind != "grant"]


def test_a_marker_that_a_cashier_settled_alone_stays_in_view_until_it_is_confirmed(pit):
    settled(pit, "cara")
    settled(pit, "cara", "bob")
    assert balances(end(pit)) == [("settlement", 500)]
    pit(SignOff(), "ada")
    next_day(pit)
    assert balances(end(pit)) == [("settlement", 500)]
    pit(Confirm("cara"), "ada")
    assert (balances(pit.ask(q.Reconcile())), balances(pit.ask(q.Reconcile("2026-06-12")))) == (
        [],
        [("settlement", 500)],
    )


def test_chips_sent_to_a_closed_table_stay_in_view_until_it_is_counted(pit):
    pit.open("BJ2", "eve")
    pit.close("BJ2", dealer="eve")
    pit(RaiseSlip("fill", "BJ2", chips(2000), closed=True), "bob", "cara", "rick", "eve")
    found = end(pit)
    assert (told(found), balances(found)) == ([], [("uncounted-float", OPENER + 2000)])
    pit(SignOff(), "ada")
    pit.wait(days=6)
    next_day(pit)
    assert [(each.kind, each.table) for each in end(pit).concerns] == [("uncounted-float", "BJ2")]
    next_day(pit)
    pit.open("BJ2", "eve", chips=chips(OPENER + 2000))
    assert balances(pit.review()) == []


def test_a_drop_far_below_the_tables_own_history_is_shown(casino):
    nights = []
    for drop in (9000, 11_000, 10_000, 12_000, 8000) * 2 + (7500, 2000):
        casino(OpenShift("day"))
        casino.open("BJ1", "dan", game="roulette", money_only=True, logged=False)
        nights.append(told(end(casino, box=drop)))
        casino.wait(days=1)
    assert nights == [[]] * 11 + [[("table/BJ1/2026-06-23/day/1", ["far-from-usual"], 8000)]]


def test_invented_pushes_do_not_make_a_shortage_ordinary(pit):
    sits_and_plays(pit, ["1=5 win", "1=5 lose"] * 10 + ["1=500 push"] * 200, gains=0)
    assert pit.close(closer=OPENER - 500).assessment == "investigate"


# Counts


@pytest.mark.parametrize(("off", "kinds"), [(100, []), (1000, []), (200, ["counts-cancel"])])
def test_counts_that_cancel_are_a_concern_unless_one_chip_was_missed(pit, off, kinds):
    pit.count(OPENER - off)
    assert [each.kind for each in end(pit).concerns] == kinds


@pytest.mark.parametrize(("more", "kinds"), [(50, []), (600, ["shortage-vanished"])])
def test_a_recount_is_a_concern_only_if_it_makes_much_vanish(pit, more, kinds):
    end(pit, OPENER - more)
    pit(RecountTray("BJ1", chips(OPENER), "Again"), "bob", "dan")
    assert [each.kind for each in pit.ask(q.Reconcile()).concerns] == kinds


def test_a_loss_with_the_log_off_adds_up_over_a_tables_openings(pit):
    for closer in (OPENER - 600, OPENER - 1200):
        pit(CountTray("BJ1", chips(closer + 600), logged=False), "bob", "dan")
        pit.close(closer=closer)
        pit.open("BJ1", "dan", chips=chips(closer))
    assert [(each.kind, each.amount) for each in end(pit, OPENER - 1200).concerns] == [("unlogged-loss", 1200)]


# Grants


def grants(found):
    return [each.detail for each in found.in_view if each.kind == "grant"]


def test_the_sign_off_reviews_its_own_days_grants_and_no_later_ones(pit):
    assert "mia raised the credit of P1 (5,000.00)." in grants(end(pit))
    next_day(pit)
    hire(pit, "abe", "auditor")
    pit(SignOff(), "ada")
    assert grants(end(pit)) == ["mia hired abe (auditor)."]
    assert pit.refused(SignOff(), "abe") == pit.refused(ReviewGrants(pit.head), "abe") == "not-permitted"
    pit(ReviewGrants(pit.head), "ada")
    pit(SignOff(), "abe")


def test_a_manager_cannot_take_the_auditors_place(pit):
    end(pit)
    pit(ResetPin("ada"), "mia", "bob", private=Private(new_pin=pin("ada").pin))
    assert "must wait 7 more days" in pit.refusal(SignOff(), "ada").message
    pit(Dismiss("ada", "Gone"), "mia")
    hire(pit, "abe", "auditor")
    assert pit.refused(SignOff(), "abe") == "not-permitted"
    pit.wait(days=7)
    pit(SignOff(), "abe")


def test_one_new_face_is_quiet_and_two_who_sign_for_each_other_are_not(pit):
    hire(pit, "gus", "dealer")
    hire(pit, "gil", "boss")
    pit.open("BJ2", "gus")
    assert pit.review().concerns == []
    pit(CountTray("BJ2", chips(OPENER)), "gil", "gus")
    assert [each.detail for each in pit.review().concerns] == ["mia hired gus (dealer), gil (boss)."]


def test_a_raised_threshold_hides_nothing_until_it_is_reviewed(pit):
    pit(ChangeSettings({"manager_above": eur(90_000)}), "mia")
    sits_and_plays(pit, padded(9), gains=4500)
    assert told(end(pit, OPENER - 4500)) == [("dan", ["one-word"], 4500), ("mia", ["grant"], 0)]


# The same theft in smaller pieces, or behind a boss's override


@pytest.mark.parametrize(("people", "concerns"), [(["bob"], [("bob", ["one-word"], 4500)]), (["dan", "bob"], [])])
@pytest.mark.parametrize(("words", "times", "gains"), [(f"1=4500 {WIN}", 1, 4500), ("1=500 T T 6 1.dead", 9, 0)])
def test_what_a_boss_lets_stand_alone_is_on_their_word(pit, words, times, gains, people, concerns):
    pit(BuyIn("BJ1", 1, eur(5000)))
    for _ in range(times):
        pit(Play("BJ1", words, override=True, reason="Allowed"), *people)
    pit(Leave("BJ1", 1, eur(5000 + gains)), "bea")
    assert told(end(pit, OPENER - 5000 - gains, 5000)) == concerns


@pytest.mark.parametrize(("losers", "kinds"), [(0, ["players-chips"]), (2, [])])
def test_guests_who_brought_their_chips_add_up_net(pit, losers, kinds):
    """Nine win 500 each. The regular, who bought in, makes the luck ordinary."""
    pit(BuyIn("BJ1", 2, eur(500)))
    for words in [WIN, LOSE] * 30:
        pit.play(f"2=500 {words}", "dan")
    for words, left in [(WIN, 1000)] * 9 + [(LOSE, 0)] * losers:
        pit(Seat("BJ1", 1, None, eur(500)), "dan")
        pit.play(f"1=500 {words}", "dan")
        pit(Leave("BJ1", 1, eur(left)), "dan")
    found = end(pit, OPENER - 5000 + 500 * losers, 500)
    assert [kind for each in found.concerns for kind in each.kinds] == kinds


def test_markers_that_were_hardly_played_add_up(pit):
    for id in ("N1", "N2"):
        pit(Register(id, eur(3000)), "mia", private=Private(names={id: f"Example {id}"}))
        pit(Seat("BJ1", 1, id))
        pit(IssueMarker("BJ1", id, eur(3000)), "bob", "dan")
        pit.play(f"1=5 {PUSH}", "dan")
        pit(Leave("BJ1", 1))
    assert told(end(pit, OPENER - 6000)) == [(f"patron {id}", ["players-chips"], 3000) for id in ("N1", "N2")]


@pytest.mark.parametrize(("fills", "concerns"), [(4, 0), (5, 5)])
def test_small_fills_that_were_voided_on_the_way_add_up(pit, fills, concerns):
    for serial in range(1, fills + 1):
        pit(RaiseSlip("fill", "BJ1", chips(900)), "bob", "cara", "rick")
        pit(VoidSlip(serial, "Not needed"), "cara", "mia")
    assert [each.kind for each in end(pit).concerns] == ["voided-in-transit"] * concerns


@pytest.mark.parametrize(("fills", "concerns"), [(1, [("1", ["voided-in-transit"], 2000)]), (2, [])])
def test_a_fill_that_was_keyed_twice_has_a_twin(pit, fills, concerns):
    for _ in range(fills):
        pit(RaiseSlip("fill", "BJ1", chips(2000)), "bob", "cara", "rick", "dan")
    pit(CancelSlip(1, "Keyed twice"), "cara", "mia")
    assert told(end(pit, OPENER + 2000 * (fills - 1))) == concerns


def test_fills_to_several_closed_tables_add_up(pit):
    for table in ("BJ2", "BJ3"):
        pit.open(table, "eve")
        pit.close(table, dealer="eve")
        pit(RaiseSlip("fill", table, chips(3000), closed=True), "bob", "cara", "rick", "eve")
    assert [(each.kind, each.table) for each in end(pit).concerns] == [("uncounted-float", f"BJ{n}") for n in (2, 3)]


def test_a_new_face_who_vouches_for_someone_is_a_concern(pit):
    hire(pit, "gus", "boss")
    sits_and_plays(pit, padded(9), gains=4500)
    pit(Confirm("dan"), "gus")
    assert [each.detail for each in end(pit, OPENER - 4500).concerns] == ["mia hired gus (boss)."]
