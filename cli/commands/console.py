import os
from typing import Annotated

import typer

from cli.app.arguments import MaybeTable, flag
from cli.app.reply import Reply, suits_as_letters
from cli.app.verbs import verb
from cli.client.session import Session
from engine.refusal import Refusal
from ledger.api import queries as q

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


@verb("console --as bob", "console BJ1 --quick --as dan")
def console(
    session: Session,
    table: MaybeTable = None,
    quick: Annotated[bool, flag("--quick", "Start in quick mode: one key a card, and no Enter.")] = False,
    letters: Annotated[bool, flag("--letters", "Show suits as letters, as PITBOOK_SUITS=letters does.")] = False,
    lock_after: LockAfter = 5,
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
    session.ask(q.GetOverview())
    table = None if table is None else session.ask(q.WatchTable(table)).line.table
    session.close()

    from cli.console.app import Console
    from cli.console.scene import Setup

    setup = Setup(table=table, quick=quick, letters=letters or suits_as_letters(), lock_after=60 * lock_after)
    app = Console(session.options, setup, session.now)
    app.run(mouse=False)
    if app.failure:
        raise app.failure
    return Reply(None, status=app.return_code or 0)
