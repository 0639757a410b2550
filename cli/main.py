"""The `pitbook` command."""

import gc
import io
import os
import signal
import sys
from collections.abc import Sequence


def main(arguments: Sequence[str]) -> int:
    """Run one command line, as typed after `pitbook`, and answer with its exit status."""
    from contextlib import closing

    from cli.app import output
    from cli.app.delivery import deliver, interrupted
    from cli.app.dispatch import execute
    from cli.client.session import Options, Session
    from ledger.api.errors import InterruptedCommit

    session = Session()
    with output.through_outlets():
        try:
            with closing(session):
                return deliver(execute(session, arguments, Options()), session)
        except KeyboardInterrupt as interrupt:
            return int(interrupted(session, in_a_commit=isinstance(interrupt, InterruptedCommit)))


def start() -> None:
    # Until there is something to lose, Ctrl-C simply ends the process. An import could turn it into any error.
    handler = signal.getsignal(signal.SIGINT)
    if handler is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # The imports make many objects and no garbage, and collecting them at exit gains nothing either.
    gc.disable()
    import cli.app.delivery
    import cli.app.dispatch

    gc.freeze()
    gc.set_threshold(100_000)
    gc.enable()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        signal.signal(signal.SIGINT, handler)
        status = main(sys.argv[1:])
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    except KeyboardInterrupt:
        status = cli.app.delivery.INTERRUPTED
    # What could not be printed is still in a buffer, and Python would fail over it again as it exits.
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    gc.freeze()
    sys.exit(status)
