"""The options that commands share."""

from functools import partial
from typing import Annotated, Literal

from cli.app.arguments import option

_common = partial(option, rich_help_panel="Common options")

Database = Annotated[
    str | None,
    _common(
        "--db",
        "FILE|URL",
        "The database or the server. Default: PITBOOK_DB, the server that you joined, or your data folder's.",
    ),
]
Actor = Annotated[str | None, _common("--as", "NAME", "Who acts. Default: PITBOOK_AS, or the login.")]
AsJson = Annotated[bool, _common("--json", "", "Answer with one line of JSON.")]
Logs = Annotated[
    Literal["json", "plain"] | None, _common("--logs", "json|plain", "Log to standard error. Default: PITBOOK_LOGS.")
]
Key = Annotated[str | None, _common("--id", "KEY", "Makes a retry safe: the same key is never recorded twice.")]
Signers = Annotated[list[str] | None, option("--sign", "NAME", "Another signer. Repeat it for each.")]
Happened = Annotated[str | None, _common("--happened", "TIME", "Keyed late, from paper: when it really was.")]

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
