"""The reports that go into a bundle."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from cli.app.showing import document
from cli.client.session import Session
from cli.render import save
from cli.render.document import Document
from cli.render.layouts import books, judged, paper, players, review
from engine.refusal import Refusal
from engine.streams.day import name_of
from ledger.api import queries as q
from ledger.api.results.log import DayExport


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
    is_one_day = period == str(export.days[0])
    yield "day" if is_one_day else "period", document(ask(q.ReportDay(period)), review.days_report), (*pages, ".pdf")
    for day in () if is_one_day else export.days:
        yield f"{day}/day", document(ask(q.ReportDay(str(day))), review.days_report), (*pages, ".pdf")
    for shift in export.shifts:
        folder = "" if is_one_day else f"{shift[:10]}/"
        yield f"{folder}shift-{name_of(shift)}", document(ask(q.ReportShift(shift)), review.shift_report), pages
    cash = ask(q.ReportCash(period))
    cash.figures.players = [replace(line, name=None) for line in cash.figures.players]
    others = {
        "hold": document(ask(q.ReportHold(period)), books.hold),
        "exceptions": document(ask(q.ReportExceptions(period)), review.exception_list),
        "slips": document(ask(q.ReportSlips(period)), paper.slip_series),
        "markers": document(ask(q.ReportMarkers(period)), paper.marker_list),
        "cash": document(cash, books.large_cash),
        "balance": document(ask(q.ReportBalance(period)), books.trial_balance),
        "ratings": document(ask(q.ReportRatings(period)), players.ratings),
        "watch": document(ask(q.ReportWatch(period)), players.game_protection),
        "variances": document(ask(q.ReportVariances(period)), judged.variances),
    }
    yield from ((name, made, pages) for name, made in others.items())
    yield "journal", document(ask(q.SummariseJournal(period)), books.summarised_journal), (*pages, ".csv")
