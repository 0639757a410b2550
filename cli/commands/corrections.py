from typing import Annotated

from cli.app.arguments import (
    Override,
    Reason,
    RoundOption,
    SeatOption,
    TableName,
    Words,
    argument,
    option,
    within,
)
from cli.app.options import SIGNED
from cli.app.reply import Reply
from cli.app.verbs import verb
from cli.client.session import Session
from engine.commands.corrections import Amend, Mispay, Undo, Void
from engine.commands.reversals import Reverse


@verb('undo BJ1 --reason "Wrong card" --as dan', takes=SIGNED)
def undo(session: Session, table: TableName, reason: Reason) -> Reply:
    """Take back the last `play` call, and again, back to the round's start.

    If that call settled the round, a boss and a second person sign. For an earlier round, use `amend`.
    """
    return Reply.recorded(session.play(Undo(table, reason)))


@verb('amend BJ1 --round 12 1=25 KS 6D 9C stand 9S 8C --reason "Keyed 5C for 9C" --sign dan --as bob', takes=SIGNED)
def amend(
    session: Session, table: TableName, words: Words, round: RoundOption, reason: Reason, override: Override = False
) -> Reply:
    """The play was right and the keying was wrong: give a settled round's words again, whole.

    `pitbook replay TABLE ROUND` prints the words to start from. A boss and a second person sign, and a manager if it
    moves a large amount or reaches back past a count.
    """
    return Reply.recorded(session.record(Amend(table, round, " ".join(words), reason, override)))


@verb('void BJ1 --round 12 --reason "Misdeal" --sign dan --as bob', takes=SIGNED)
def void(session: Session, table: TableName, round: RoundOption, reason: Reason) -> Reply:
    """Cancel a round, running or settled: whatever it paid or took goes back. Signed as `amend` is."""
    return Reply.recorded(session.record(Void(table, round, reason)))


@verb('mispay BJ1 --round 12 --seat 3 --net 50 --reason "Paid a loser" --sign dan --as bob', takes=SIGNED)
def mispay(
    session: Session,
    table: TableName,
    round: RoundOption,
    seat: SeatOption,
    net: Annotated[str, option("--net", "AMOUNT", "All that the seat really gained; negative for a loss.")],
    reason: Reason,
) -> Reply:
    """The keying was right and the payout was wrong: record what a seat really got.

    When the money is put right, give `mispay` again with what was due. Signed as `amend` is.
    """
    real = session.currency.parse(net, signed=True)
    return Reply.recorded(session.record(Mispay(table, round, seat, real, reason)))


@verb('reverse 214 --reason "Keyed 5000 for 500" --sign mia --as bob', takes=SIGNED)
def reverse(
    session: Session,
    position: Annotated[
        int, argument("POSITION", "The entry: see `pitbook log --money --table BJ1`.", callback=within(1, 2**62))
    ],
    reason: Reason,
) -> Reply:
    """Cancel a mis-keyed buy-in, marker, repayment or toke. Then key it again, rightly. Signed as `amend` is."""
    return Reply.recorded(session.record(Reverse(position, reason)))
