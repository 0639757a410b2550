"""The shift and the gaming day that things are booked to."""

from engine.commands.markers import IssueMarker, RepayMarker
from engine.commands.patrons import Exclude
from engine.commands.play import Play
from engine.commands.seating import BuyIn, Seat
from engine.commands.shifts import CloseShift, OpenShift
from engine.commands.tables import ReopenTable, RollTable
from ledger.api.requests import Private
from tests import queries as q
from tests.service.casino import OPENER, TERMINAL, chips, eur, kinds


def alerts(pit):
    return kinds(pit.ask(q.ShowFloor()).alerts)


def exceptions(pit, kind, when=None):
    return [line.detail for line in pit.ask(q.ReportExceptions(when)).exceptions if line.kind == kind]


def test_a_shift_left_open_takes_no_table_and_is_an_alert(pit):
    pit.wait(days=3)
    assert pit.refused(ReopenTable("BJ2", "eve", chips(5), eur(5), eur(50)), "bob", "eve") == "shift-stale"
    assert "stale-shift" in alerts(pit)


def test_a_night_shift_may_run_past_the_start_of_the_day(casino):
    casino.wait(hours=14)
    casino(OpenShift("grave"))
    casino.wait(hours=8)
    assert (casino.open("BJ1", "dan").warnings, alerts(casino)) == ([], [])


def test_a_shift_keyed_late_takes_its_place_in_time(casino):
    casino(OpenShift("day"))
    casino(OpenShift("day"), happened="2026-06-09 08:00")
    assert casino.open("BJ1", "dan").shift == "2026-06-12/day"
    assert casino(CloseShift()).shift == "2026-06-09/day"
    assert casino.review().shift == casino.review("day").shift == "2026-06-12/day"


def test_a_bare_cash_report_shows_todays_cash_in_yesterdays_shift(pit):
    pit.wait(days=1)
    pit(BuyIn("BJ1", 1, eur(12_000)))
    report = pit.ask(q.ReportCash())
    assert (str(report.day), [line.cash_in for line in report.players]) == ("2026-06-13", [12_000])
    pit.wait(days=1)
    pit(BuyIn("BJ1", 1, eur(10)))
    assert "large cash on 2026-06-13" in pit.service.query(q.ReportCash(), TERMINAL).verdict


def test_a_marker_is_an_exception_on_each_day_that_it_was_overdue_even_once_it_is_repaid(pit):
    pit(IssueMarker("BJ1", "P1", eur(500)), "bob", "dan")
    for _ in range(4):
        pit.wait(hours=23)
        pit(OpenShift("day" if pit.now.day != 13 else "grave"))
        pit(RollTable("BJ1", chips(OPENER - 500)), "bob", "dan")
        pit(CloseShift())
        if pit.now.day == 15:
            pit(RepayMarker("BJ1", "P1", eur(500), "cash"), "bob", "dan")
    found = [len(exceptions(pit, "overdue-marker", f"2026-06-{day}")) for day in range(12, 17)]
    assert found == [0, 1, 1, 1, 0]


def test_a_patron_who_is_barred_while_seated_plays_the_hand_out_and_cannot_bet_again(pit):
    pit(Seat("BJ1", 1, "P1"))
    pit.play("1=10 A 9 K")
    assert (alerts(pit), exceptions(pit, "excluded-patron")) == ([], [])
    pit.play("1=10 5 9 5")
    barred = pit(Exclude("P1"), "mia", private=Private(reasons={"P1": "asked"}))
    assert "cannot bet again" in barred.warnings[0]
    pit.play("double T 9")
    assert {pit.refused(Play("BJ1", words)) for words in ("1=10", "same", "2=5 1=5 win win")} == {"patron-excluded"}
    pit.play("2=10 win")
    assert alerts(pit) == ["turned-away", "excluded-patron"]
    assert "P1, who was excluded, played round 2." in exceptions(pit, "excluded-patron")
