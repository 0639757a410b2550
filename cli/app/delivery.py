"""Showing a reply, and the exit status when that goes wrong. A command that was recorded never looks like a failure."""

from cli.app import output
from cli.app.output import aside
from cli.app.reply import Reply, show
from cli.client.session import Session
from engine.refusal import Refusal, Status

INTERRUPTED = 130


def deliver(reply: Reply, session: Session) -> int:
    """The exit status."""
    show(reply, as_json=session.options.as_json)
    lost = output.failure()
    if lost is None or session.doing.delivered or (reply.refusal and not session.options.as_json):
        return int(reply.status)
    if session.doing.recorded:
        told = f"Recorded as entry {session.doing.recorded}, but the answer could not be printed: {lost.strerror}."
        # It may be the only copy of a recovery code.
        aside(f"{told}\n{reply.text}".strip())
        return int(reply.status)
    if reply.refusal:
        aside(reply.text)
    elif output.nobody_reads():
        return output.PIPE_CLOSED
    else:
        aside(f"The answer could not be printed: {lost.strerror}. Send standard output somewhere else.")
    return int(reply.status or Status.BAD_INPUT)


def interrupted(session: Session, *, in_a_commit: bool) -> int:
    """The exit status after Ctrl-C."""
    doing = session.doing
    if in_a_commit:
        refusal = Refusal(
            "outcome-unknown",
            "Interrupted during the commit, so the outcome is unknown: this may or may not be recorded. "
            "Repeat the command with the same --id, or look at `pitbook log`.",
        )
        return deliver(Reply.refused(refusal, line=doing.line), session)
    if doing.recorded and doing.line is None:
        aside(f"Interrupted, but recorded as entry {doing.recorded}.")
        return Status.DONE
    return INTERRUPTED
