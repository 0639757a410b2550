"""Runs one command line and turns whatever comes of it into a reply. One-shots, scripts and the console share it."""

import os
import re
import time
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperGroup

from cli.app import play_line
from cli.app.options import Actor, AsJson, Database, Logs
from cli.app.registry import MENU, Commands
from cli.app.reply import Reply
from cli.app.verbs import Call, CommandGroup
from cli.client.session import Doing, Options, Session
from engine.refusal import Refusal, Status
from ledger.api import telemetry
from ledger.reports.overview import ListNames

if TYPE_CHECKING:
    from cli.app.logs import CommandLog

MAX_ARGUMENT = 10_000

# A usage error repeats a stray argument, which may be a URL whose --db was forgotten.
_PASSWORD = re.compile(r"(?<=://)\S*(?=@)|(?<=password=)\S*")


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
    app = typer.Typer(name="pitbook", cls=CommandGroup)
    app.callback()(_pitbook)
    group: Any = typer.main.get_command(app)
    group.commands = commands()
    return group


def execute(session: Session, arguments: Sequence[str] | Call, defaults: Options, line: int | None = None) -> Reply:
    """Afterwards, `session.options` are those that the command ran with. `line` is its place in a script."""
    started, log = time.perf_counter(), None
    session.options, session.doing = defaults, Doing(line=line)
    doing = session.doing
    try:
        call = arguments if isinstance(arguments, Call) else _parse(session, list(arguments))
        if isinstance(call, Call):
            session.options = session.options.under(call.shared)
            doing.command, doing.records, doing.table = call.path, call.verb.signed, call.own.get("table")
            log = _log(session)
            with telemetry.logging_to(log.logger if log else None):
                _check_it_is_clear(session, call)
                reply = call.verb.function(session, **call.own).warned(doing.warnings)
        else:
            reply = call
    except typer.Abort:
        raise
    except Exception as error:
        reply = Reply.refused(_as_a_refusal(error), records=doing.records and isinstance(error, Refusal), line=line)
    if reply.status == Status.UNAVAILABLE:
        session.heads.drop()
    # A script or a console has just ended if there is no data, and there may be no later chance.
    reply = reply.warned(session.heads.compare(session.terminal, at_last=reply.data is None))
    if log := log or _log(session):
        log.finish(doing, reply, time.perf_counter() - started)
    return reply


def _check_it_is_clear(session: Session, call: Call) -> None:
    for doubt in call.doubts:
        if session.ask(ListNames("patron", only=doubt.word)):
            raise Refusal("ambiguous-line", doubt.readings)


def _log(session: Session) -> "CommandLog | None":
    if not (style := session.options.logs or os.environ.get("PITBOOK_LOGS")):
        return None
    from cli.app.logs import CommandLog

    return CommandLog(style)


def _as_a_refusal(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, typer.TyperException):
        return _usage(error)
    if os.environ.get("PITBOOK_DEBUG"):
        raise error
    where = "PITBOOK_DEBUG=1 shows where, and `pitbook log` what is recorded."
    return Refusal("bug", f"Pitbook has a bug: {type(error).__name__}. {where}")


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


def _parse(session: Session, arguments: list[str]) -> Call | Reply:
    """A reply where Typer has answered by itself, as it does to --help."""
    if "--json" in arguments:
        session.options = session.options.under({"as_json": True})
    _check(arguments)
    if arguments[:1] == ["play"] and (call := play_line.parse(arguments[1:])):
        return call
    # Straight to the command where the line starts with its name: the root's own options cost a parse.
    if arguments and arguments[0] in commands().listed:
        command, name = commands()[arguments[0]], f"pitbook {arguments.pop(0)}"
    else:
        command, name = root(), "pitbook"
    if not arguments and isinstance(command, TyperGroup):
        arguments = ["--help"]
    if session.nested and session.options.as_json and {"--help", "--version", "--show-completion"} & set(arguments):
        raise Refusal("usage", f"`{name}` has no JSON answer to this. Give a whole command.")
    outcome = command.main(arguments, name, complete_var="_PITBOOK_COMPLETE", standalone_mode=False, obj=session)
    return outcome if isinstance(outcome, Call) else Reply(None, status=outcome or Status.DONE)
