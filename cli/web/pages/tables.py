"""A table, and what is done with its tray."""

from typing import Literal, cast

from starlette.responses import Response

from cli.web.forms import Field, Form, Signer, action
from cli.web.page import Page, url, view
from cli.web.typed import Mistyped, Typed
from engine.blackjack.spots import SEATS
from engine.commands.slips import RaiseSlip
from engine.commands.tables import ChangeLimits, CloseTable, CountTray, Log, ReopenTable, RollTable
from engine.streams.slip import ROUTE
from ledger.reports.live import WatchTable
from ledger.reports.staff import ListStaff
from ledger.reports.tables import ShowTable, TableView

_CHIPS = Field("chips", "Chips", "chips")
_LOGS = (("", "As before"), ("hands", "Every hand"), ("none", "Buy-ins only"), ("money", "Its money only"))


def table_of(page: Page) -> TableView:
    return page.ask(ShowTable(page.given["table"])).figures


@view("/table/{table}")
def table(page: Page) -> Response:
    found = table_of(page)
    live = page.ask(WatchTable(found.table))
    players = {seat: player for player in found.players for seat in player.seats}
    # Another game has up to 99 places, so it shows those that are taken and the next free one.
    free = next(seat for seat in range(1, len(players) + 2) if seat not in players)
    seats = SEATS if found.game == "blackjack" else sorted({*players, free})
    return page.show(
        "table.html",
        table=found,
        live=live,
        seats=[(seat, players.get(seat), live.seats.get(seat)) for seat in seats],
    )


def _opening(typed: Typed) -> ReopenTable:
    if (log := typed.maybe("log")) not in (None, "hands", "none", "money"):
        raise Mistyped("log", "Choose one of these.")
    least, most = typed.maybe_amount("minimum"), typed.maybe_amount("maximum")
    name, dealer, chips = typed.text("name"), typed.text("dealer"), typed.chips("chips")
    return ReopenTable(name, dealer, chips, least, most, log=cast("Log | None", log), game=typed.maybe("game"))


@action("/open", _opening)
def open_a_table(page: Page) -> Form:
    staff = page.ask(ListStaff()).figures.staff
    free = [each.name for each in staff if "dealer" in each.roles and each.status != "dismissed" and not each.table]
    known = page.given.get("table", "")
    as_before = "Leave it empty to keep it as it was." if known else ""
    fields = [
        Field("name", "Table", "hidden" if known else "text", value=known),
        Field("dealer", "Dealer", "choice", [(name, name) for name in free]),
        Field("minimum", "Minimum bet", "amount", hint=as_before),
        Field("maximum", "Maximum bet", "amount", hint=as_before),
        Field("game", "Game", hint=as_before or "Leave it empty for blackjack."),
        Field("log", "What is keyed", "choice", _LOGS if known else (("", "What is usual for the game"), *_LOGS[1:])),
        Field("chips", "The opener", "chips"),
    ]
    return Form(f"Open {known or 'a table'}", "/floor", fields, [Signer("dealer")], button="Open the table")


def _counted(page: Page, title: str, button: str, about: str = "", back: str | None = None) -> Form:
    found = table_of(page)
    signers = [Signer("dealer", found.last_dealer), *([] if page.may_be("boss") else [Signer("boss")])]
    return Form(title.format(found.table), back or url("table", found.table), [_CHIPS], signers, about, button)


@action("/table/{table}/count", lambda typed: CountTray(typed.table, typed.chips("chips")))
def count(page: Page) -> Form:
    return _counted(page, "Count {}'s tray", "Record the count")


@action("/table/{table}/roll", lambda typed: RollTable(typed.table, typed.chips("chips")))
def roll(page: Page) -> Form:
    about = "It moves into the newer shift with its players, and its box is changed."
    return _counted(page, "Roll {}", "Roll the table", about, "/hand-over")


@action("/table/{table}/close", lambda typed: CloseTable(typed.table, typed.chips("chips")))
def close(page: Page) -> Form:
    return _counted(page, "Close {}", "Close the table", "Put its rounds and buy-ins right first.", "/floor")


def _slip(page: Page, kind: Literal["fill", "credit"]) -> Form:
    found = table_of(page)
    signers = [Signer(role, found.last_dealer if role == "dealer" else None) for role in ROUTE[kind][1:]]
    about = "Whoever is not here signs later, at the cage's queue."
    return Form(f"A {kind} for {found.table}", url("table", found.table), [_CHIPS], signers, about, f"Raise the {kind}")


@action("/table/{table}/fill", lambda typed: RaiseSlip("fill", typed.table, typed.chips("chips")))
def fill(page: Page) -> Form:
    return _slip(page, "fill")


@action("/table/{table}/credit", lambda typed: RaiseSlip("credit", typed.table, typed.chips("chips")))
def credit(page: Page) -> Form:
    return _slip(page, "credit")


@action(
    "/table/{table}/limits",
    lambda typed: ChangeLimits(
        typed.table, typed.maybe_amount("minimum"), typed.maybe_amount("maximum"), typed.maybe("reason")
    ),
)
def limits(page: Page) -> Form:
    found = table_of(page)
    fields = [
        Field("minimum", "Minimum bet", "amount"),
        Field("maximum", "Maximum bet", "amount"),
        Field("reason", "Why"),
    ]
    return Form(f"{found.table}'s limits", url("table", found.table), fields, about=f"They are now {found.limits}.")
