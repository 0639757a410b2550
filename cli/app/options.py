"""Turns a function of the podium into a command, with the options that all commands share."""

from collections.abc import Callable
from inspect import Parameter, Signature, signature
from typing import Annotated, Any, Literal

import typer
from msgspec import Struct

from cli.app.reply import Reply
from cli.client.session import Podium

Function = Callable[..., Reply]

_PANEL = "Common options"
Database = Annotated[
    str | None,
    typer.Option(
        "--db",
        metavar="FILE|URL",
        help="The database. Default: PITBOOK_DB, or your data folder's.",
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

_READING = {"db": Database, "actor": Actor, "as_json": AsJson, "logs": Logs}
_WRITING = {"signers": Signers, **_READING, "key": Key}


class Verb(Struct, frozen=True):
    function: Function
    examples: tuple[str, ...]
    shared: dict[str, Any]

    @property
    def writes(self) -> bool:
        return "signers" in self.shared

    def command(self, name: str, panel: str | None) -> Any:
        """Built only when it is asked for: building them all would slow every start."""

        def call(context: typer.Context, **given: Any) -> Reply:
            podium: Podium = context.obj
            shared = {option: given.pop(option) for option in self.shared}
            podium.options = podium.options.under(shared | {"signers": tuple(shared.get("signers") or ())})
            podium.doing.command, podium.doing.writes, podium.doing.table = (
                context.command_path,
                self.writes,
                given.get("table"),
            )
            return self.function(podium, **given)

        own = [
            each.replace(kind=Parameter.KEYWORD_ONLY) for each in list(signature(self.function).parameters.values())[1:]
        ]
        shared = [
            Parameter(option, Parameter.KEYWORD_ONLY, default=False if kind is AsJson else None, annotation=kind)
            for option, kind in self.shared.items()
        ]
        context = Parameter("context", Parameter.KEYWORD_ONLY, annotation=typer.Context)
        vars(call)["__signature__"], call.__annotations__ = Signature([context, *own, *shared]), {}
        app = typer.Typer(add_completion=False)
        epilog = "\n\n".join(f"pitbook {example}" for example in self.examples)
        app.command(name, help=self.function.__doc__, epilog=f"Example:\n\n{epilog}", rich_help_panel=panel)(call)
        return typer.main.get_command(app)


def reads(*examples: str) -> Callable[[Function], Verb]:
    return lambda function: Verb(function, examples, _READING)


def keyed(*examples: str) -> Callable[[Function], Verb]:
    """For a command that takes `--id`, and that nobody signs."""
    return lambda function: Verb(function, examples, {**_READING, "key": Key})


def writes(*examples: str, late: bool = False) -> Callable[[Function], Verb]:
    """`late` is for what happens on the floor, and so may be keyed afterwards."""
    return lambda function: Verb(function, examples, {**_WRITING, "happened": Happened} if late else _WRITING)
