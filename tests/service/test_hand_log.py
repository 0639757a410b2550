"""The ways in which a rushed keyer can still tell the truth. The fixture verifies each test's log."""

from decimal import Decimal

import pytest

from engine.commands.amendments import Amend
from engine.commands.casino import ChangeSettings
from engine.commands.corrections import Flag, Mispay, Undo, Void
from engine.commands.play import Play
from engine.commands.seating import Leave, Seat
from engine.commands.shifts import OpenShift
from engine.commands.tables import ChangeLimits, CloseTable, CountTray, RollTable
from tests import queries as q
from tests.service.casino import OPENER, chips, eur, kinds

WIN, LOSS = "1=100 T 9 T stand 9", "1=100 T 9 7 stand 9"
TYPO = Undo("BJ1", "")


def stakes(felt):
    return {box.seat: box.hands[0].stake for box in felt.boxes}


def stake(seat, amount, round=1):
    return Amend("BJ1", round, "", "", seat=seat, stake=eur(amount))


def card(keyed, real, round=1, **which):
    return Amend("BJ1", round, "", "", card=(keyed, real), **which)


def exceptions(pit):
    return kinds(pit.review().exceptions)


def alerts(pit):
    return kinds(pit.ask(q.ShowFloor()).alerts)


# Bets


@pytest.mark.parametrize("calls", [["same 3=20 5=0"], ["same", "3=20", "5=0"], ["same 3=30", "5=0 3=20"]])
def test_a_later_bet_replaces_an_earlier_one_and_is_rated_once(pit, calls):
    pit(Seat("BJ1", 3, "P1"))
    pit.play("1=10 3=10 5=10 push push push")
    for words in calls:
        pit.play(words)
    assert pit.play("win win").net == {"1": 10, "3": 20}
    assert stakes(pit.play("same")) == {1: 10, 3: 20}
    assert pit.review().luck.staked == 60
    assert exceptions(pit) == []


def test_undo_brings_back_the_bet_that_was_replaced(pit):
    pit.play("1=10 3=10")
    pit.play("3=0 1=20")
    assert stakes(pit(TYPO)) == {1: 10, 3: 10}


def test_no_bet_changes_after_the_first_card(pit):
    pit.play("1=10 T")
    assert pit.refused(Play("BJ1", "1=20")) == pit.refused(Play("BJ1", "1=0")) == "out-of-order"


def test_seated_players_keep_their_minimum_through_a_roll_until_they_leave(pit):
    pit.play("1=10 2=10 push push")
    pit(ChangeLimits("BJ1", eur(25)))
    assert pit.refusal(Play("BJ1", "same")).facts.remedy == "keep-bets"
    assert stakes(pit.play("same 1=25 2=25")) == {1: 25, 2: 25}
    pit(TYPO)
    assert pit.refused(ChangeLimits("BJ1", seated_keep=True), "dan") == "not-permitted"
    pit(ChangeLimits("BJ1", seated_keep=True))
    pit(OpenShift("swing"))
    pit(RollTable("BJ1", chips(OPENER)), "bob", "dan")
    pit(Seat("BJ1", 2, "P1"))
    assert pit.play("same push push", "dan").settled
    pit(Leave("BJ1", 2))
    pit(Seat("BJ1", 2, "P1"))
    assert {pit.refused(Play("BJ1", words), "dan") for words in ("2=10", "3=10", "1=2.5")} == {"outside-limits"}
    pit(ChangeLimits("BJ1", eur(50)))
    assert pit.refused(Play("BJ1", "1=10"), "dan") == "outside-limits"


# By result


def test_a_round_by_result_counts_for_the_tray_and_the_rating_and_not_for_mistakes(pit):
    pit(Seat("BJ1", 1, "P1"))
    pit.play("1=100 T 6 9 hit 2 T 2")
    pit.play("1=100 T 6 9 hit win")
    pit.play("same blackjack")
    pit.play("same double-lose")
    (rating,) = pit.ask(q.ReportRatings()).patrons
    assert (rating.rounds, rating.result, rating.mistakes) == (4, 150, 1)
    assert [pit.ask(q.ReplayRound("BJ1", number)).logged_by for number in (1, 2)] == ["cards", "result"]
    sheet = pit.close(closer=OPENER - 150)
    assert (sheet.tray_variance, sheet.hand_log.with_cards_percent, sheet.hand_log.by_result_percent) == (0, 25, 75)


