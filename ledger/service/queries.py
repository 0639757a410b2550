"""Which report answers each query."""

from typing import assert_never

from ledger.api import queries as q
from ledger.reports import (
    books,
    cash,
    events,
    floor,
    forms,
    hold,
    live,
    paper,
    people,
    ratings,
    replay,
    rounds,
    shift,
    watch,
)
from ledger.service import proofs
from ledger.state.snapshot import Snapshot


def answer(pit: Snapshot, query: q.SnapshotQuery) -> object:
    match query:
        case q.WatchTable():
            return live.live_table(pit, query.table, query.since)
        case q.ListNames():
            return pit.floor.table_names if query.kind == "table" else pit.names(query.kind)
        case q.ShowFloor():
            return floor.floor_view(pit)
        case q.ListTables():
            return floor.table_list(pit)
        case q.ShowTable():
            return floor.table_view(pit, query.table, query.at)
        case q.ListCounts():
            return floor.count_list(pit, query.table, query.shift)
        case q.ListShifts():
            return floor.shift_list(pit, query.days)
        case q.ShowShift():
            return floor.shift_view(pit, query.shift)
        case q.ListSlips():
            return paper.slip_list(pit, everything=query.everything)
        case q.ShowSlip():
            return paper.slip_view(pit, query.serial)
        case q.ListMarkers():
            return paper.marker_list(pit, everything=query.everything)
        case q.ShowMarker():
            return paper.marker_view(pit, query.serial)
        case q.GetForm():
            return forms.form(pit, query.subject)
        case q.ListStaff():
            return people.staff_list(pit)
        case q.ShowStaff():
            return people.person_view(pit, query.name)
        case q.ListTerminals():
            return people.terminal_list(pit)
        case q.ListPatrons():
            return people.patron_list(pit, query.search, excluded=query.excluded)
        case q.FindPatrons():
            return people.find_patrons(pit, query.name)
        case q.ShowPatron():
            return people.patron_view(pit, query.patron, query.days)
        case q.ShowSettings():
            return people.settings_view(pit)
        case q.FindRounds():
            return rounds.find_rounds(pit, query)
        case q.ReplayRound():
            return replay.replay(pit, query.table, query.round, query.seat)
        case q.ListEvents():
            return pit.report(events.event_list(pit, query.wanted, query.limit))
        case q.ReportShift():
            return shift.shift_report(pit, query.shift)
        case q.ReportDay():
            return shift.days_report(pit, query.day)
        case q.Reconcile():
            return shift.reconciliation(pit, query.shift)
        case q.ReportExceptions():
            return shift.exception_list(pit, query.period)
        case q.ReportHold():
            return hold.hold_report(pit, query.day)
        case q.ReportSlips():
            return paper.slip_series(pit, query.period)
        case q.ReportCash():
            return cash.large_cash(pit, query.day, everyone=query.everyone)
        case q.ReportBalance():
            return books.trial_balance(pit, query.period)
        case q.ReportJournal():
            return books.journal(pit, query.period, query.table)
        case q.SummariseJournal():
            return books.summarised_journal(pit, query.period)
        case q.ReportMarkers():
            return paper.markers_as_of(pit, query.day)
        case q.ReportStaff():
            return people.staff_duties(pit)
        case q.ReportRatings():
            return ratings.ratings(pit, query.period, query.days, query.patron)
        case q.ReportWatch():
            return watch.game_protection(pit, query.period, query.days)
        case q.ReportVariances():
            from ledger.reports.variances import variances  # NumPy would slow every start.

            return variances(pit, query.period, query.days)
        case q.CheckHead():
            return proofs.checked_head(pit, pit.position)
        case q.ExportDay():
            return proofs.day_export(pit, query.day)
        case _:
            assert_never(query)
