"""The commands that work on the database as a whole, and so run on its machine."""

from textwrap import fill
from typing import Annotated

from msgspec.structs import asdict, replace

from cli.app.arguments import argument, flag
from cli.app.reply import Reply
from cli.app.verbs import verb
from cli.client.session import Session
from cli.render.ways_on import with_way_on, worded_warnings
from engine.refusal import Status
from ledger.admin import copies, restoring
from ledger.admin import rebuild as rebuilding
from ledger.admin.doctor import examine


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


def _copied(done: str, copied: copies.Copied, then: str = "", **more: str) -> Reply:
    text = f"{done} {copied.head.position:,} entries from {copied.source} to {copied.target}.\nHead: {copied.head}"
    warnings = worded_warnings(copied.coded_warnings)
    return Reply(asdict(copied) | {"warnings": warnings, **more}, text + then, warnings=warnings)


@verb("backup /srv/backups/", "backup friday.db")
def backup(
    session: Session,
    place: Annotated[str, argument("FILE|FOLDER", "A new file, or a folder in which it is named after the time.")],
) -> Reply:
    """Save one snapshot of the database as an SQLite file, while the tables play on.

    The file is checked before it gets its name, and never replaces another. It holds PIN hashes and personal details.
    """
    return _copied("Backed up", copies.backup(session.address, place, session.now()))


@verb("restore friday.db --db restored.db", "restore friday.db --replace")
def restore(
    session: Session,
    file: Annotated[str, argument("FILE", "A file that `pitbook backup` made.")],
    replace: Annotated[
        bool, flag("--replace", "Take the place of the SQLite file at --db, and keep it beside.")
    ] = False,
) -> Reply:
    """Bring a backup back into --db, which must be new or empty. The chain is checked on the way."""
    restored = restoring.restore(file, session.address, session.now(), replacing=replace)
    if restored.kept is None:
        return _copied("Restored", restored.copied)
    then = f"\nThe file that was there is now {restored.kept}. Start the server and any open console again."
    return _copied("Restored", restored.copied, then, kept=str(restored.kept))


@verb("copy postgresql://pitbook_owner@db.example/pitbook --db pit.db")
def copy(session: Session, to: Annotated[str, argument("TO", "A file or a URL, new or empty.")]) -> Reply:
    """Copy the casino to another database, SQLite or PostgreSQL: all of it with the same head, or nothing.

    Stop the terminals first, or what they record meanwhile stays behind.
    """
    return _copied("Copied", copies.copy(session.address, to))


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
