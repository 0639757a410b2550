from typing import Annotated

from cli.app.arguments import MaybeReason, Reason, RoundOption, SeatOption, TableName, argument, flag, option, within
from cli.app.options import writes
from cli.app.reply import Reply, felt_picture
from cli.client.session import Podium
from engine.commands.corrections import Amend, Mispay, Undo, Void
from engine.commands.play import Play
from engine.commands.reversals import Reverse

Words = Annotated[list[str], argument("WORD...", "The words of a round, in the order of the felt.")]
Override = Annotated[bool, flag("--override", "A boss lets a bet outside the limits stand.")]


@writes("play BJ1 1=25 3=50 KS 5H 6D 9C 6S stand double TD 9S 8C --as dan", "play BJ1 same --as dan", late=True)
def play(
    podium: Podium, table: TableName, words: Words, override: Override = False, reason: MaybeReason = None
) -> Reply:
    """Record a round, or any part of one, as words.

    \b
    Bets       3=50  3.pairs=5  3.three=5  same
    Cards      KS  10h  7   one to each box, the dealer's, one more to each box
    Insurance  3.insure  3.insure=10  3.even
    The peek   clear, or the hole card if it makes a blackjack
    Decisions  hit  stand  double  split  surrender   (h s d p r)
    The shoe   shuffle  burn  go   (go makes a virtual shoe deal)
    Checks     dealer=19  staked=85

    A call's words are all accepted or all refused. The answer shows what is awaited next.
    """
    answer = podium.record(Play(table, " ".join(words), override, reason))
    return Reply(answer, picture=felt_picture(answer))


@writes('undo BJ1 --reason "Wrong card" --as dan')
def undo(podium: Podium, table: TableName, reason: Reason) -> Reply:
    """Take back the last `play` call, and again, back to the round's start.

    If that call settled the round, a boss and a second person sign. For an earlier round, use `amend`.
    """
    answer = podium.record(Undo(table, reason))
    return Reply(answer, Reply.recorded(answer).text, felt_picture(answer))


@writes('amend BJ1 --round 12 1=25 KS 6D 9C stand 9S 8C --reason "Keyed 5C for 9C" --sign dan --as bob')
def amend(
    podium: Podium, table: TableName, words: Words, round: RoundOption, reason: Reason, override: Override = False
) -> Reply:
    """The play was right and the keying was wrong: give a settled round's words again, whole.

    `pitbook replay TABLE ROUND` prints the words to start from. A boss and a second person sign, and a manager if it
    moves a large amount or reaches back past a count.
    """
    return Reply.recorded(podium.record(Amend(table, round, " ".join(words), reason, override)))


@writes('void BJ1 --round 12 --reason "Misdeal" --sign dan --as bob')
def void(podium: Podium, table: TableName, round: RoundOption, reason: Reason) -> Reply:
    """Cancel a round, running or settled: whatever it paid or took goes back. Signed as `amend` is."""
    return Reply.recorded(podium.record(Void(table, round, reason)))


@writes('mispay BJ1 --round 12 --seat 3 --net 50 --reason "Paid a loser" --sign dan --as bob')
def mispay(
    podium: Podium,
    table: TableName,
    round: RoundOption,
    seat: SeatOption,
    net: Annotated[str, option("--net", "AMOUNT", "All that the seat really gained; negative for a loss.")],
    reason: Reason,
) -> Reply:
    """The keying was right and the payout was wrong: record what a seat really got.

    When the money is put right, give `mispay` again with what was due. Signed as `amend` is.
    """
    real = podium.casino.currency.parse(net, signed=True)
    return Reply.recorded(podium.record(Mispay(table, round, seat, real, reason)))


@writes('reverse 214 --reason "Keyed 5000 for 500" --sign mia --as bob')
def reverse(
    podium: Podium,
    position: Annotated[
        int, argument("POSITION", "The entry: see `pitbook log --money --table BJ1`.", callback=within(1, 2**62))
    ],
    reason: Reason,
) -> Reply:
    """Cancel a mis-keyed buy-in, marker, repayment or toke. Then key it again, rightly. Signed as `amend` is."""
    return Reply.recorded(podium.record(Reverse(position, reason)))
