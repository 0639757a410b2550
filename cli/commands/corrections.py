from typing import Annotated

from cli.app.arguments import (
    MaybeReason,
    Override,
    Reason,
    RoundOption,
    SeatOption,
    TableName,
    a_seat,
    argument,
    flag,
    number,
    option,
    within,
)
from cli.app.options import SIGNED
from cli.app.reply import Reply
from cli.app.verbs import verb
from cli.client.session import Session
from engine.blackjack.words import read_card
from engine.commands.amendments import Amend
from engine.commands.corrections import Flag, Mispay, Undo, Void
from engine.commands.reversals import Reverse
from engine.refusal import Refusal, quoted


def _a_seat_or_the_dealer(typed: str) -> int:
    return 0 if typed == "0" else a_seat(typed)


@verb("undo BJ1 --as dan", 'undo BJ1 --reason "Wrong card" --sign dan --as bob', takes=SIGNED)
def undo(session: Session, table: TableName, reason: MaybeReason = None) -> Reply:
    """Take back the last `play` call, and again, back to the round's start.

    Your own call of the last few seconds is a typo, and needs nobody and no reason. Later it needs a reason, and if it
    settled the round, a boss and a second person. For an earlier round, use `amend`.
    """
    return Reply.recorded(session.play(Undo(table, reason or "")))


@verb(
    "amend BJ1 --round 12 --seat 5 --stake 100 --as dan",
    "amend BJ1 --round 12 --card 5C=9C --sign dan --as bob",
    'amend BJ1 --round 12 1=25 KS 6D 9C stand 9S 8C --reason "Missed a seat" --sign dan --as bob',
    takes=SIGNED,
)
def amend(
    session: Session,
    table: TableName,
    round: RoundOption,
    words: Annotated[list[str] | None, argument("WORD...", "All the words of a settled round.")] = None,
    seat: Annotated[
        int | None, option("--seat", "SEAT", "Whose stake or card. 0 is the dealer.", parser=_a_seat_or_the_dealer)
    ] = None,
    stake: Annotated[str | None, option("--stake", "AMOUNT", "What the seat really bet.")] = None,
    card: Annotated[str | None, option("--card", "KEYED=REAL", "One wrong card, such as 5C=9C.")] = None,
    nth: Annotated[int | None, number("--nth", "N", "Which one, where that card came several times.")] = None,
    reason: MaybeReason = None,
    override: Override = False,
) -> Reply:
    """The play was right and the keying was wrong: mend one stake or one card, or give the whole round again.

    One stake or card needs no signature while the round runs, or as a typo. Otherwise a boss and a second person
    sign, and a manager if it moves a large amount or reaches back past a count. `pitbook replay` prints the words.
    """
    command = Amend(
        table,
        round,
        " ".join(words or ()),
        reason or "",
        override,
        seat,
        session.maybe_amount(stake),
        _cards(card),
        nth,
    )
    return Reply.recorded(session.record(command))


def _cards(typed: str | None) -> tuple[str, str] | None:
    if typed is None:
        return None
    keyed, real = map(read_card, typed.partition("=")[::2])
    if not (keyed and real):
        raise Refusal("bad-word", f"{quoted(typed)} is not two cards. Give the keyed one and the real one, like 5C=9C.")
    return keyed, real


@verb('flag BJ1 "Seat 5 bet 100" --as dan', "flag BJ1 --clear --as bob", takes=SIGNED)
def flag_round(
    session: Session,
    table: TableName,
    note: Annotated[list[str] | None, argument("NOTE...", "What is wrong, or what the boss found.")] = None,
    round: Annotated[int | None, number("--round", "NUMBER", "Default: the latest, or with --clear, all.")] = None,
    clear: Annotated[bool, flag("--clear", "A boss has looked, and the round stands.")] = False,
) -> Reply:
    """Ask a boss to look at a round, and play on. It shows in `status` until the round is corrected or cleared."""
    return Reply.recorded(session.record(Flag(table, round, " ".join(note) if note else None, clear)))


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
    """Cancel a mis-keyed buy-in, marker, repayment, payment, toke or colour-up. Signed as `amend` is."""
    return Reply.recorded(session.record(Reverse(position, reason)))
