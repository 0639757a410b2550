"""What the commands that import a sheet have in common."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

from msgspec import UNSET
from msgspec.structs import replace

from cli.app.arguments import argument, flag, option
from cli.app.reply import Reply
from ledger.api.results.receipts import BoxReceipt, Receipt, RowBox

File = Annotated[Path, argument("FILE", "A sheet: CSV, XLSX, XLS or ODS.")]
DryRun = Annotated[bool, flag("--dry-run", "Show what would be recorded, and record nothing.")]
DecimalMark = Annotated[
    Literal["point", "comma"] | None,
    option("--decimal", "point|comma", "The decimal mark, where the sheet leaves it open."),
]
Encoding = Annotated[str | None, option("--encoding", "NAME", "A CSV's encoding, such as cp1250.")]
Worksheet = Annotated[str | None, option("--sheet", "NAME", "Which worksheet of a workbook.")]


def imported(receipt: Receipt, rows: int, notes: Sequence[str], *, dry_run: bool) -> Reply:
    """Many rows have no one table or patron to answer with."""
    if isinstance(receipt, BoxReceipt):
        notes = [*notes, *(_where(box) for box in receipt.boxes or () if dry_run or box.skipped)]
        receipt = replace(receipt, table=None, shift=None, box=None, box_variance=UNSET)
    else:
        receipt = replace(receipt, patron=None)
    then = [*notes, "This was a dry run: nothing was recorded."] if dry_run else notes
    return Reply.recorded(receipt, "\n".join(then), rows=rows, dry_run=dry_run, notes=notes)


def _where(box: RowBox) -> str:
    name = f"{box.table} ({box.opening})" if box.opening > 1 else box.table
    if box.skipped:
        return f"Row {box.row} is skipped: the box of {name} in {box.shift} is already counted, at {box.cash:,}."
    return f"Row {box.row} is for the box of {name} in {box.shift}: {box.cash:,}."
