from typing import Annotated

from cli.app.arguments import argument, flag, option, within
from cli.app.options import SIGNED
from cli.app.reply import Reply
from cli.app.showing import listing
from cli.app.verbs import verb
from cli.client.session import Session
from engine.commands.alerts import AnswerAlert
from engine.log import MAX_POSITION
from ledger.reports.alerts import ListAlerts


@verb("alert list")
def list_alerts(
    session: Session, answered: Annotated[bool, flag("--answered", "Also the latest that were answered.")] = False
) -> Reply:
    """List the alerts that wait for an answer, newest first."""
    return listing(session, ListAlerts(answered))


@verb('alert ack 412 --note "Told the manager" --as bob', takes=SIGNED)
def ack(
    session: Session,
    alert: Annotated[int, argument("NUMBER", "The alert's number.", callback=within(1, MAX_POSITION))],
    note: Annotated[str | None, option("--note", "TEXT", "What you did about it.")] = None,
) -> Reply:
    """Answer an alert. For a boss or an auditor."""
    return Reply.recorded(session.record(AnswerAlert(alert, note)))
