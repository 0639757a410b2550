"""The floor at a glance, its alerts, and its shifts."""

from collections import defaultdict

from starlette.responses import Response

from cli.render.layouts.floor import win_by_hour
from cli.web.forms import Field, Form, Signer, action
from cli.web.page import Page, url, view
from cli.web.sections import drawn
from engine.commands.alerts import AnswerAlert
from engine.commands.pit_log import NotePit
from engine.commands.shifts import CloseShift, OpenShift
from ledger.api.queries import ON_THE_FLOOR
from ledger.reports.alerts import AlertLine
from ledger.reports.floor import ReportFloor
from ledger.reports.players import ListPlayers
from ledger.reports.status import ShowFloor

BIG_PLAYERS = 6
SHIFTS = ("day", "swing", "grave")


@view("/")
def home(page: Page) -> Response:
    """Each role starts where its work is."""
    is_only_an_auditor = page.may_be("auditor") and not page.may_be("boss")
    return page.go_to("/audit" if is_only_an_auditor else page.menu[0][1])


@view("/floor")
def floor(page: Page) -> Response:
    found = page.ask(ShowFloor()).figures
    alerts = defaultdict[str, list[AlertLine]](list)
    for line in found.alerts:
        alerts[line.table].append(line)
    report = page.ask(ReportFloor()).figures if found.shifts and page.may("ReportFloor") else None
    players = page.ask(ListPlayers(most=BIG_PLAYERS)).figures.players if page.may_be(*ON_THE_FLOOR) else []
    return page.show(
        "floor.html",
        floor=found,
        alerts=alerts,
        report=report,
        takings={line.table: line for line in report.tables} if report else {},
        chart=drawn(win_by_hour(report)) if report and len(report.hours) > 1 else None,
        players=players,
        closed=[name for name, dealer in page.casino.tables.items() if dealer is None],
    )


@action("/alert/{alert}", lambda typed: AnswerAlert(typed.number("alert", 2**63 - 1), typed.maybe("note")))
def answer_an_alert(page: Page) -> Form:
    return Form(f"Answer alert {page.given['alert']}", "/floor", [Field("note", "What you did")], button="Answer")


@action("/shift/open", lambda typed: OpenShift(typed.text("name")))
def open_a_shift(page: Page) -> Form:
    name = Field("name", "Its name", options=[(each, each) for each in SHIFTS])
    return Form(
        "Open a shift", "/hand-over" if page.given.get("handing") else "/floor", [name], button="Open the shift"
    )


@action("/shift/close", lambda typed: CloseShift(typed.text("shift")))
def close_a_shift(page: Page) -> Form:
    shift = Field("shift", "Shift", "hidden", value=page.given.get("shift", ""))
    about = "The boss who takes over signs too, if there is one."
    return Form(f"Close {shift.value}", "/hand-over", [shift], [Signer("boss")], about, "Close the shift")


@action("/note", lambda typed: NotePit(typed.text("note"), typed.maybe("table")))
def note(page: Page) -> Form:
    table = page.given.get("table")
    about = "It stays in the log for good, so give a patron's id and not their name."
    return Form(
        "A note for the pit log", url("table", table) if table else "/floor", [Field("note", "Note")], about=about
    )
