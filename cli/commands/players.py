from typing import Annotated, Literal

from cli.app.arguments import (
    Description,
    MaybeTable,
    Out,
    Reason,
    a_seat,
    argument,
    number,
    option,
    seat_option,
)
from cli.app.options import SIGNED
from cli.app.reply import Reply
from cli.app.showing import listing
from cli.app.verbs import verb
from cli.client.session import Session
from engine.commands.reassigning import Reassign
from ledger.api.requests import Private, describing
from ledger.reports.players import ListPlayers


@verb("players", "players BJ1")
def players(session: Session, at: MaybeTable = None, out: Out = None) -> Reply:
    """Who is playing: each whole visit across tables, largest first."""
    return listing(session, ListPlayers(at), out)


@verb(
    'reassign BJ1 3 --to P2 --reason "The wrong card was handed in" --sign dan --as bob',
    'reassign BJ1 P1 --guest "red jacket" --reason "Not P1" --sign dan --as bob',
    'reassign --entry 214 --to-seat 4 --reason "Keyed for the wrong seat" --sign dan --as bob',
    takes=SIGNED,
)
def reassign(
    session: Session,
    reason: Reason,
    table: MaybeTable = None,
    seat: Annotated[
        int | None, argument("SEAT", "The sitting in this seat, or this patron's last.", parser=a_seat)
    ] = None,
    patron: Annotated[str | None, option("--patron", "ID", "This patron's last sitting at the table.")] = None,
    entry: Annotated[
        int | None, number("--entry", "POSITION", "One buy-in, toke, colour-up or rating.", most=2**62)
    ] = None,
    to: Annotated[str | None, option("--to", "ID", "The patron whose it really was.")] = None,
    to_seat: Annotated[int | None, seat_option("--to-seat", "It was really the player in this seat's.")] = None,
    guest: Description = None,
    markers: Annotated[
        Literal["move", "keep"] | None, option("--markers", "move|keep", "Whether the sitting's markers go with it.")
    ] = None,
) -> Reply:
    """Mend the wrong player on a sitting, a buy-in or a rating, until the sign-off.

    Ratings, comps, visits and large cash follow. A boss and a second person sign, and a manager for a large amount, a
    marker, large cash or an excluded patron.
    """
    command = Reassign(reason, entry, table, seat, patron, to, to_seat, guest is not None, markers)
    return Reply.recorded(session.record(command, Private() if guest is None else describing(guest)))
