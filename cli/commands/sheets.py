from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from cli.app.arguments import argument, flag, option
from cli.app.options import writes
from cli.app.reply import Reply
from cli.client.session import Podium
from cli.importers.drop import read_drop_sheet
from cli.importers.figures import Mark
from cli.importers.patrons import read_patron_sheet
from engine.commands.command import Command
from engine.commands.drop import BoxCount, CountBoxes
from engine.commands.patrons import ImportPatrons, Listing
from ledger.auth.private import Private

File = Annotated[Path, argument("FILE", "A CSV or XLSX sheet.")]
DryRun = Annotated[bool, flag("--dry-run", "Show what would be recorded, and record nothing.")]
Decimal = Annotated[
    Mark | None, option("--decimal", "point|comma", "The decimal mark, where the sheet leaves it open.")
]
Encoding = Annotated[str | None, option("--encoding", "NAME", "A CSV's encoding, such as cp1250.")]
Worksheet = Annotated[str | None, option("--sheet", "NAME", "Which worksheet of a workbook.")]


def _imported(
    podium: Podium,
    command: Command,
    rows: int,
    notes: Sequence[str],
    dry_run: bool,
    private: Private | None = None,
) -> Reply:
    # The rehearsal reads a large sheet's patrons before the write lock is taken.
    answer = podium.rehearse(command) if dry_run or not podium.options.key else {}
    answer = answer | {"position": None} if dry_run else podium.record(command, private)
    answer = {name: answer[name] for name in ("position", "message", "warnings")} | {
        "rows": rows,
        "dry_run": dry_run,
        "notes": notes,
    }
    return Reply.recorded(
        answer, "\n".join([*notes, *(["This was a dry run: nothing was recorded."] if dry_run else [])])
    )


@writes("drop import counts.xlsx --sign cole --as cora --dry-run", late=True)
def import_drop(
    podium: Podium,
    file: File,
    dry_run: DryRun = False,
    decimal: Decimal = None,
    encoding: Encoding = None,
    sheet: Worksheet = None,
) -> Reply:
    """Count many boxes from the count room's sheet: all of them or none, and never twice.

    Its columns are `table`, optionally `shift`, and `cash` or one column a banknote. Two counters sign.
    """
    read = read_drop_sheet(file, podium.casino.currency, decimal=decimal, encoding=encoding, sheet=sheet)
    command = CountBoxes(tuple(BoxCount(row.table, row.cash, row.shift, row.row) for row in read.rows), read.digest)
    return _imported(podium, command, len(read.rows), read.notes, dry_run)


@writes("patron import members.csv --as mia", 'patron import barred.xlsx --exclude --reason "State list" --as mia')
def import_patrons(
    podium: Podium,
    file: File,
    exclude: Annotated[bool, flag("--exclude", "The sheet is an exclusion list: exclude everyone on it.")] = False,
    reason: Annotated[str, option("--reason", "TEXT", "For exclusions whose row gives none.")] = "On an imported list",
    dry_run: DryRun = False,
    decimal: Decimal = None,
    encoding: Encoding = None,
    sheet: Worksheet = None,
) -> Reply:
    """Register patrons, set credit limits or exclude, from a sheet: all of it or none. For a manager.

    Its columns are `id`, and any of `name`, `credit`, `excluded` and `reason`. It never lifts an exclusion, and never
    changes a known patron's name.
    """
    read = read_patron_sheet(file, podium.casino.currency, decimal=decimal, encoding=encoding, sheet=sheet)
    command = ImportPatrons(tuple(Listing(row.patron, row.credit, exclude or bool(row.excluded)) for row in read.rows))
    private = Private.of_patrons(
        {row.patron: row.name for row in read.rows if row.name}, {row.patron: row.reason or reason for row in read.rows}
    )
    return _imported(podium, command, len(read.rows), read.notes, dry_run, private)
