from textwrap import fill

from msgspec.structs import replace

from cli.app.reply import Reply
from cli.app.verbs import verb
from cli.client.session import Session
from cli.render.ways_on import with_way_on
from engine.refusal import Status
from ledger.admin.doctor import examine


@verb("doctor")
def doctor(session: Session) -> Reply:
    """Check that the database and this machine are fit for use. Status 4 on a problem, and 0 on a mere warning."""
    found = examine(session.address, session.now)
    checks = [replace(each, detail=with_way_on(each.detail, each.way_on)) for each in found.checks]
    lines = [
        fill(each.detail, 79, initial_indent=f"{each.result:9}{each.name:13}", subsequent_indent=" " * 22)
        for each in checks
    ]
    return Reply(
        replace(found, checks=checks),
        "\n".join([found.database, "", *lines, "", found.verdict]),
        status=Status.FINDING if found.result == "problem" else Status.DONE,
    )