def test_the_time_with_no_log_has_its_own_share(pit):
    pit.play("1=10 push")
    pit.wait(hours=100)
    pit(CountTray("BJ1", chips(OPENER), logged=False), "bob", "dan")
    pit.wait(hours=300)
    shares = pit.sheet().hand_log
    assert (shares.with_cards_percent, shares.by_result_percent, shares.unlogged_percent) == (0, 25, 75)


# Typos


def test_a_keyer_undoes_their_own_settled_round_and_the_report_totals_it(pit):
    pit.play(LOSS, "dan")
    pit.wait(seconds=19)
    assert not pit(TYPO, "dan").settled
    pit.play(WIN, "dan")
    pit.play("1=10 T", "dan")
    pit(TYPO, "dan")
    review = pit.review()
    assert (review.exceptions, review.corrections_by_signer) == ([], [])
    (line,) = review.typos_by_keyer
    assert (line.name, line.typos, line.reopened, line.moved, line.to_players) == ("dan", 2, 1, 100, 200)
    assert pit.ask(q.ReplayRound("BJ1", 1)).corrections
    assert pit.close(closer=OPENER - 100).tray_variance_before == 0


@pytest.mark.parametrize(
    ("words", "meanwhile", "who", "code"),
    [
        (WIN, lambda pit: pit.wait(seconds=20), "dan", "signature-needed"),
        (WIN, lambda pit: None, "eve", "signature-needed"),
        (WIN, lambda pit: pit(ChangeSettings({"typo_seconds": 0}), "mia"), "dan", "signature-needed"),
        (WIN, lambda pit: pit.count(OPENER - 100), "dan", "nothing-to-undo"),
        (WIN, lambda pit: pit(Mispay("BJ1", 1, 1, 0, "Unpaid"), "bob", "dan"), "dan", "nothing-to-undo"),
        (WIN, lambda pit: (pit.play("same", "dan"), pit(TYPO, "dan")), "dan", "nothing-to-undo"),
        ("1=500 2=500 3=5 win lose win", lambda pit: None, "dan", "signature-needed"),
    ],
    ids=["late", "another's", "switched off", "a count", "a correction", "a later round", "large"],
)
def test_anything_else_is_no_typo(pit, words, meanwhile, who, code):
    pit.play(words, "dan")
    meanwhile(pit)
    assert pit.refused(Undo("BJ1", "Mis-keyed"), who) == code
    assert pit.refused(stake(1, 50), who) == "signature-needed"


def test_keying_a_round_again_does_not_renew_the_time(pit):
    pit.play(LOSS, "dan")
    pit.wait(seconds=12)
    pit(TYPO, "dan")
    pit.play(LOSS, "dan")
    pit.wait(seconds=12)
    assert pit.refused(stake(1, 5), "dan") == pit.refused(Undo("BJ1", "Again"), "dan") == "signature-needed"


@pytest.mark.parametrize(("seconds", "listed", "to_players"), [(5, [], [495]), (25, ["amend"], [])])
def test_a_later_call_does_not_renew_the_time_for_chips_already_taken(pit, seconds, listed, to_players):
    pit.play("1=500 2=5 T T 8 6 T hit T", "dan")
    pit.wait(seconds=seconds)
    pit.play("stand", "dan")
    pit(stake(1, 5), "dan")
    pit.play("T", "dan")
    assert (exceptions(pit), [line.to_players for line in pit.review().typos_by_keyer]) == (listed, to_players)


@pytest.mark.parametrize("words", ["1=100 T 7 9 stand T 4", "1=100 2=10 T T 7 9 9 1.dead"])
def test_a_dealer_alone_cannot_take_back_or_change_what_a_boss_let_stand(pit, words):
    pit(Play("BJ1", words, override=True, reason="It stood"), "dan", "bob")
    for command in (Undo("BJ1", "Mis-keyed"), card("7", "8"), stake(1, 5)):
        assert pit.refused(command, "dan") == "signature-needed"


def test_a_kept_minimum_still_holds_for_amending_a_round_of_someone_who_has_left(pit):
    pit.play("1=5 win")
    pit(ChangeLimits("BJ1", eur(25), seated_keep=True))
    pit.play("same win")
    pit(Leave("BJ1", 1))
    assert pit(stake(1, 10, round=2), "bob", "dan").net == {"1": 10}


def test_a_late_round_that_belongs_before_a_count_is_no_typo(pit):
    pit.wait(minutes=10)
    pit.count(OPENER)
    pit.play(WIN, "dan", happened="10:05")
    assert pit.refused(Undo("BJ1", "Mis-keyed"), "dan") == "signature-needed"


