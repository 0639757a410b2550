from typing import Annotated

from cli.app.arguments import MaybeReason, Override, TableName, Words, flag
from cli.app.options import LATE
from cli.app.reply import Reply
from cli.app.verbs import verb
from cli.client.session import Session
from engine.commands.play import Play


@verb("play BJ1 1=25 3=50 KS 5H 6D 9C 6S stand double TD 9S 8C --as dan", "play BJ1 same win lose --as dan", takes=LATE)
def play(
    session: Session,
    table: TableName,
    words: Words,
    override: Override = False,
    reason: MaybeReason = None,
    read: Annotated[bool, flag("--read", "These cards came from a reader, and were not keyed.")] = False,
) -> Reply:
    """Record a round, or any part of one, as words.

    \b
    Bets       3=50  3.pairs=5  3.three=5  same  same 3=20 5=0
    Riders     3.behind=10  3.toke=5  3.match=25   follow  decline
    Cards      KS  10h  7   one to each box, the dealer's, one more to each box
    Insurance  3.insure  3.insure=10  3.even
    The peek   clear, or the hole card if it makes a blackjack
    Decisions  hit  stand  double  split  surrender   (h s d p r)
    Results    win  lose  push  blackjack  double-win  double-lose  3.net=-50
    The shoe   shuffle  burn  go   (go makes a virtual shoe deal)
    Checks     dealer=19  staked=85
    Irregular  3.card=KS  draw=KS  3.dead, or any move, with --override --reason

    A call's words are all accepted or all refused. The answer shows what is awaited next.
    """
    return Reply.recorded(session.play(Play(table, " ".join(words), override, reason, read)))
