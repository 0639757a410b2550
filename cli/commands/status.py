from cli.app.reply import Reply
from cli.app.showing import listing
from cli.app.verbs import verb
from cli.client.session import Session
from ledger.reports.status import ShowFloor


@verb("status")
def status(session: Session) -> Reply:
    """The whole floor at a glance: open tables, and what needs attention."""
    return listing(session, ShowFloor())
