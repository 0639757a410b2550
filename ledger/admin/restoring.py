"""Going back to a backup: into an empty database, or in place of a file, which is kept."""

import os
import shutil
from contextlib import closing, nullcontext, suppress
from datetime import UTC, datetime
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from engine.fold import fold
from engine.refusal import Facts, Refusal, listed
from ledger.admin import drafts
from ledger.admin.copies import Copied, copy_between
from ledger.api.warning_codes import CodedWarning
from ledger.log.codec import to_entry
from ledger.store.backend import Backend
from ledger.store.database import backend_for, file_path
from ledger.store.sqlite import SQLite
from ledger.store.store import Store

_ONE_DATABASE = ("", "-wal", "-shm", "-journal")


class Restored(Struct, frozen=True):
    copied: Copied
    kept: Path | None = None
    """The file that was replaced."""


def restore(file: str, address: str, now: datetime, *, replacing: bool = False) -> Restored:
    path = file_path(file, Refusal("usage", "A restore reads a file.", Facts("copy")))
    if not os.path.isfile(path):  # noqa: PTH113
        raise Refusal("unreadable-file", f"There is no file {path}.", Facts("name-backup"))
    backup, target = SQLite(path), backend_for(address, create=True)
    restored = _replace(backup, target, now) if replacing else Restored(_fill(backup, target))
    if restored.kept:
        restored.copied.coded_warnings.extend(_left_behind(restored.kept, restored.copied))
    if enrolled := _enrolled(backup):
        said = (
            f"In the backup these terminals may reach the server: {listed(enrolled)}. If one has been revoked since, "
            "revoke it again. The server keeps it out meanwhile, but only if its folder of keys has survived."
        )
        restored.copied.coded_warnings.append(CodedWarning("terminals-restored", said))
    return restored


def _fill(backup: SQLite, target: Backend) -> Copied:
    try:
        return copy_between(backup, target)
    except Refusal as refusal:
        if refusal.code != "already-exists" or not isinstance(target, SQLite):
            raise
        raise Refusal(refusal.code, refusal.message, Facts("replace")) from None


def _replace(backup: SQLite, target: Backend, now: datetime) -> Restored:
    if not isinstance(target, SQLite):
        raise Refusal(
            "usage",
            "Only an SQLite file is replaced. On PostgreSQL, restore into a new database, and give the server its "
            "address. The old one then stays as it is.",
        )
    path = target.path
    if not any(os.path.lexists(f"{path}{end}") for end in _ONE_DATABASE):
        return Restored(copy_between(backup, target))
    if path == backup.path or path.is_dir():
        raise Refusal("usage", f"{target.address} is the backup itself, or a folder.", Facts("name-database"))
    kept = path.with_stem(f"{path.stem}-replaced-{now.astimezone(UTC):%Y%m%dT%H%M%SZ}")
    with drafts.draft_in(path.parent) as draft, closing(target):
        copied = copy_between(backup, SQLite(draft, create=True))
        if path.exists():
            _give_the_same_rights(path, draft)
        # No commit is under way in this turn, and each later one finds that its file has gone.
        with target.turn() if path.exists() else nullcontext():
            drafts.check_free(kept)
            for end in _ONE_DATABASE:
                with suppress(FileNotFoundError):
                    Path(f"{path}{end}").rename(f"{kept}{end}")
            drafts.publish(draft, path)
    return Restored(replace(copied, target=target.address), kept)


def _give_the_same_rights(former: Path, new: Path) -> None:
    """The server may run as another user than whoever restores."""
    shutil.copymode(former, new)
    with suppress(PermissionError):
        os.chown(new, -1 if os.geteuid() else former.stat().st_uid, former.stat().st_gid)


def _left_behind(kept: Path, copied: Copied) -> list[CodedWarning]:
    with suppress(Refusal), closing(Store(SQLite(kept))) as store, store.reading():
        common, head = store.row(copied.head.position), store.tip().head
        if head == copied.head:
            return []
        if common and common.hash == copied.head.hash:
            said = (
                f"The entries from {common.position + 1} on are only in the file that was replaced. Key them "
                "again, with any exclusion, dismissal, new PIN or erasure among them."
            )
            facts = Facts("list-lost", position=common.position + 1, file=str(kept))
            return [CodedWarning("entries-left-behind", said, facts)]
    said = "The file that was replaced cannot be read, or has another history. Look in it for what to key again."
    return [CodedWarning("entries-left-behind", said, Facts(file=str(kept)))]


def _enrolled(backup: SQLite) -> list[str]:
    """From the entries, because an earlier release's lookups are not this one's."""
    with closing(Store(backup)) as store, store.reading():
        found = [fold(stream, map(to_entry, store.rows_of(stream))) for stream, _ in store.beginnings("terminal/")]
    return [each.name for each in found if not each.revoked]
