from textwrap import fill
from typing import Annotated

from msgspec import to_builtins

from cli.app.arguments import argument
from cli.app.options import reads
from cli.app.reply import Reply
from cli.client.session import Podium
from engine.refusal import Status
from ledger.admin import copies
from ledger.admin import rebuild as rebuilding
from ledger.admin.doctor import examine


def _copied(verb: str, copied: copies.Copied) -> Reply:
    text = f"{verb} {copied.head.position:,} entries from {copied.source} to {copied.target}.\nHead: {copied.head}"
    return Reply(to_builtins(copied), text)


@reads("backup /srv/backups/", "backup friday.db")
def backup(
    podium: Podium,
    place: Annotated[str, argument("FILE|FOLDER", "A new file, or a folder in which it is named after the time.")],
) -> Reply:
    """Save one snapshot of the database as an SQLite file, while the tables play on.

    The file is checked before it gets its name, and never replaces another. It holds PIN hashes and personal details.
    """
    return _copied("Backed up", copies.backup(podium.address, place, podium.now()))


@reads("restore friday.db --db restored.db")
def restore(podium: Podium, file: Annotated[str, argument("FILE", "A file that `pitbook backup` made.")]) -> Reply:
    """Bring a backup back into --db, which must be new or empty. The chain is checked on the way."""
    return _copied("Restored", copies.restore(file, podium.address))


@reads("copy postgresql://pitbook_owner@db.example/pitbook --db pit.db")
def copy(podium: Podium, to: Annotated[str, argument("TO", "A file or a URL, new or empty.")]) -> Reply:
    """Copy the casino to another database, SQLite or PostgreSQL: all of it with the same head, or nothing.

    Stop the terminals first, or what they record meanwhile stays behind.
    """
    return _copied("Copied", copies.copy(podium.address, to))


@reads("db upgrade")
def upgrade(podium: Podium) -> Reply:
    """Bring the schema up to this release, and remake the lookups: all of it, or nothing. Back up first."""
    done = rebuilding.upgrade(podium.address)
    how = f"went from schema {done.was} to" if done.upgraded else "already has the newest schema,"
    return Reply(to_builtins(done), f"{done.database} {how} {done.revision}.")


@reads("rebuild")
def rebuild(podium: Podium) -> Reply:
    """Remake the lookups from the log. Terminals cannot record until it ends."""
    done = rebuilding.rebuild(podium.address)
    # A script or the console may still hold states that came from the old lookups.
    podium.ledger.pit.forget()
    return Reply(to_builtins(done), f"Remade {done.lookups:,} lookups from {done.head.position:,} entries.")


@reads("doctor")
def doctor(podium: Podium) -> Reply:
    """Check that the database and this machine are fit for use. Status 4 on a problem, and 0 on a mere warning."""
    found = examine(podium.address, podium.now)
    lines = [
        fill(each.detail, 79, initial_indent=f"{each.result:9}{each.name:13}", subsequent_indent=" " * 22)
        for each in found.checks
    ]
    return Reply(
        to_builtins(found),
        "\n".join([found.database, "", *lines, "", found.verdict]),
        status=Status.FINDING if found.result == "problem" else Status.DONE,
    )
