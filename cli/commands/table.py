from typing import Annotated, Literal

from msgspec.structs import replace

from cli.app.arguments import (
    ChipsOption,
    MaybeReason,
    Reason,
    ShiftOption,
    TableName,
    argument,
    flag,
    number,
    option,
)
from cli.app.options import LATE, SIGNED
from cli.app.printing import FormOut, shown_or_printed
from cli.app.reply import Reply, felt_picture
from cli.app.showing import listing, stacked
from cli.app.verbs import verb
from cli.client.session import Session
from cli.importers.rule_sets import rule_set
from cli.render.layouts import tables
from engine.blackjack.settlement import ShoeKind
from engine.commands.mended_openings import MendTerms, Paid, UndoClose
from engine.commands.printing import Subject
from engine.commands.recounts import RecountTray
from engine.commands.tables import (
    ChangeLimits,
    CloseTable,
    CountTray,
    Log,
    ReopenTable,
    RollTable,
)
from ledger.reports.tables import ListCounts, ListTables, ShowTable

_MIN, _MAX = option("--min", "AMOUNT", "The least that a box may bet."), option("--max", "AMOUNT", "The most.")
_Game = Annotated[str | None, option("--game", "NAME", "Any other game than blackjack, for its money.")]
_Rules = Annotated[str | None, option("--rules", "PRESET|FILE", "See `pitbook rules list`. A new table has house.")]
_Shoe = Annotated[
    ShoeKind | None,
    option("--shoe", "live|continuous|virtual", "Real cards from a shoe or a shuffling machine, or Pitbook's own."),
]
_Log = Annotated[
    Log | None, option("--log", "hands|none|money", "Each hand; or no hands but each buy-in; or as at any other game.")
]


@verb(
    "table open BJ1 --rules house --min 5 --max 500 --dealer dan --chips 100x200,25x400,5x400 --sign dan --as bob",
    "table open AR1 --game roulette --min 1 --max 100 --dealer eve --chips 100x100,5x400 --sign eve --as bob",
    "table open BJ1 --dealer dan --chips 100x200,25x400,5x400 --sign dan --as bob",
    takes=LATE,
)
def open_table(
    session: Session,
    table: TableName,
    dealer: Annotated[str, option("--dealer", "NAME", "The dealer, who signs the opener.")],
    chips: ChipsOption,
    minimum: Annotated[str | None, _MIN] = None,
    maximum: Annotated[str | None, _MAX] = None,
    game: _Game = None,
    rules: _Rules = None,
    shoe: _Shoe = None,
    log: _Log = None,
) -> Reply:
    """Open a table in the newest shift, with its counted opener. A boss and the dealer sign.

    It opens as it last was, but for what you give: its game, rules, limits and shoe. A new table needs --min and --max.
    """
    least, most, opener = session.maybe_amount(minimum), session.maybe_amount(maximum), session.chips(chips)
    chosen = None if rules is None else rule_set(rules)
    return Reply.recorded(session.record(ReopenTable(table, dealer, opener, least, most, chosen, shoe, log, game)))


@verb("table show BJ1", "table show BJ1 --at 23:40", "table show BJ1 --at 812")
def show(
    session: Session,
    table: TableName,
    at: Annotated[str | None, option("--at", "POSITION|TIME", "Rebuild the table as it was then.")] = None,
) -> Reply:
    """Draw a table: its felt, its players and what is awaited. Now, or at any past moment."""
    found = session.ask(ShowTable(table, at))
    view = found.figures
    awaits = view.status == "open" and view.log == "hands"
    felt = felt_picture(view if awaits else replace(view, prompt=""))
    shown = tables.table_view(found).sections
    felts = [] if view.log == "money" else [felt]
    return Reply(
        found.flat(),
        picture=lambda width: stacked(shown, width, *(draw(width) for draw in felts), training=found.training),
    )


@verb("table list")
def list_tables(session: Session) -> Reply:
    """List every table, open or closed."""
    return listing(session, ListTables())


@verb("table count BJ1 --chips 100x195,25x410,5x380 --sign dan --as bob", takes=LATE)
def count(session: Session, table: TableName, chips: ChipsOption) -> Reply:
    """A spot count: measures the tray's variance so far, and changes nothing. A boss and the dealer sign."""
    return Reply.recorded(session.record(CountTray(table, session.chips(chips))))


@verb("table counts BJ1", "table counts BJ1 --out opener.pdf --as bob")
def counts(session: Session, table: TableName, shift: ShiftOption = None, out: FormOut = None) -> Reply:
    """List a table's counts, with the variance between each and the one before, or print its opener and closer."""
    subject = Subject("table", table=table, shift=shift)
    return shown_or_printed(session, ListCounts(table, shift), subject, out)


