"""What is done at a seat. Each form says who it was shown, and is refused if the seat has changed hands since."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import count, dropwhile, islice

from msgspec.structs import replace

from cli.web.forms import Field, Form, Order, Signer, action
from cli.web.page import Page, url
from cli.web.typed import Mistyped, Typed
from engine.blackjack import spots
from engine.commands.guests import Describe
from engine.commands.markers import IssueMarker, RepayMarker
from engine.commands.play import Play
from engine.commands.ratings import Rate
from engine.commands.seating import BuyIn, ColourUp, Leave, Move, Seat, Toke
from engine.refusal import Refusal
from engine.table.positions import is_guest
from ledger.api.requests import Provided, describing
from ledger.reports.live import LiveTable, WatchTable
from ledger.reports.patrons import FindPatrons

AT = "/table/{table}/seat/{seat}"
RESULTS = ("win", "lose", "push", "blackjack", "double-win", "double-lose")
_SEEN = Field("seen", "The chips that they take", "amount", hint="Leave it empty if nobody saw them.")


def _live(page: Page) -> LiveTable:
    return page.ask(WatchTable(page.given["table"], 2**63 - 1))


def _at_a_seat(
    page: Page, title: str, fields: Sequence[Field], *, signed: bool = False, button: str = "Record"
) -> Form:
    live, seat = _live(page), Typed(page.given, page.casino).seat
    table, sitter = live.line.table, live.seats.get(seat)
    player = sitter.player if sitter else None
    if page.given.get("was", player or "nobody") != (player or "nobody"):
        raise Refusal("changed-meanwhile", f"Seat {spots.name(seat)} at {table} has just changed hands. Look again.")
    who = f"{sitter.name} ({sitter.player})" if sitter and sitter.name else player or "Nobody is seated yet"
    signers = [Signer("dealer", live.line.dealer), *([] if page.may_be("boss") else [Signer("boss")])]
    return Form(
        title,
        url("table", table),
        [*fields, Field("player", "Player", "hidden", value=player or "")],
        signers if signed else (),
        f"{table}, seat {spots.name(seat)} · {who}",
        button,
        Provided(table, {seat: player}),
    )


def _steps(least: Decimal, many: int) -> list[tuple[str, str]]:
    """Round amounts to tap, from a table's minimum up."""
    series: Iterator[int] = (step * 10**power for power in count() for step in (1, 2, 5))
    amounts = islice(dropwhile(lambda amount: amount < least, series), many)
    return [(str(amount), f"{amount:,}") for amount in amounts]


@action(f"{AT}/rate", lambda typed: Rate(typed.table, typed.seat, typed.amount("average")))
def rate(page: Page) -> Form:
    line = _live(page).line
    steps = [each for each in _steps(line.minimum, 9) if int(each[0]) <= line.maximum]
    return _at_a_seat(page, "Rate", [Field("average", "Average bet", "amount", steps, at_once=True)])


@action(f"{AT}/buy-in", lambda typed: BuyIn(typed.table, typed.seat, typed.amount("cash")))
def buy_in(page: Page) -> Form:
    cash = Field("cash", "Cash", "amount", _steps(_live(page).line.minimum, 10)[2:])
    return _at_a_seat(page, "Buy in", [cash], button="Record the buy-in")


def _seated(typed: Typed) -> Seat | list[Order]:
    patron, looks, brought = typed.maybe("patron"), typed.maybe("looks"), typed.maybe_amount("brought") or 0
    if patron and looks:
        raise Mistyped("looks", "Give a patron, or describe a guest, and not both.")
    if looks:
        return [Order(Describe(typed.table, typed.seat, brought), describing(looks))]
    return Seat(typed.table, typed.seat, patron, brought)


@action(f"{AT}/sit", _seated)
def sit(page: Page) -> Form:
    search = page.given.get("find", "").strip()
    found = page.ask(FindPatrons(search)) if search else []
    names = [(each.patron, f"{each.name} ({each.patron})") for each in found]
    fields = [
        Field("patron", "Patron's id", options=names, hint="Leave it empty for a guest."),
        Field("looks", "Or a guest's description", hint="Such as red jacket. Their cash then adds up across tables."),
        Field("brought", "Chips that they bring", "amount"),
    ]
    form = _at_a_seat(page, "Seat a player", fields, button="Seat them")
    return replace(form, template="sit.html", more={"search": search, "found": found})


