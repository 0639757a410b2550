from typing import Annotated

from msgspec.structs import replace

from cli.app import script
from cli.app.arguments import argument, flag, option
from cli.app.dispatch import execute
from cli.app.options import keyed
from cli.app.reply import Reply, aside, show
from cli.client.session import Podium
from engine.refusal import Refusal


@keyed("run evening.pit --as bob --id evening-25", "run - --json --as dan")
def run(
    podium: Podium,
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
    if podium.nested:
        raise Refusal("bad-script", "`run` cannot be run from a script or the console.")
    podium.nested, defaults, status = True, podium.options, 0
    for number, line in enumerate(script.lines(file, encoding), 1):
        podium.options = replace(defaults, key=f"{defaults.key}:{number}") if defaults.key is not None else defaults
        try:
            arguments = script.split(line)
        except Refusal as refusal:
            reply = Reply.refused(refusal)
        else:
            if not arguments:
                continue
            reply = execute(podium, arguments, podium.options)
        if reply.error:
            reply.error.update(line=number, message=f"Line {number}: {reply.error['message']}")
        show(reply, as_json=podium.options.as_json)
        if reply.status and not reply.error:
            aside(f"Line {number} ended with status {reply.status}.")
        status = status or reply.status
        if status and not keep_going:
            break
    podium.options = defaults
    return Reply(None, status=status)