@verb(
    'table recount BJ1 --chips 100x195,25x430,5x380 --reason "Missed a stack of 25s" --sign dan --as bob', takes=SIGNED
)
def recount(
    session: Session,
    table: TableName,
    chips: ChipsOption,
    reason: Reason,
    shift: ShiftOption = None,
    opener: Annotated[bool, flag("--opener", "Mend the opener, not the latest count.")] = False,
    position: Annotated[int | None, number("--count", "POSITION", "Mend this count: see `table counts`.")] = None,
) -> Reply:
    """Mend a miscount, until the day is signed off. Give the whole count again.

    A boss and a second person sign, and a manager if it is large or not the latest count.
    """
    return Reply.recorded(session.record(RecountTray(table, session.chips(chips), reason, shift, opener, position)))


@verb("table limits BJ1 --min 10 --max 1000 --as bob", takes=LATE)
def limits(
    session: Session,
    table: TableName,
    minimum: Annotated[str | None, _MIN] = None,
    maximum: Annotated[str | None, _MAX] = None,
    reason: MaybeReason = None,
    seated_keep: Annotated[
        bool, flag("--seated-keep", "Whoever is seated keeps the old minimum until they leave.")
    ] = False,
) -> Reply:
    """Change a table's limits. For a boss."""
    return Reply.recorded(
        session.record(
            ChangeLimits(table, session.maybe_amount(minimum), session.maybe_amount(maximum), reason, seated_keep)
        )
    )


@verb(
    'table log BJ1 off --chips 100x195,25x410 --happened 22:10 --reason "Terminal down" --sign dan --as bob',
    "table log BJ1 on --chips 100x190,25x425 --sign dan --as bob",
    takes=LATE,
)
def log(
    session: Session,
    table: TableName,
    switch: Annotated[Literal["on", "off"], argument("on|off", "Whether hands are logged from here on.")],
    chips: ChipsOption,
    reason: MaybeReason = None,
) -> Reply:
    """Switch the hand log off or on, with a count: for when a terminal is down.

    The win in between is taken from the two counts. Buy-ins, slips and markers of that time are still keyed, with
    --happened if they come from paper. A boss and the dealer sign.
    """
    return Reply.recorded(session.record(CountTray(table, session.chips(chips), switch == "on", reason)))


@verb("table roll BJ1 --chips 100x195,25x410,5x380 --sign dan --as bob", takes=LATE)
def roll(session: Session, table: TableName, chips: ChipsOption) -> Reply:
    """Move a table into the newer shift on one count. Its players and shoe stay, and its box is changed.

    Correct its rounds and buy-ins first: after this, only a miscount can be mended.
    """
    return Reply.recorded(session.record(RollTable(table, session.chips(chips))))


@verb("table close BJ1 --chips 100x195,25x410,5x380 --sign dan --as bob", takes=LATE)
def close(session: Session, table: TableName, chips: ChipsOption) -> Reply:
    """Close a table, with its counted closer. A boss and the dealer sign.

    Correct its rounds and buy-ins first: after this, only a miscount can be mended.
    """
    return Reply.recorded(session.record(CloseTable(table, session.chips(chips))))


@verb(
    'table mend BJ1 --rules european --reason "Opened with the wrong rules" --sign dan --as bob',
    'table mend AR1 --game roulette --reason "Opened as blackjack" --sign eve --as mia',
    takes=SIGNED,
)
def mend(
    session: Session,
    table: TableName,
    reason: Reason,
    game: _Game = None,
    rules: _Rules = None,
    shoe: _Shoe = None,
    log: _Log = None,
    paid: Annotated[
        Paid | None, option("--paid", "right|keyed", "Where earlier rounds differ: by which rules the dealer paid.")
    ] = None,
) -> Reply:
    """Mend the game, the rules, the shoe or the log that an open table was opened with.

    A boss and the dealer sign. So does a manager if it changes what rounds paid, or leaves less to be checked.
    """
    chosen = None if rules is None else rule_set(rules)
    return Reply.recorded(session.record(MendTerms(table, reason, game, chosen, shoe, log, paid)))


@verb('table resume BJ1 --reason "Closed in place of BJ2" --sign dan --as mia', takes=SIGNED)
def resume(
    session: Session,
    table: TableName,
    reason: Reason,
    dealer: Annotated[str | None, option("--dealer", "NAME", "Who deals it now. Default: whoever did.")] = None,
) -> Reply:
    """Take back the close of the wrong table, until its box is counted. Its players, shoe and box are as they were.

    A manager and the dealer sign.
    """
    return Reply.recorded(session.record(UndoClose(table, reason, dealer)))
