from typing import Annotated, Literal

from cli.app.arguments import ChipsOption, MaybeReason, Reason, ShiftOption, TableName, argument, flag, number, option
from cli.app.options import writes
from cli.app.reply import Reply
from cli.client.session import Podium
from cli.importers.rule_sets import rule_set
from engine.commands.recounts import RecountTray
from engine.commands.tables import ChangeLimits, CloseTable, CountTray, OpenTable, RollTable, RotateDealers
from engine.refusal import Refusal, quoted

_MIN, _MAX = option("--min", "AMOUNT", "The least opening bet."), option("--max", "AMOUNT", "The most.")


@writes(
    "table open BJ1 --rules house --min 5 --max 500 --dealer dan --chips 100x200,25x400,5x400 --sign dan --as bob",
    late=True,
)
def open_table(
    podium: Podium,
    table: TableName,
    minimum: Annotated[str, _MIN],
    maximum: Annotated[str, _MAX],
    dealer: Annotated[str, option("--dealer", "NAME", "The dealer, who signs the opener.")],
    chips: ChipsOption,
    rules: Annotated[str, option("--rules", "PRESET|FILE", "See `pitbook rules list`.")] = "house",
    shoe: Annotated[
        Literal["live", "virtual"], option("--shoe", "live|virtual", "Real cards keyed in, or dealt by Pitbook.")
    ] = "live",
    log: Annotated[Literal["hands", "none"], option("--log", "hands|none", "Whether each hand is recorded.")] = "hands",
) -> Reply:
    """Open a table in the newest shift, with its counted opener. A boss and the dealer sign."""
    limits = podium.amount(minimum), podium.amount(maximum)
    command = OpenTable(
        table, *rule_set(rules), *limits, dealer, podium.chips(chips), shoe == "virtual", log == "hands"
    )
    return Reply.recorded(podium.record(command))


@writes("table count BJ1 --chips 100x195,25x410,5x380 --sign dan --as bob", late=True)
def count(podium: Podium, table: TableName, chips: ChipsOption) -> Reply:
    """A spot count: measures the tray's variance so far, and changes nothing. A boss and the dealer sign."""
    return Reply.recorded(podium.record(CountTray(table, podium.chips(chips))))


@writes(
    'table log BJ1 off --chips 100x195,25x410 --happened 22:10 --reason "Terminal down" --sign dan --as bob',
    "table log BJ1 on --chips 100x190,25x425 --sign dan --as bob",
    late=True,
)
def log(
    podium: Podium,
    table: TableName,
    switch: Annotated[Literal["on", "off"], argument("on|off", "Whether hands are logged from here on.")],
    chips: ChipsOption,
    reason: MaybeReason = None,
) -> Reply:
    """Switch the hand log off or on, with a count: for when a terminal is down.

    The win in between is taken from the two counts. Buy-ins, slips and markers of that time are still keyed, with
    --happened if they come from paper. A boss and the dealer sign.
    """
    return Reply.recorded(podium.record(CountTray(table, podium.chips(chips), switch == "on", reason)))


@writes("table roll BJ1 --chips 100x195,25x410,5x380 --sign dan --as bob", late=True)
def roll(podium: Podium, table: TableName, chips: ChipsOption) -> Reply:
    """Move a table into the newer shift on one count. Its players and shoe stay, and its box is changed.

    Correct its rounds and buy-ins first: after this, only a miscount can be mended.
    """
    return Reply.recorded(podium.record(RollTable(table, podium.chips(chips))))


@writes("table close BJ1 --chips 100x195,25x410,5x380 --sign dan --as bob", late=True)
def close(podium: Podium, table: TableName, chips: ChipsOption) -> Reply:
    """Close a table, with its counted closer. A boss and the dealer sign.

    Correct its rounds and buy-ins first: after this, only a miscount can be mended.
    """
    return Reply.recorded(podium.record(CloseTable(table, podium.chips(chips))))


@writes('table recount BJ1 --chips 100x195,25x430,5x380 --reason "Missed a stack of 25s" --sign dan --as bob')
def recount(
    podium: Podium,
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
    return Reply.recorded(podium.record(RecountTray(table, podium.chips(chips), reason, shift, opener, position)))


@writes("table limits BJ1 --min 10 --max 1000 --as bob", late=True)
def limits(
    podium: Podium,
    table: TableName,
    minimum: Annotated[str | None, _MIN] = None,
    maximum: Annotated[str | None, _MAX] = None,
    reason: MaybeReason = None,
) -> Reply:
    """Change a table's limits. For a boss."""
    return Reply.recorded(
        podium.record(ChangeLimits(table, podium.maybe_amount(minimum), podium.maybe_amount(maximum), reason))
    )


@writes("dealer rotate BJ1=eve BJ2=dan --as bob", late=True)
def rotate(
    podium: Podium, posts: Annotated[list[str], argument("TABLE=DEALER...", "Each table's next dealer.")]
) -> Reply:
    """Change the dealers of one table or several, in one step. Whoever is left without a table is on a break."""
    pairs = [post.partition("=")[::2] for post in posts]
    for post, pair in zip(posts, pairs, strict=True):
        if not all(pair):
            raise Refusal("usage", f"{quoted(post)} is not a table and a dealer. Write it like BJ1=eve.")
    return Reply.recorded(podium.record(RotateDealers(tuple(pairs))))
