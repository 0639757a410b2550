from typing import Annotated

from cli.app.arguments import (
    Amount,
    ChipsOption,
    Description,
    SeatNumber,
    Sitter,
    SitterOption,
    TableName,
    a_seat,
    argument,
    flag,
    option,
    seat_option,
    seat_or_patron,
)
from cli.app.options import LATE
from cli.app.reply import Reply
from cli.app.verbs import verb
from cli.client.session import Session
from engine.commands.guests import Describe
from engine.commands.seating import BuyIn, ColourUp, Leave, Move, Seat, Toke
from engine.refusal import Facts, Refusal, did_you_mean, quoted
from ledger.api.requests import describing
from ledger.reports.guests import ListGuests
from ledger.reports.patrons import FindPatrons, NamedPatron

_MOST_OFFERED = 6


@verb(
    "seat BJ1 3 --patron P1 --brought 200 --as bob",
    "seat BJ1 3 example patron --as dan",
    'seat BJ1 3 --guest "red jacket" --as dan',
    "seat BJ1 3.behind --patron P2 --as dan",
    takes=LATE,
)
def seat(
    session: Session,
    table: TableName,
    seat: SeatNumber,
    name: Annotated[
        list[str] | None, argument("NAME...", "A patron, by enough of their name to be the only one.")
    ] = None,
    patron: Annotated[str | None, option("--patron", "ID", "Who. Default: a new guest.")] = None,
    brought: Annotated[str, option("--brought", "AMOUNT", "The chips that they came with.")] = "0",
    same_as: Annotated[int | None, seat_option("--same-as", "Another box for the player in that seat.")] = None,
    guest: Description = None,
) -> Reply:
    """Seat a patron or a guest. A bet or a buy-in at an empty seat seats a guest by itself.

    Naming a patron for a guest's seat says who that guest is. If it is someone new, `leave` first.
    A guest who is given the same description at each table has their cash added up, until they are named.
    """
    if guest is not None:
        if name or patron is not None or same_as is not None:
            raise Refusal("usage", "Give a description or say who it is, not both.")
        return _described(session, Describe(table, seat, session.amount(brought)), guest)
    if name and patron is not None:
        raise Refusal("usage", "Give a name or --patron, not both.")
    found = _called(session, " ".join(name)) if name else None
    command = Seat(table, seat, found.patron if found else patron, session.amount(brought), same_as)
    return Reply.recorded(session.record(command), f"{found.patron} is {found.name}." if found and found.name else "")


def _described(session: Session, command: Describe, description: str) -> Reply:
    """A slip in the wording would make two guests of one, so any that is nearly the same is pointed out."""
    receipt = session.record(command, describing(description))
    others = [each.description for each in session.ask(ListGuests()) if each.player != getattr(receipt, "player", None)]
    hint = did_you_mean(description, others)
    return Reply.recorded(receipt, hint and f"Another guest has much the same description.{hint} If so, give it again.")


def _called(session: Session, name: str) -> NamedPatron:
    found = session.ask(FindPatrons(name))
    if not found:
        raise Refusal("unknown-patron", f"No patron's name has {quoted(name)}.", Facts("add-patron"))
    if len(found) > 1:
        some = ", ".join(f"{line.name or 'no name'} ({line.patron})" for line in found[:_MOST_OFFERED])
        more = ", and more" if len(found) > _MOST_OFFERED else ""
        raise Refusal("unknown-patron", f"{quoted(name)} could be {some}{more}.", Facts("name-patron"))
    return found[0]


@verb("move BJ1 3 5 --as dan", "move BJ1 3 1 --to BJ2 --as bob", takes=LATE)
def move(
    session: Session,
    table: TableName,
    seat: Sitter = None,
    *,
    to_seat: Annotated[int, argument("NEW_SEAT", "Where they go.", parser=a_seat)],
    to_table: Annotated[str | None, option("--to", "TABLE", "At another table.")] = None,
    seen: Annotated[str | None, option("--with", "AMOUNT", "The chips seen going there.")] = None,
    patron: SitterOption = None,
) -> Reply:
    """Move a player to another seat, or another table."""
    command = Move(table, seat_or_patron(seat, patron), to_seat, to_table, session.maybe_amount(seen), patron)
    return Reply.recorded(session.record(command))


@verb("leave BJ1 3 --with 450 --as dan", "leave BJ1 P1 --as dan", takes=LATE)
def leave(
    session: Session,
    table: TableName,
    seat: Sitter = None,
    seen: Annotated[str | None, option("--with", "AMOUNT", "The chips seen leaving.")] = None,
    box_only: Annotated[bool, flag("--box-only", "They give up this box, and keep their others.")] = False,
    patron: SitterOption = None,
) -> Reply:
    """A player leaves the table."""
    command = Leave(table, seat_or_patron(seat, patron), session.maybe_amount(seen), box_only, patron)
    return Reply.recorded(session.record(command))


@verb(
    "buy-in BJ1 3 500 --as dan", "buy-in BJ1 --seat 3 --cash 500 --as dan", "buy-in AR1 --cash 200 --as eve", takes=LATE
)
def buy_in(
    session: Session,
    table: TableName,
    cash: Annotated[str, option("--cash", "AMOUNT", "The cash dropped.")],
    seat: Annotated[int | None, seat_option("--seat", "Whose. Not needed where only the money is logged.")] = None,
    patron: Annotated[str | None, option("--patron", "ID", "Whose, in place of a seat.")] = None,
) -> Reply:
    """A player buys chips with cash. If it is mis-keyed, `reverse` its entry."""
    return Reply.recorded(session.record(BuyIn(table, seat or 0, session.amount(cash), patron)))


@verb("colour-up BJ1 3 --chips 1000x5,500x1 --sign bob --as dan", takes=LATE)
def colour_up(
    session: Session, table: TableName, chips: ChipsOption, seat: Sitter = None, patron: SitterOption = None
) -> Reply:
    """A player changes small chips for large ones. Give the chips that they get.

    If a second person signs, it vouches for what the player leaves with. If it is mis-keyed, `reverse` its entry.
    """
    return Reply.recorded(session.record(ColourUp(table, seat_or_patron(seat, patron), session.chips(chips), patron)))


@verb("toke BJ1 3 5 --as dan", takes=LATE)
def toke(
    session: Session,
    table: TableName,
    amount: Amount,
    seat: Annotated[int | None, seat_option("--seat", "Whose, if it is known.")] = None,
    patron: SitterOption = None,
) -> Reply:
    """A player tips the dealer. A bet for the dealer is a word of the round, such as 3.toke=5."""
    return Reply.recorded(session.record(Toke(table, seat or 0, session.amount(amount), patron)))