def test_a_flag_waits_in_status_until_a_boss_corrects_or_clears_its_round(pit):
    for _ in range(3):
        pit.play(WIN, "dan")
        pit(Flag("BJ1", note="Check it"), "dan")
    assert alerts(pit) == ["flag"] * 3
    assert pit.refused(Flag("BJ1", clear=True), "dan") == "signature-needed"
    pit(Flag("BJ1", 1, clear=True))
    pit(Void("BJ1", 2, "Misdeal"), "bob", "dan")
    assert [alert.detail for alert in pit.ask(q.ShowFloor()).alerts] == [
        "dan flagged round 3 for a boss. Reason: Check it"
    ]
    assert "flagged round 3" in pit(CloseTable("BJ1", chips(OPENER - 200)), "bob", "dan").warnings[0]
    assert sorted(exceptions(pit)) == ["cleared-flag", "open-flag", "void"]


def test_two_dealers_cannot_clear_a_flag_by_mending_a_running_round(pit):
    pit.play("1=10 T 9 6 hit 2", "dan")
    pit(Flag("BJ1"), "dan")
    pit(card("2", "K"), "dan", "eve")
    assert alerts(pit) == ["flag"]


# One fact


@pytest.mark.parametrize(
    ("words", "net"),
    [("6 5 5 double 9 T 8", 200), ("T A T 1.insure stand K", 0), ("A 9 K", 150), ("double-lose", -200)],
)
def test_a_stake_is_mended_with_all_that_follows_from_it(pit, words, net):
    pit.play(f"1=25 {words}")
    pit.wait(minutes=1)
    assert pit.refused(stake(1, 100), "dan") == "signature-needed"
    assert pit(stake(1, 100), "bob", "dan").net == {"1": net}
    assert exceptions(pit) == ["amend", "stake-raised"]
    assert pit.close(closer=OPENER - net).tray_variance == 0


def test_a_running_round_goes_on_after_it_is_mended_and_undo_stops_there(pit):
    pit.play("1=25 2=25 A 8 6 K 9", "dan")
    pit.wait(minutes=1)
    pit(stake(1, 10), "dan")
    pit(card("9", "8"), "dan")
    assert pit.table().players[0].position == 15
    pit.play("split T stand", "dan")
    assert stakes(pit(TYPO, "dan")) == {1: 10, 2: 25}
    assert pit.refused(TYPO, "dan") == "nothing-to-undo"
    assert pit.play("split T stand T stand T A", "dan").net == {"1": 15, "2": 50}
    told = pit.ask(q.ReplayRound("BJ1", 1))
    assert " ".join(told.words) == "1=10 2=25 A 8 6 K 8 split T stand T stand T A"
    assert (told.steps[-1].stands, told.steps[0].stands, exceptions(pit)) == (True, False, ["amend", "amend"])
    assert pit.table().shoe.dealt == 9
    pit(Void("BJ1", 1, "Misdeal"), "bob", "dan")
    assert pit.close().tray_variance == 0


def test_a_mended_card_can_settle_a_running_round(pit):
    pit.play("1=10 T 9 6 hit 2")
    assert pit(card("2", "K")).net == {"1": -10}
    assert (pit.table().settled, pit.ask(q.ReplayRound("BJ1", 1)).dealer) == (True, "dan")
    assert (pit.play("same").round, pit.sheet().rounds) == (2, 1)


@pytest.mark.parametrize(
    ("keyed", "real", "words", "net"),
    [
        ("4", "5", "hit 4 stand  hit 2 stand  T", {"1": 10, "2": -10}),
        ("5", "3", "hit 5  hit 2 stand  T", {"1": 0, "2": -10}),
        ("4", "K", "hit 4 stand  hit 2 stand  T", {"1": -10, "2": -10}),
    ],
    ids=["to 21", "from 21", "to a bust"],
)
def test_a_stand_comes_and_goes_with_a_mended_card_and_never_moves_to_another_seat(pit, keyed, real, words, net):
    pit.play(f"1=10 2=10 T T 9 6 3 {words}")
    assert pit(card(keyed, real, seat=1)).net == net


@pytest.mark.parametrize(
    ("amend", "code"),
    [
        (card("T", "9"), "usage"),
        (card("Q", "9"), "bad-word"),
        (card("2", "K"), "round-unfinished"),
        (card("8", "2"), "round-unfinished"),
        (stake(3, 10), "no-bet"),
        (stake(1, 600), "outside-limits"),
        (stake(1, 0), "not-in-chips"),
        (stake(1, 10), "no-change"),
        (Amend("BJ1", 1, "", "", stake=1000), "usage"),
    ],
)
def test_a_fact_that_leaves_doubt_is_refused(pit, amend, code):
    pit.play("1=10 2=10 T T 9 3 T hit 2 hit 4 stand stand 8")
    assert pit.refused(amend, "bob", "dan") == code


