"""The reports that go into a bundle."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from cli.app.showing import made_now
from cli.client.session import Session
from cli.render import reports, save
from cli.render.document import Document
from engine.refusal import Refusal
from engine.streams.day import name_of
from ledger.reports.balance import ReportBalance
from ledger.reports.cash import ReportCash
from ledger.reports.day import ReportDay
from ledger.reports.exceptions import ReportExceptions
from ledger.reports.hold import ReportHold
from ledger.reports.journal import SummariseJournal
from ledger.reports.markers import ReportMarkers
from ledger.reports.proofs import DayExport
from ledger.reports.ratings import ReportRatings
from ledger.reports.shift import ReportShift
from ledger.reports.slips import ReportSlips
from ledger.reports.variances import ReportVariances
from ledger.reports.watch import ReportWatch


def reports_of(session: Session, export: DayExport) -> dict[str, bytes]:
    files = {}
    for name, made, suffixes in _documents(session, export):
        for suffix in suffixes:
            # One that is too long for a PDF is still there as a page.
            with suppress(Refusal):
                files[f"reports/{name}{suffix}"] = save.render(made, suffix)
    return files


def _documents(session: Session, export: DayExport) -> Iterator[tuple[str, Document, tuple[str, ...]]]:
    ask, period, pages = session.ask, export.period, (".html", ".json")
    document = partial(reports.document, made=made_now(session))
    is_one_day = period == str(export.days[0])
    yield "day" if is_one_day else "period", document(ask(ReportDay(period))), (*pages, ".pdf")
    if not is_one_day:
        for day in export.days:
            yield f"{day}/day", document(ask(ReportDay(str(day)))), (*pages, ".pdf")
    for shift in export.shifts:
        folder = "" if is_one_day else f"{shift[:10]}/"
        yield f"{folder}shift-{name_of(shift)}", document(ask(ReportShift(shift))), pages
    cash = ask(ReportCash(period))
    cash.figures.players = [replace(line, name=None) for line in cash.figures.players]
    others = {
        "hold": document(ask(ReportHold(period))),
        "exceptions": document(ask(ReportExceptions(period))),
        "slips": document(ask(ReportSlips(period))),
        "markers": document(ask(ReportMarkers(period))),
        "cash": document(cash),
        "balance": document(ask(ReportBalance(period))),
        "ratings": document(ask(ReportRatings(period))),
        "watch": document(ask(ReportWatch(period))),
        "variances": document(ask(ReportVariances(period))),
    }
    yield from ((name, each, pages) for name, each in others.items())
    yield "journal", document(ask(SummariseJournal(period))), (*pages, ".csv")
