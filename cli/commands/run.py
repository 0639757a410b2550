from collections.abc import Iterable
from typing import Annotated

from msgspec.structs import replace

from cli.app import output, script
from cli.app.arguments import (
    argument,
    flag,
    option,
)
from cli.app.delivery import deliver
from cli.app.dispatch import execute
from cli.app.options import KEYED
from cli.app.output import aside
from cli.app.reply import Reply
from cli.app.verbs import verb
from cli.client.rerun import Rerun
from cli.client.session import Doing, Options, Session
from engine.refusal import Refusal, listed
from ledger.api.requests import check_key


@verb("run evening.pit --as bob --id evening-25", "run - --json --as dan", takes=KEYED)
def run(
    session: Session,
    file: Annotated[str, argument("FILE", "One command a line, as typed after `pitbook`. A dash reads a pipe.")],
    keep_going: Annotated[
        bool, flag("--keep-going", "Answer every line, and end with the first failure's status.")
    ] = False,
    encoding: Annotated[
        str | None, option("--encoding", "NAME", "The script's encoding, where it cannot be told.")
    ] = None,
) -> Reply:
    """Run a script, or answer a pipe line by line.

    Each line commits by itself, and is answered before the next is read. --db, --as and --json are each line's
    defaults. With --id, running the file again does each line exactly once, even if it has been edited meanwhile.
    """
    if session.nested:
        raise Refusal("bad-script", "`run` cannot be run from a script or the console.")
    options, doing = session.options, session.doing
    if options.key is not None:
        check_key(options.key)
    lines = script.lines(file, encoding)
    session.nested, session.script_key = True, options.key
    try:
        status, finished = _run(session, lines, replace(options, key=None), keep_going)
        for rerun in session.reruns.values():
            _sum_up(rerun, finished)
    finally:
        session.nested, session.script_key, session.reruns, session.options = False, None, {}, options
    session.doing = doing
    doing.delivered = True
    return Reply(None, status=status)


def _run(session: Session, lines: Iterable[str], defaults: Options, keep_going: bool) -> tuple[int, bool]:
    """The first failure's status, and whether every line was reached."""
    status = 0
    for number, line in enumerate(lines, 1):
        session.options, session.doing = defaults, Doing()
        try:
            arguments = script.split(line)
        except Refusal as refusal:
            reply = Reply.refused(refusal, line=number)
        else:
            if not arguments:
                continue
            if output.nobody_reads():
                aside(f"Nothing reads the answers any more, so line {number} and those after it were not run.")
                return status or output.PIPE_CLOSED, False
            reply = execute(session, arguments, defaults, number)
        ended = deliver(reply, session)
        if reply.status and not reply.refusal:
            aside(f"Line {number} ended with status {reply.status}.")
        for rerun in session.reruns.values():
            if rerun.refused_again and reply.refusal:
                aside(
                    f"An earlier run got that refusal and played on, so line {number} was not tried again. Delete it."
                )
            rerun.refused_again = False
        status = status or ended
        if status and not keep_going:
            return status, False
    return status, True


def _sum_up(rerun: Rerun, finished: bool) -> None:
    if rerun.repeated:
        aside(f"Lines that an earlier run had recorded, and that were not recorded again: {rerun.repeated:,}.")
    if finished and (gone := rerun.unmatched):
        entries = listed(gone if len(gone) <= 20 else [*gone[:19], f"{len(gone) - 19:,} more"])
        aside(
            f"Warning: An earlier run recorded lines that have since been changed or deleted: entry {entries}. "
            "They still stand. If a changed line was meant to take the place of one, reverse or amend that."
        )
