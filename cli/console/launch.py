import os
from contextlib import ExitStack
from typing import Annotated

import typer

from cli.app.arguments import MaybeTable, flag, option
from cli.app.reply import Reply, suits_as_letters
from cli.app.verbs import verb
from cli.client.session import Session
from engine.refusal import Refusal
from ledger.reports.live import WatchTable
from ledger.reports.overview import GetOverview

LockAfter = Annotated[
    float,
    typer.Option(
        "--lock-after",
        metavar="MINUTES",
        envvar="PITBOOK_LOCK_AFTER",
        min=0,
        max=1440,
        help="Lock after this long without a key. 0 never locks.",
    ),
]


@verb("console --as bob", "console BJ1 --quick --as dan", "console BJ1 --quick --reader /dev/ttyUSB0")
def console(
    session: Session,
    table: MaybeTable = None,
    quick: Annotated[bool, flag("--quick", "Start in quick mode: one key a card, and no Enter.")] = False,
    letters: Annotated[bool, flag("--letters", "Show suits as letters, as PITBOOK_SUITS=letters does.")] = False,
    lock_after: LockAfter = 5,
    port: Annotated[
        str | None, option("--reader", "PORT", "Take the cards from a shoe or a scanner on this port.")
    ] = None,
    format: Annotated[
        str | None, option("--reader-format", "NAME|FILE", "words, barcode, bee-tek or your own. Default: those three.")
    ] = None,
) -> Reply:
    """Stay at a table all shift, or watch the whole floor.

    The input line takes the words of a round and every pit command, with the table implied. F1 lists the keys.
    """
    if session.nested:
        raise Refusal("bad-script", "`console` cannot be run from a script or the console.")
    if session.options.as_json:
        raise Refusal("usage", "The console is for people, and has no --json. Programs use `pitbook run - --json`.")
    if not all(map(os.isatty, (0, 1, 2))) or os.environ.get("TERM") == "dumb":
        raise Refusal("usage", "The console needs a terminal. For a pipe or a file, use `pitbook run`.")
    session.ask(GetOverview())
    live = None if table is None else session.ask(WatchTable(table))
    if (port or format) and (not port or live is None or live.felt.shoe.virtual):
        raise Refusal(
            "usage", "A reader needs its port, and a table with real cards: console BJ1 --reader /dev/ttyUSB0"
        )
    session.close()

    from cli.console.app import Console
    from cli.console.scene import Setup

    setup = Setup(
        table=live.line.table if live else None,
        quick=quick,
        letters=letters or suits_as_letters(),
        lock_after=60 * lock_after,
        reader=bool(port),
    )
    app = Console(session.options, setup, session.now)
    with ExitStack() as running:
        if port:
            from cli.reader.formats import load_format
            from cli.reader.port import Reader

            running.enter_context(Reader(port, load_format(format), app.read))
        app.run(mouse=False)
    if app.failure:
        raise app.failure
    return Reply(None, status=app.return_code or 0)
