from typing import Annotated

from cli.app.arguments import Amount, Reason, TableName, argument, flag, number, option, seat_option, table_names
from cli.app.options import LATE
from cli.app.reply import Reply
from cli.app.verbs import verb
from cli.client.session import Session
from engine.commands.pit_log import NotePit, Pay

AboutRound = Annotated[int | None, number("--round", "NUMBER", "The round that it is about.")]


@verb('note "Seat 3 disputes the payout" --table BJ1 --round 12 --as dan', takes=LATE)
def note(
    session: Session,
    text: Annotated[list[str], argument("TEXT...", "It stays in the log for good, so name a patron only by id.")],
    table: Annotated[str | None, option("--table", "TABLE", "Where.", autocompletion=table_names)] = None,
    round: AboutRound = None,
    patron: Annotated[str | None, option("--patron", "ID", "Whom it is about.")] = None,
) -> Reply:
    """Write in the pit log: a dispute, a ruling, or a word for the next shift."""
    return Reply.recorded(session.record(NotePit(" ".join(text), table, round, patron)))


@verb(
    'pay BJ1 --round 12 --seat 3 --amount 50 --reason "The tape shows 20" --sign dan --as mia',
    'pay BJ1 --goodwill --patron P1 --amount 25 --reason "Spilt drink" --sign dan --as mia',
    takes=LATE,
)
def pay(
    session: Session,
    table: TableName,
    amount: Amount,
    reason: Reason,
    round: AboutRound = None,
    seat: Annotated[int | None, seat_option("--seat", "Whose seat it was.")] = None,
    patron: Annotated[str | None, option("--patron", "ID", "Who is paid.")] = None,
    dealt_at: Annotated[str | None, option("--dealt-at", "TABLE", "Where it was, if at another table.")] = None,
    goodwill: Annotated[bool, flag("--goodwill", "Nothing was owed: it counts as a promotion.")] = False,
) -> Reply:
    """Pay a ruling or goodwill from an open tray, however long ago its round. A manager and the dealer sign."""
    command = Pay(table, session.amount(amount), reason, round, seat, patron, dealt_at, goodwill)
    return Reply.recorded(session.record(command))
