from cli.app.reply import Reply
from cli.app.verbs import verb
from cli.client.session import Session
from ledger.admin import rebuild as rebuilding


@verb("db upgrade")
def upgrade(session: Session) -> Reply:
    """Bring the schema up to this release, and remake the lookups: all of it, or nothing. Back up first."""
    done = rebuilding.upgrade(session.address)
    how = f"went from schema {done.was} to" if done.upgraded else "already has the newest schema,"
    return Reply(done, f"{done.database} {how} {done.revision}.")


@verb("rebuild")
def rebuild(session: Session) -> Reply:
    """Remake the lookups from the log. The tables play on meanwhile."""
    done = rebuilding.rebuild(session.address)
    # A script or the console may still hold states that came from the old lookups.
    session.close()
    return Reply(done, f"Remade {done.lookups:,} lookups from {done.head.position:,} entries.")
