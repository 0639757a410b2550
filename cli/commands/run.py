from typing import Annotated

from msgspec.structs import replace

from cli.app import script
from cli.app.arguments import (
    argument,
    flag,
    option,
)
from cli.app.dispatch import execute
from cli.app.options import KEYED
from cli.app.reply import Reply, aside, show
from cli.app.verbs import verb
from cli.client.session import Session
from engine.refusal import Refusal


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
    defaults. With --id, running the same file again after a crash does each line exactly once.
    """
    if session.nested:
        raise Refusal("bad-script", "`run` cannot be run from a script or the console.")
    defaults, doing, status = session.options, session.doing, 0
    lines = script.lines(file, encoding, doing.warnings)
    while doing.warnings:
        aside(f"Warning: {doing.warnings.pop()}")
    session.nested = True
    for number, line in enumerate(lines, 1):
        session.options = replace(defaults, key=f"{defaults.key}:{number}") if defaults.key is not None else defaults
        try:
            arguments = script.split(line)
        except Refusal as refusal:
            reply = Reply.refused(refusal, line=number)
        else:
            if not arguments:
                continue
            reply = execute(session, arguments, session.options, number)
        show(reply, as_json=session.options.as_json)
        if reply.status and not reply.refusal:
            aside(f"Line {number} ended with status {reply.status}.")
        status = status or reply.status
        if status and not keep_going:
            break
    session.options = defaults
    return Reply(None, status=status)
