"""The `pitbook` command."""

import gc
import io
import os
import sys
from collections.abc import Sequence

INTERRUPTED, PIPE_CLOSED = 130, 141


def main(arguments: Sequence[str]) -> int:
    """Run one command line, as typed after `pitbook`, and answer with its exit status."""
    from cli.app.dispatch import execute
    from cli.app.reply import show
    from cli.client.session import Options, Session

    session = Session()
    try:
        reply = execute(session, arguments, Options())
        show(reply, as_json=session.options.as_json)
    finally:
        session.close()
    return int(reply.status)


def start() -> None:
    # The imports make many objects and no garbage, and collecting them at exit gains nothing either.
    gc.disable()
    import cli.app.dispatch  # noqa: F401

    gc.freeze()
    gc.set_threshold(50_000)
    gc.enable()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        status = main(sys.argv[1:])
    except KeyboardInterrupt:
        status = INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = PIPE_CLOSED
    gc.freeze()
    sys.exit(status)
