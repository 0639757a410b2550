"""Alerts stay until someone answers. By default a visit's result of 5,000 raises one, and a shortage of 200."""

import pytest

from engine.commands.alerts import AnswerAlert
from engine.commands.audit import Explain
from engine.commands.casino import ChangeSettings
from engine.commands.corrections import Flag
from engine.commands.markers import IssueMarker
from engine.commands.patrons import Exclude
from engine.commands.recounts import RecountTray
from engine.commands.reversals import Reverse
from engine.commands.seating import BuyIn, Leave, Seat
from engine.commands.shifts import CloseShift
from engine.commands.slips import RaiseSlip, SignSlip
from ledger.api.requests import Private
from tests import queries as q
from tests.floor import OPENER
from tests.service.casino import chips, eur, kinds


def waiting(pit):
    return pit.ask(q.ListAlerts()).alerts


def loses(pit, thousands):
    for _ in range(thousands):
        pit.play("1=500 double-lose", "dan")


def test_a_large_loss_outlasts_its_player_and_its_shift_until_a_boss_answers(pit):
    pit(Seat("BJ1", 1, "P1", eur(9000)))
    loses(pit, 4)
    assert waiting(pit) == []
    loses(pit, 2)
    pit(Leave("BJ1", 1))
    pit.close(closer=OPENER + 6000)
    pit(CloseShift())
    (alert,) = waiting(pit)
    assert (alert.kind, alert.table, alert.detail) == ("large-loss", "BJ1", "P1 is 5,000.00 down on this visit.")
    assert pit.refused(AnswerAlert(alert.alert), "dan") == "not-permitted"
    assert pit.refused(AnswerAlert(alert.alert + 1)) == "unknown-alert"
    pit(AnswerAlert(alert.alert, "Spoke to them"), "bea")
    assert pit.refused(AnswerAlert(alert.alert)) == "no-change"
    found = pit.ask(q.ListAlerts(answered=True))
    assert (found.alerts, [(each.by, each.note) for each in found.answered]) == ([], [("bea", "Spoke to them")])


def test_a_visits_result_adds_up_across_tables_and_one_with_no_hand_log_counts_once_chips_are_seen(pit):
    pit.open("AR1", "eve", game="roulette", money_only=True, logged=False)
    pit(Seat("BJ1", 1, "P1", eur(3000)))
    loses(pit, 3)
    pit(Leave("BJ1", 1))
    pit(Seat("AR1", 1, "P1"))
    pit(BuyIn("AR1", 1, eur(4000)))
    assert waiting(pit) == []
    pit(Leave("AR1", 1, eur(1500)))
    assert [each.detail for each in waiting(pit)] == ["P1 is 5,500.00 down on this visit."]


def test_a_result_is_told_again_only_once_it_has_doubled(pit):
    pit(ChangeSettings({"alert_result": eur(2000)}), "mia")
    loses(pit, 2)
    pit(AnswerAlert(waiting(pit)[0].alert))
    loses(pit, 1)
    assert waiting(pit) == []
    loses(pit, 5)
    assert [each.amount for each in waiting(pit)] == [8000]


@pytest.mark.parametrize("leaves", [True, False])
def test_leaving_with_a_marker_is_told_once_and_the_shift_does_not_close_in_silence(pit, leaves):
    pit(Seat("BJ1", 1, "P1"))
    pit(IssueMarker("BJ1", "P1", eur(3000)), "bob", "dan")
    if leaves:
        pit(Leave("BJ1", 1, eur(2500)))
    pit.close(closer=OPENER - 3000)
    with_chips = " with 2,500.00" if leaves else ""
    assert [each.detail for each in waiting(pit)] == [f"P1 left{with_chips}, owing 3,000.00."]
    assert pit(CloseShift()).warnings == ["P1 still owes 3,000.00 on markers in the pit."]


def test_large_cash_and_a_barred_patron_are_alerts(pit):
    pit(Seat("BJ1", 1, "P1"))
    pit(BuyIn("BJ1", 1, eur(10_500)))
    pit(Exclude("P1"), private=Private(reasons={"P1": "Asked to be"}))
    pit(Leave("BJ1", 1))
    assert pit.refused(Seat("BJ1", 2, "P1")) == "patron-excluded"
    assert kinds(waiting(pit)) == ["turned-away", "excluded-patron", "large-cash"]


@pytest.mark.parametrize("logged", [True, False])
def test_a_low_tray_is_told_once_with_or_without_a_hand_log_and_a_fill_answers_it(pit, logged):
    pit.open("BJ2", "eve", logged=logged, chips=chips(1000))
    for _ in range(3):
        pit(BuyIn("BJ2", 1, eur(310)))
    assert kinds(waiting(pit)) == ["low-tray"]
    pit(RaiseSlip("fill", "BJ2", chips(1000)), "bob", "cara", "rick", "eve")
    assert waiting(pit) == []


def test_a_shortage_waits_until_it_is_recounted_or_explained(pit):
    pit.count(OPENER - 150)
    assert waiting(pit) == []
    pit.count(OPENER - 300)
    assert [each.detail for each in waiting(pit)] == ["The tray is 300.00 short."]
    pit(RecountTray("BJ1", chips(OPENER), "Again"), "bob", "dan")
    assert waiting(pit) == []
    pit(BuyIn("BJ1", 1, eur(500)))
    pit.close(closer=OPENER - 500, box=100)
    pit(CloseShift())
    assert [each.detail for each in waiting(pit)] == ["The box is 400.00 short."]
    pit(Explain("On tape", "BJ1"), "ada")
    assert waiting(pit) == []


def test_time_raises_a_slip_a_flag_and_a_break_and_each_keeps_its_number(pit):
    pit.play("1=10 win", "dan")
    flag = pit(Flag("BJ1"), "dan").position
    pit(RaiseSlip("fill", "BJ1", chips(100)), "bob")
    pit.wait(minutes=14)
    assert waiting(pit) == []
    pit.wait(minutes=46)
    assert kinds(waiting(pit)) == ["break-due", "waiting-slip", "flag"]
    pit(AnswerAlert(flag))
    pit(SignSlip(1), "cara", "rick", "dan")
    assert [each.detail for each in waiting(pit)] == ["dan has dealt for 60 minutes."]


def test_the_alerts_of_a_mistyped_buy_in_end_with_it_and_are_raised_again_by_a_real_one(pit):
    pit.open("BJ2", "eve", chips=chips(16_000))
    pit(Seat("BJ2", 1, "P1"))
    small, wrong = (pit(BuyIn("BJ2", 1, eur(cash))).position for cash in (100, 12_000))
    pit(Reverse(small, "Never happened"), "bob", "eve")
    assert sorted(kinds(waiting(pit))) == ["large-cash", "low-tray"]
    pit(Reverse(wrong, "Keyed 12,000 for 1,200"), "bob", "eve", "mia")
    assert waiting(pit) == []
    pit(BuyIn("BJ2", 1, eur(12_000)))
    assert sorted(kinds(waiting(pit))) == ["large-cash", "low-tray"]
