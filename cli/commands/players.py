from typing import Annotated

from cli.app.arguments import Amount, SeatNumber, SeatOption, TableName, argument, flag, number, option, within
from cli.app.options import writes
from cli.app.reply import Reply
from cli.client.session import Podium
from engine.commands.players import BuyIn, Leave, Move, Seat, Toke


@writes("seat BJ1 3 --patron P1 --brought 200 --as bob", late=True)
def seat(
    podium: Podium,
    table: TableName,
    seat: SeatNumber,
    patron: Annotated[str | None, option("--patron", "ID", "Who. Default: a new guest.")] = None,
    brought: Annotated[str, option("--brought", "AMOUNT", "The chips that they came with.")] = "0",
    same_as: Annotated[
        int | None, number("--same-as", "SEAT", "Another box for the player in that seat.", most=7)
    ] = None,
) -> Reply:
    """Seat a patron or a guest. A bet or a buy-in at an empty seat seats a guest by itself.

    Naming a patron for a guest's seat says who that guest is. If it is someone new, `leave` first.
    """
    return Reply.recorded(podium.record(Seat(table, seat, patron, podium.amount(brought), same_as)))


@writes("move BJ1 3 5 --as dan", "move BJ1 3 1 --to BJ2 --as bob", late=True)
def move(
    podium: Podium,
    table: TableName,
    seat: SeatNumber,
    to_seat: Annotated[int, argument("NEW_SEAT", "Where they go.", callback=within(1, 7))],
    to_table: Annotated[str | None, option("--to", "TABLE", "At another table.")] = None,
) -> Reply:
    """Move a player to another seat, or another table."""
    return Reply.recorded(podium.record(Move(table, seat, to_seat, to_table)))


@writes("leave BJ1 3 --with 450 --as dan", late=True)
def leave(
    podium: Podium,
    table: TableName,
    seat: SeatNumber,
    seen: Annotated[str | None, option("--with", "AMOUNT", "The chips seen leaving.")] = None,
    box_only: Annotated[bool, flag("--box-only", "They give up this box, and keep their others.")] = False,
) -> Reply:
    """A player leaves the table."""
    return Reply.recorded(podium.record(Leave(table, seat, podium.maybe_amount(seen), box_only)))


@writes("buy-in BJ1 --seat 3 --cash 500 --as dan", late=True)
def buy_in(
    podium: Podium,
    table: TableName,
    seat: SeatOption,
    cash: Annotated[str, option("--cash", "AMOUNT", "The cash dropped.")],
) -> Reply:
    """A player buys chips with cash. If it is mis-keyed, `reverse` its entry."""
    return Reply.recorded(podium.record(BuyIn(table, seat, podium.amount(cash))))


@writes("toke BJ1 --seat 3 --amount 5 --as dan", late=True)
def toke(podium: Podium, table: TableName, seat: SeatOption, amount: Amount) -> Reply:
    """A player tips the dealer."""
    return Reply.recorded(podium.record(Toke(table, seat, podium.amount(amount))))
