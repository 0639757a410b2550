from typing import Annotated

from cli.app.arguments import Reason, TableName, argument, flag, number
from cli.app.options import LATE, SIGNED
from cli.app.reply import Reply
from cli.app.showing import listing
from cli.app.verbs import verb
from cli.client.session import Session
from engine.commands.dealers import EndRotation, RotateDealers, StoreRotation
from engine.commands.mended_rotations import MendRotation
from engine.refusal import Facts, Refusal, quoted
from engine.streams.casino import Stop
from ledger.reports.rotations import ShowRotations


@verb(
    "dealer rotate BJ1=eve BJ2=dan --as bob",
    "dealer rotate --store BJ1 BJ2 break=fay --as bob",
    "dealer rotate BJ1 --as bob",
    takes=LATE,
)
def rotate(
    session: Session,
    posts: Annotated[
        list[str] | None, argument("TABLE[=DEALER]...", "Each table's next dealer, or a table of each rotation.")
    ] = None,
    store: Annotated[
        bool, flag("--store", "Store a rotation instead: its tables in order, and break=NAME for who rests now.")
    ] = False,
    end: Annotated[bool, flag("--end", "Forget this table's rotation instead.")] = False,
) -> Reply:
    """Change the dealers of one table or several, in one step. Whoever is left without a table is on a break.

    With no dealer named, everyone in that table's stored rotation moves on. If there is only one, it needs no table.
    """
    typed = posts or []
    if store and end:
        raise Refusal("usage", "Give --store or --end, and not both.")
    if store:
        return Reply.recorded(session.record(StoreRotation(tuple(map(_stop, typed)))))
    if end:
        return Reply.recorded(session.record(EndRotation(tuple(typed))))
    pairs = tuple(_post(each) for each in typed if "=" in each)
    return Reply.recorded(session.record(RotateDealers(pairs, tuple(each for each in typed if "=" not in each))))


@verb("dealer list")
def list_dealers(session: Session) -> Reply:
    """Show each rotation: who deals where, who is on a break, and who is next.

    A dealer's minutes run on from table to table, until they have had a break.
    """
    return listing(session, ShowRotations())


@verb(
    'dealer mend BJ1 --reason "Eve is not back yet" --as bob',
    'dealer mend BJ1 --first-round 14 --reason "Keyed early" --sign dan --as bob',
    takes=SIGNED,
)
def mend(
    session: Session,
    table: TableName,
    reason: Reason,
    first_round: Annotated[int | None, number("--first-round", "NUMBER", "The new dealer's real first round.")] = None,
) -> Reply:
    """Mend a table's latest rotation, so that each round belongs to whoever really dealt it.

    With no round it has not happened yet, and the whole step is taken back. A boss signs, and whoever gains rounds.
    """
    return Reply.recorded(session.record(MendRotation(table, reason, first_round)))


def _post(typed: str) -> tuple[str, str]:
    table, _, dealer = typed.partition("=")
    if not (table and dealer):
        raise Refusal("usage", f"{quoted(typed)} is not a table and a dealer. Write it like BJ1=eve.")
    return table, dealer


def _stop(typed: str) -> Stop:
    place, named, dealer = typed.partition("=")
    if place.lower() == "break" and dealer:
        return Stop(resting=dealer)
    if named or place.lower() in ("", "break"):
        raise Refusal("usage", f"{quoted(typed)} is neither a table nor someone's break.", Facts("store-rotation"))
    return Stop(place)