def test_a_card_that_came_twice_is_chosen_by_its_seat_or_its_number(pit):
    pit.play("1=10 2=10 TS TH 9 9 TD stand stand 9")
    assert pit(card("9", "T", seat=0, nth=2)).net == {"1": 0, "2": 10}
    assert pit(card("T", "8", nth=3)).net == {"1": 0, "2": -10}


def test_a_stake_raised_by_taking_the_cards_back_is_an_exception_too(pit):
    pit.play("1=10 2=10", "dan")
    pit.play("A 5 9", "dan")
    pit(TYPO, "dan")
    pit.play("1=100 2=5 3=25 A 5 5 9", "dan")
    assert [line.detail for line in pit.review().exceptions] == [
        "Round 1: Seat 1's stake rose from 10.00 to 100.00 after the cards were seen.",
        "Round 1: Seat 3's stake rose from 0.00 to 25.00 after the cards were seen.",
    ]


@pytest.mark.parametrize(
    ("first", "again", "rose"),
    [
        ("T A 9 stand K", "T A 9 1.insure stand K", ["insurance rose from 0.00 to 50.00"]),
        ("5 6 6 hit 9", "5 6 6 double 9", ["double or split rose from 0.00 to 100.00"]),
        ("win", "1.net=200", ["double or split rose from 0.00 to 100.00"]),
        ("5 6 6 hit", "5 6 6 double 9", []),
        ("5 6 6 double 9", "5 6 6 double 8", []),
        ("T A 9 go", "T A 9 1.insure", []),
    ],
)
def test_so_is_insurance_or_a_double_that_comes_after_its_card(pit, first, again, rose):
    pit.play("1=100", "dan")
    pit.play(first, "dan")
    pit(TYPO, "dan")
    pit.play(again, "dan")
    said = [line.detail for line in pit.review().exceptions]
    assert said == [f"Round 1: Seat 1's {each} after the cards were seen." for each in rose]


@pytest.mark.parametrize(("words", "keyed", "real"), [("T K 9 clear stand 8", "K", "9"), ("T 8 9 stand 9", "8", "A")])
def test_the_peek_comes_and_goes_with_a_mended_up_card(pit, words, keyed, real):
    pit.open("BJ2", "eve", "vegas")
    pit.play(f"1=25 {words}", table="BJ2")
    pit(Amend("BJ2", 1, "", "", card=(keyed, real)))
    assert ("clear" in pit.ask(q.ReplayRound("BJ2", 1)).words) == (real == "A")


# What stood


@pytest.mark.parametrize(
    ("words", "net"),
    [("7 6 5 double 9 T 4", 20), ("T 7 T stand T 4", -10), ("T 6 7 stand T stand", 10), ("T 9 6 1.dead", 0),
     ("T T 2 draw=8 hit 7 stand", 10)],
)  # fmt: skip
def test_what_stood_needs_a_boss_and_a_reason_and_survives_a_mended_stake(pit, words, net):
    stood = Play("BJ1", f"1=10 {words}", override=True, reason="It stood")
    assert pit.refused(stood, "dan") == "signature-needed"
    assert pit.status(Play("BJ1", stood.words, override=True)) == 3
    assert "Irregular" in pit(stood, "dan", "bob").warnings[0]
    told = pit.ask(q.ReplayRound("BJ1", 1))
    assert (told.irregular, told.net, exceptions(pit)) == (True, {"1": net}, ["irregularity"])
    assert kinds(told.steps).count("irregularity") == 1
    assert pit(stake(1, 5), "bob", "dan").net == {"1": Decimal(net) / 2}


def test_a_mended_card_cannot_bring_in_a_forbidden_move(pit):
    pit.play("1=10 6 6 5 double 9 T 2")
    assert pit.refused(card("5", "7")) == "round-unfinished"


# A continuous shuffler


def test_a_continuous_shuffler_starts_each_round_with_every_card(pit):
    pit.open("BJ2", "eve", "single-deck", continuous=True)
    for _ in range(3):
        assert pit.play("1=10 AS 9H KS 9S", table="BJ2").warnings == []
    pit(Undo("BJ2", ""))
    assert pit.play("1=10 AS 9H", table="BJ2").warnings == []
    assert "cannot hold" in pit.play("AS", table="BJ2").warnings[0]
