"""June is closed in July. It has one gaming day with markers, and its last day has an empty shift."""

from datetime import date

import pytest

from engine.commands.adjustments import Adjust, SignOffMonth
from engine.commands.audit import Explain, SignOff
from engine.commands.markers import IssueMarker, RepayMarker, SettleMarkers, TransferMarkers
from engine.commands.reversals import Reverse
from engine.commands.seating import Seat
from engine.commands.shifts import CloseShift, OpenShift
from tests import queries as q
from tests.floor import OPENER
from tests.service.casino import eur

JUNE = date(2026, 6, 1)
FOUND = Adjust(date(2026, 6, 12), "A note was stuck", "BJ1", box=eur(100), into=JUNE)


def sign_off(pit):
    pit(CloseShift())
    for concern in pit.review().concerns:
        pit(Explain(note="Looked into", table=concern.table, concern=concern.kind), "ada")
    pit(SignOff(), "ada")


def an_empty_day(pit, days_later):
    pit.wait(days=days_later)
    pit(OpenShift("day"))
    sign_off(pit)


@pytest.fixture
def july(pit):
    """It is 2 July. Of 1,000 drawn, 200 was repaid at the table and 300 at the cage. A marker for 70 was mis-keyed."""
    pit(Seat("BJ1", 1, "P1"))
    pit(IssueMarker("BJ1", "P1", eur(1000)), "bob", "dan")
    pit(Reverse(pit(IssueMarker("BJ1", "P1", eur(70)), "bob", "dan").position, "Mis-keyed"), "dan", "bob")
    pit(RepayMarker("BJ1", "P1", eur(200), "cash"), "bob", "dan")
    pit(TransferMarkers("P1"), "bob", "cara")
    pit(SettleMarkers("P1", eur(300)), "cara", "bob")
    pit.close(closer=OPENER - 1000, box=200)
    sign_off(pit)
    an_empty_day(pit, 18)
    an_empty_day(pit, 1)
    pit.wait(days=1)
    return pit


def rolled(pit, month):
    found = pit.ask(q.ReportDay(month)).markers_rolled
    return [getattr(found, name) for name in found.__struct_fields__]


def account(pit, period, name):
    found = pit.ask(q.ReportBalance(period))
    return next((line.opening, line.closing) for line in (*found.accounts, *found.unmoved) if line.account == name)


def test_markers_roll_from_one_month_into_the_next(july):
    assert rolled(july, "2026-06") == [0, 1070, 200, 300, 70, 500, 500]
    july(Reverse(july(SettleMarkers("P1", eur(90)), "cara", "bob").position, "Mis-keyed"), "cara", "bob")
    july(SettleMarkers("P1", eur(50)), "cara", "bob")
    july(OpenShift("day"))
    july.open("BJ2", "dan")
    july(Seat("BJ2", 1, "P1"))
    july(IssueMarker("BJ2", "P1", eur(400)), "bob", "dan")
    assert rolled(july, "2026-07") == [500, 400, 0, 50, 0, 850, 450]
    july.close("BJ2", OPENER - 400)
    assert rolled(july, "2026-07") == [500, 400, 0, 50, 0, 850, 850]
    assert july.ask(q.ShowPatron("P1")).owed == 850


def test_an_adjustment_into_a_month_changes_no_signed_day_and_no_exported_line(july):
    def days():
        kinds = (q.ReportDay, q.ReportBalance, q.ReportJournal, q.SummariseJournal, q.ReportExceptions)
        return [july.ask(kind(day)) for day in ("2026-06-12", "2026-06-30", "2026-07-01") for kind in kinds]

    signed, exported = days(), july.ask(q.SummariseJournal("2026-06")).journal
    position = july(FOUND, "ada", "mia").position
    assert days() == signed
    closing = july.ask(q.SummariseJournal("2026-06", closing=True)).journal
    assert [(line.day, line.adjustment, line.account, line.debit - line.credit) for line in closing] == [
        (date(2026, 6, 30), position, "count room", 100),
        (date(2026, 6, 30), position, "over and short", -100),
    ]
    assert july.ask(q.SummariseJournal("2026-06")).journal == exported + closing
    july(OpenShift("day"))
    assert account(july, "2026-06", "count room") == (0, 300)
    assert account(july, "2026-07", "count room") == account(july, "2026-07-02", "count room") == (300, 300)
    assert july.ask(q.SummariseJournal("2026-07")).journal == []
    assert "adjustment" in [line.kind for line in july.review().exceptions]


def test_a_month_takes_adjustments_until_its_sign_off(july):
    assert july.ask(q.ReportDay("2026-06")).open_until == date(2026, 7, 31)
    assert july.refused(SignOffMonth(date(2026, 7, 1)), "ada") == "day-unfinished"
    july(SignOffMonth(JUNE), "ada")
    assert july.refused(FOUND, "ada", "mia") == "too-late"
    assert july.ask(q.ReportDay("2026-06")).open_until is None


def test_or_until_the_end_of_the_next_month(july):
    july.wait(days=29)
    july(FOUND, "ada", "mia")
    july.wait(days=1)
    assert july.refused(FOUND, "ada", "mia") == "too-late"


def test_a_month_is_not_signed_off_over_a_day_that_is_not(pit):
    pit.wait(days=20)
    assert "2026-06-12 is not" in pit.refusal(SignOffMonth(JUNE), "ada").message
