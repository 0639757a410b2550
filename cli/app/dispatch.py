"""Runs one command line and turns whatever comes of it into a reply. One-shots, scripts and the console share it."""

import os
import re
import time
from collections.abc import Sequence
from functools import cache
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from cli.app.options import Actor, AsJson, Database, Logs
from cli.app.registry import MENU, Commands
from cli.app.reply import Reply
from cli.client.session import Doing, Options, Podium
from engine.log import Recorded
from engine.refusal import Refusal, Status

MAX_ARGUMENT = 10_000

# A usage error repeats a stray argument, which may be a URL whose --db was forgotten.
_PASSWORD = re.compile(r"(?<=://)\S*(?=@)|(?<=password=)\S*")
_MAY_HAVE_WRITTEN = ("wrong-pin", "outcome-unknown", "cannot-write")


def _version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"pitbook {version('pitbook')}")
        raise typer.Exit


def _pitbook(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", metavar="", callback=_version, is_eager=True, help="Show the release.")
    ] = False,
    db: Database = None,
    actor: Actor = None,
    as_json: AsJson = False,
    logs: Logs = None,
) -> None:
    """Table management for a blackjack pit, on an append-only log of every hand.

    New here? Try `pitbook demo`. Every command's --help has an example.
    """
    context.obj.options = context.obj.options.under({"db": db, "actor": actor, "as_json": as_json, "logs": logs})


@cache
def commands() -> Commands:
    return Commands(MENU)


@cache
def root() -> Any:
    app = typer.Typer(name="pitbook")
    app.callback()(_pitbook)
    group: Any = typer.main.get_command(app)
    group.commands = commands()
    return group


def execute(podium: Podium, arguments: Sequence[str], defaults: Options) -> Reply:
    """Afterwards, `podium.options` are those that the command ran with."""
    started = time.perf_counter()
    podium.options = defaults.under({"as_json": "--json" in arguments})
    podium.doing = doing = Doing()
    try:
        _check(arguments)
        reply = _dispatch(podium, list(arguments))
    except Refusal as refusal:
        unwritten = doing.writes and not isinstance(refusal, Recorded) and refusal.code not in _MAY_HAVE_WRITTEN
        reply = Reply.refused(Refusal(refusal.code, refusal.message + " Nothing was recorded." * unwritten))
    except typer.TyperException as error:
        reply = Reply.refused(_usage(error))
    except (BrokenPipeError, typer.Abort):
        raise
    except Exception as error:
        if os.environ.get("PITBOOK_DEBUG"):
            raise
        message = (
            f"Pitbook has a bug: {type(error).__name__}. "
            "PITBOOK_DEBUG=1 shows where, and `pitbook log` what is recorded."
        )
        reply = Reply.refused(Refusal("bug", message))
    if style := podium.options.logs or os.environ.get("PITBOOK_LOGS"):
        _log(style, doing, reply, time.perf_counter() - started)
    return reply


def _usage(error: typer.TyperException) -> Refusal:
    path = getattr(getattr(error, "ctx", None), "command_path", "pitbook")
    said = _PASSWORD.sub("***", error.format_message())[:500].replace("Value error, ", "")
    said = re.sub(r"Input should be a valid integer.*", "it takes a whole number.", said)
    if "unexpected extra argument" in said:
        said += ". Chips have no spaces, and text that has them needs quotes."
    return Refusal("usage", f"{said}\n`{path} --help` has an example.")


def _check(arguments: Sequence[str]) -> None:
    for argument in arguments:
        if len(argument) > MAX_ARGUMENT:
            raise Refusal("too-large", f"An argument may have {MAX_ARGUMENT:,} characters at most.")
        if "\0" in argument or (not argument.isascii() and argument.encode(errors="ignore").decode() != argument):
            raise Refusal(
                "bad-text", "An argument has bytes that are not text. Check that the terminal is set to UTF-8."
            )


def _dispatch(podium: Podium, arguments: list[str]) -> Reply:
    """Straight to the command where the line starts with its name: the root's own options cost a parse."""
    if arguments and arguments[0] in commands().listed:
        command, name = commands()[arguments[0]], f"pitbook {arguments.pop(0)}"
    else:
        command, name = root(), "pitbook"
    if not arguments and isinstance(command, TyperGroup):
        arguments = ["--help"]
    if podium.nested and podium.options.as_json and {"--help", "--version", "--show-completion"} & set(arguments):
        raise Refusal("usage", f"`{name}` has no JSON answer to this. Give a whole command.")
    outcome = command.main(arguments, name, complete_var="_PITBOOK_COMPLETE", standalone_mode=False, obj=podium)
    return outcome if isinstance(outcome, Reply) else Reply(None, status=outcome or Status.DONE)


def _log(style: str, doing: Doing, reply: Reply, seconds: float) -> None:
    from cli.app.logs import logger

    data = reply.data or {}
    log = logger(style).bind(actor=doing.actor, table=data.get("table") or doing.table, position=data.get("position"))
    outcome = reply.error["code"] if reply.error else "finding" if reply.status == Status.FINDING else "done"
    (log.warning if reply.status else log.info)(
        "command",
        command=doing.command.removeprefix("pitbook "),
        outcome=outcome,
        status=int(reply.status),
        ms=round(seconds * 1000, 1),
    )