@action(f"{AT}/marker", lambda typed: IssueMarker(typed.table, _patron(typed), typed.amount("amount")))
def marker(page: Page) -> Form:
    amount = Field("amount", "Amount", "amount", _steps(_live(page).line.minimum, 12)[4:])
    return _at_a_seat(page, "Issue a marker", [amount], signed=True, button="Issue the marker")


def _repaid(typed: Typed) -> RepayMarker:
    if (paid_in := typed.text("paid_in")) not in ("chips", "cash"):
        raise Mistyped("paid_in", "Choose one of these.")
    return RepayMarker(typed.table, _patron(typed), typed.amount("amount"), "chips" if paid_in == "chips" else "cash")


@action(f"{AT}/repay", _repaid)
def repay(page: Page) -> Form:
    fields = [
        Field("amount", "Amount", "amount"),
        Field("paid_in", "Paid in", "choice", [("chips", "Chips"), ("cash", "Cash")]),
    ]
    return _at_a_seat(page, "Repay a marker", fields, signed=True)


def _patron(typed: Typed) -> str:
    if is_guest(player := typed.text("player")):
        raise Mistyped("", "A marker is for a patron. Name this guest first.")
    return player


@action(f"{AT}/colour-up", lambda typed: ColourUp(typed.table, typed.seat, typed.chips("chips")))
def colour_up(page: Page) -> Form:
    return _at_a_seat(page, "Colour up", [Field("chips", "The chips that they are given", "chips")])


@action(f"{AT}/toke", lambda typed: Toke(typed.table, typed.seat, typed.amount("amount")))
def toke(page: Page) -> Form:
    return _at_a_seat(page, "A toke", [Field("amount", "Amount", "amount")])


@action(
    f"{AT}/move",
    lambda typed: Move(
        typed.table, typed.seat, typed.spot("to_seat"), typed.maybe("to_table"), typed.maybe_amount("seen")
    ),
)
def move(page: Page) -> Form:
    others = [(name, name) for name, dealer in page.casino.tables.items() if dealer and name != page.given["table"]]
    fields = [
        Field("to_table", "To", "choice", [("", "This table"), *others]),
        Field("to_seat", "Seat", "number"),
        _SEEN,
    ]
    return _at_a_seat(page, "Move", fields, button="Move them")


@action(f"{AT}/leave", lambda typed: Leave(typed.table, typed.seat, typed.maybe_amount("seen")))
def leave(page: Page) -> Form:
    return _at_a_seat(page, "Leave", [_SEEN], button="They have left")


def _round(typed: Typed) -> Play:
    """A round by its results, in the words that the command line takes."""
    bets, results, word = [], [], typed.casino.currency.word
    for seat in spots.SEATS:
        result, net = typed.maybe(f"result.{seat}"), typed.maybe(f"net.{seat}")
        if result not in (None, *RESULTS) or (result and net):
            raise Mistyped(f"bet.{seat}", "Give this seat one result, or else its net.")
        if result or net:
            bets.append(f"{seat}={word(typed.amount(f'bet.{seat}'))}")
            results.append(
                f"{seat}.{result}" if result else f"{seat}.net={word(typed.amount(f'net.{seat}', signed=True))}"
            )
    if not bets:
        raise Mistyped("", "Give the result of each seat that played.")
    return Play(typed.table, " ".join([*bets, *results]))


@action("/table/{table}/round", _round)
def key_a_round(page: Page) -> Form:
    live = _live(page)
    felt, last = live.felt, live.last_bets
    seats = {seat: sitter for seat, sitter in sorted(live.seats.items()) if seat in spots.SEATS}
    if felt.boxes and not (felt.settled or felt.void):
        raise Refusal("mid-round", f"Round {felt.round} is being keyed card by card. Finish it at the console.")
    number = felt.round + (felt.settled or felt.void)
    return Form(
        f"{felt.table}, round {number}",
        url("table", felt.table, "round"),
        [
            Field(f"bet.{seat}", "Bet", "amount", value=f"{last[seat].normalize():f}" if seat in last else "")
            for seat in seats
        ],
        provided=Provided(felt.table, {seat: sitter.player for seat, sitter in seats.items()}, number),
        button="Record the round",
        template="round.html",
        more={
            "seats": seats,
            "results": [(each, each.replace("-", " ").capitalize()) for each in RESULTS],
            "table": felt.table,
        },
    )
