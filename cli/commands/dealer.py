from typing import Annotated

from cli.app.arguments import argument, flag
from cli.app.options import LATE
from cli.app.reply import Reply
from cli.app.verbs import verb
from cli.client.session import Session
from engine.commands.dealers import RotateDealers, StoreRotation
from engine.refusal import Facts, Refusal, quoted
from engine.streams.casino import Stop


@verb(
    "dealer rotate BJ1=eve BJ2=dan --as bob",
    "dealer rotate --store BJ1 BJ2 break=fay --as bob",
    "dealer rotate --as bob",
    takes=LATE,
)
def rotate(
    session: Session,
    posts: Annotated[list[str] | None, argument("TABLE=DEALER...", "Each table's next dealer.")] = None,
    store: Annotated[
        bool, flag("--store", "Store the rotation instead: its tables in order, and break=NAME for who rests now.")
    ] = False,
) -> Reply:
    """Change the dealers of one table or several, in one step. Whoever is left without a table is on a break.

    With no tables, everyone moves on to the next stop of the stored rotation.
    """
    if store:
        return Reply.recorded(session.record(StoreRotation(tuple(map(_stop, posts or ())))))
    return Reply.recorded(session.record(RotateDealers(tuple(map(_post, posts or ())))))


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
