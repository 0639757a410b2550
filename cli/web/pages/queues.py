"""What waits: slips and markers at the cage, boxes in the count room, the dealers' rotation, and the hand-over."""

from starlette.responses import Response

from cli.render.layouts import laid_out
from cli.web.forms import Field, Form, Signer, action
from cli.web.page import Page, view
from cli.web.sections import drawn
from cli.web.typed import Typed
from engine.commands.audit import Confirm
from engine.commands.dealers import RotateDealers
from engine.commands.drop import CountBoxes
from engine.commands.drop_sheets import BoxCount
from engine.commands.markers import SettleMarkers, TransferMarkers
from engine.commands.slips import SignSlip, VoidSlip
from engine.streams.slip import ROUTE
from ledger.reports.handover import ShowHandOver
from ledger.reports.markers import ListMarkers
from ledger.reports.rotations import ShowRotations
from ledger.reports.slips import ListSlips, ShowSlip
from ledger.reports.staff import ListStaff
from ledger.reports.status import ShowFloor


@view("/cage")
def cage(page: Page) -> Response:
    markers = page.ask(ListMarkers()).figures.markers if page.may("ListMarkers") else None
    return page.show("cage.html", slips=page.ask(ListSlips()).figures.slips, markers=markers)


@action("/slip/{serial}/sign", lambda typed: SignSlip(typed.number("serial"), typed.maybe_chips("chips")))
def sign_a_slip(page: Page) -> Form:
    slip = page.ask(ShowSlip(Typed(page.given, page.casino).number("serial"))).figures
    awaited = [role for role in ROUTE[slip.kind][len(slip.signed) :] if not page.may_be(role)]
    signers = [Signer(role, page.casino.tables.get(slip.table) if role == "dealer" else None) for role in awaited]
    arrived = Field(
        "chips", "What arrived", "chips", hint="Only for the receiver, and only if it differs from the slip."
    )
    about = f"{slip.table} · {slip.amount:,} · {slip.chips.replace(',', ', ').replace('x', ' x ')}"
    return Form(f"Sign {slip.kind} {slip.serial}", "/cage", [arrived], signers, about, "Sign")


@action("/slip/{serial}/void", lambda typed: VoidSlip(typed.number("serial"), typed.text("reason")))
def void_a_slip(page: Page) -> Form:
    return Form(f"Void slip {page.given['serial']}", "/cage", [Field("reason", "Why")], [Signer()], button="Void it")


@action(
    "/marker/{patron}/{serial}/transfer", lambda typed: TransferMarkers(typed.text("patron"), typed.number("serial"))
)
def transfer(page: Page) -> Form:
    signer = Signer("cashier" if page.may_be("boss") else "boss")
    return Form(
        f"Take marker {page.given['serial']} to the cage", "/cage", (), [signer], page.given["patron"], "Transfer"
    )


@action(
    "/marker/{patron}/{serial}/settle",
    lambda typed: SettleMarkers(typed.text("patron"), typed.maybe_amount("amount"), typed.number("serial")),
)
def settle(page: Page) -> Form:
    amount = Field("amount", "Paid", "amount", hint="Leave it empty for all that is owed.")
    about = f"{page.given['patron']}. With no second signer, it waits to be confirmed."
    return Form(f"Settle marker {page.given['serial']}", "/cage", [amount], [Signer()], about, "Settle")


@view("/count-room")
def count_room(page: Page) -> Response:
    return page.show("count_room.html", boxes=page.ask(ShowFloor()).figures.boxes)


def _box(typed: Typed) -> CountBoxes:
    cash, coupons = typed.amount("cash"), typed.maybe_amount("coupons") or 0
    return CountBoxes(
        (BoxCount(typed.table, cash, typed.text("shift"), coupons=coupons, opening=typed.number("opening")),)
    )


@action("/box/{table}/{opening}", _box)
def count_a_box(page: Page) -> Form:
    fields = [
        Field("cash", "All the cash in the box", "amount"),
        Field("coupons", "Coupons, at their face value", "amount"),
    ]
    title, shift = f"Count {page.given['table']}'s box", page.given.get("shift", "")
    return Form(title, "/count-room", fields, [Signer("counter")], shift, "Record the count")


@view("/dealers")
def dealers(page: Page) -> Response:
    return page.show("dealers.html", board=page.ask(ShowRotations()).figures)


@action("/rotation/{table}", lambda typed: RotateDealers((), (typed.table,)))
def move_on(page: Page) -> Form:
    return Form(f"Move {page.given['table']}'s rotation on", "/dealers", button="Move everyone on")


@action("/dealers/{table}", lambda typed: RotateDealers(((typed.table, typed.text("dealer")),)))
def relieve(page: Page) -> Form:
    staff = page.ask(ListStaff()).figures.staff
    free = [each.name for each in staff if "dealer" in each.roles and each.status != "dismissed" and not each.table]
    dealer = Field("dealer", "Who takes over", "choice", [(name, name) for name in free])
    return Form(f"Relieve {page.given['table']}", "/dealers", [dealer])


@view("/hand-over")
def hand_over(page: Page) -> Response:
    report = page.ask(ShowHandOver())
    return page.show(
        "hand_over.html",
        report=report,
        found=report.figures,
        sections=list(map(drawn, laid_out(report, in_full=True).sections)),
    )


@action("/confirm/{name}", lambda typed: Confirm(typed.text("name")))
def confirm(page: Page) -> Form:
    about = "You vouch for all that has left the house on their word."
    return Form(f"Confirm {page.given['name']}'s word", "/hand-over", about=about, button="Confirm")
