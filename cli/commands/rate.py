from typing import Annotated

from cli.app.arguments import MaybeReason, Sitter, TableName, flag, option, seat_or_patron
from cli.app.options import LATE
from cli.app.reply import Reply
from cli.app.verbs import verb
from cli.client.session import Session
from engine.commands.ratings import MendVisit, Rate
from engine.refusal import Facts, Refusal


@verb(
    "rate AR1 1 50 --as bob",
    "rate AR1 1 --pause --as bob",
    'rate AR1 --patron P1 --average 75 --with 400 --reason "Bet more than first seen" --as bob',
    takes=LATE,
)
def rate(
    session: Session,
    table: TableName,
    seat: Sitter = None,
    average: Annotated[str | None, option("--average", "AMOUNT", "Their average bet, from now on.")] = None,
    pause: Annotated[bool, flag("--pause", "They are away, and keep the seat.")] = False,
    resume: Annotated[bool, flag("--resume", "They are back, at the same bet.")] = False,
    patron: Annotated[str | None, option("--patron", "ID", "Who. With --reason, it mends their last sitting.")] = None,
    seen: Annotated[str | None, option("--with", "AMOUNT", "The chips that they left with.")] = None,
    reason: MaybeReason = None,
) -> Reply:
    """Rate a player by eye, where hands are not keyed. For a boss.

    The first average holds from the time that they sat down. `leave --with` gives the visit its result.
    With a seat, an average and --reason, the rating so far was wrong, and this one holds for the whole sitting.
    """
    bet = session.maybe_amount(average)
    is_a_mend = patron is not None and (reason is not None or seen is not None)
    if not is_a_mend and seen is None and (bet is not None or pause != resume) and not (pause and resume):
        return Reply.recorded(session.record(Rate(table, seat_or_patron(seat, patron), bet, pause, patron, reason)))
    if patron is None or not is_a_mend or seat is not None or pause or resume:
        raise Refusal(
            "usage",
            "Give a seat or a patron, with --average, --pause or --resume. "
            "For someone who has left, give the patron and --reason, with --average or --with.",
        )
    if reason is None:
        raise Refusal("usage", "Mending a visit needs a reason.", Facts("give-reason"))
    return Reply.recorded(session.record(MendVisit(table, patron, reason, bet, session.maybe_amount(seen))))
