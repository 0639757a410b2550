"""The options that commands share."""

from typing import Annotated, Literal

import typer

_PANEL = "Common options"
Database = Annotated[
    str | None,
    typer.Option(
        "--db",
        metavar="FILE|URL",
        help="The database or the server. Default: PITBOOK_DB, or your data folder's.",
        rich_help_panel=_PANEL,
    ),
]
Actor = Annotated[
    str | None,
    typer.Option("--as", metavar="NAME", help="Who acts. Default: PITBOOK_AS, or the login.", rich_help_panel=_PANEL),
]
AsJson = Annotated[
    bool, typer.Option("--json", metavar="", help="Answer with one line of JSON.", rich_help_panel=_PANEL)
]
Logs = Annotated[
    Literal["json", "plain"] | None,
    typer.Option(
        "--logs", metavar="json|plain", help="Log to standard error. Default: PITBOOK_LOGS.", rich_help_panel=_PANEL
    ),
]
Key = Annotated[
    str | None,
    typer.Option(
        "--id", metavar="KEY", help="Makes a retry safe: the same key is never recorded twice.", rich_help_panel=_PANEL
    ),
]
Signers = Annotated[
    list[str] | None, typer.Option("--sign", metavar="NAME", help="Another signer. Repeat it for each.")
]
Happened = Annotated[
    str | None,
    typer.Option(
        "--happened", metavar="TIME", help="Keyed late, from paper: when it really was.", rich_help_panel=_PANEL
    ),
]


PLAIN = ("db", "actor", "as_json", "logs")
KEYED = (*PLAIN, "key")
SIGNED = ("signers", *KEYED)
LATE = (*SIGNED, "happened")
"""For what happens on the floor, and so may be keyed afterwards."""


def every_option(
    signers: Signers = None,
    db: Database = None,
    actor: Actor = None,
    as_json: AsJson = False,
    logs: Logs = None,
    key: Key = None,
    happened: Happened = None,
) -> None:
    """Typer makes the options from this, once, and each command takes those that it needs."""
