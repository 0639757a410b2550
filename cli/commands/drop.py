from typing import Annotated

from cli.app.arguments import Reason, ShiftOption, TableName, number, option
from cli.app.importing import DecimalMark, DryRun, Encoding, File, Worksheet, imported
from cli.app.options import LATE, SIGNED
from cli.app.reply import Reply
from cli.app.verbs import verb
from cli.client.session import Session
from engine.commands.drop import CountBoxes, RecountBox
from engine.commands.drop_sheets import BoxCount
from engine.refusal import Refusal

_CASH = option("--cash", "AMOUNT", "All the cash in the box.")
Opening = Annotated[int | None, number("--opening", "N", "Which box, if the table reopened within the shift.")]
Coupons = Annotated[str | None, option("--coupons", "AMOUNT", "The face value of its match-play coupons.")]


@verb("drop count BJ1 --cash 9000 --sign cole --as cora", takes=LATE)
def count(
    session: Session,
    table: TableName,
    cash: Annotated[str, _CASH],
    coupons: Coupons = None,
    shift: ShiftOption = None,
    opening: Opening = None,
) -> Reply:
    """Count a table's box, after its close or roll. Two counters sign. Where two boxes wait, say which."""
    box = BoxCount(table, session.amount(cash), shift, coupons=session.maybe_amount(coupons) or 0, opening=opening)
    return Reply.recorded(session.record(CountBoxes((box,))))


@verb('drop recount BJ1 --cash 9100 --reason "A note was stuck in the box" --sign cole --as cora', takes=SIGNED)
def recount(
    session: Session,
    table: TableName,
    reason: Reason,
    cash: Annotated[str | None, _CASH] = None,
    coupons: Coupons = None,
    shift: ShiftOption = None,
    opening: Opening = None,
) -> Reply:
    """Mend the count of a table's latest counted box. Two counters sign, and a manager if the change is large."""
    if cash is None and coupons is None:
        raise Refusal("usage", "Give what the box really holds: --cash, --coupons or both.")
    command = RecountBox(table, session.maybe_amount(cash), reason, shift, opening, session.maybe_amount(coupons))
    return Reply.recorded(session.record(command))


@verb("drop import counts.xlsx --sign cole --as cora --dry-run", takes=LATE)
def import_sheet(
    session: Session,
    file: File,
    shift: ShiftOption = None,
    dry_run: DryRun = False,
    decimal: DecimalMark = None,
    encoding: Encoding = None,
    sheet: Worksheet = None,
) -> Reply:
    """Count many boxes from the count room's sheet: all of them or none, and never twice.

    Its columns are `table`, and `cash` or one column a banknote, with `date`, `shift` and `coupons` if you like.
    Two counters sign.
    Where a table has several boxes waiting and the sheet does not say which is meant, give --shift.
    """
    from cli.importers.drop_sheet import read_drop_sheet

    read = read_drop_sheet(file, session.currency, decimal=decimal, encoding=encoding, sheet=sheet)
    counts = tuple(BoxCount(row.table, row.cash, row.shift, row.row, row.day, row.coupons) for row in read.rows)
    command = CountBoxes(counts, read.digest, shift)
    answer = session.preview(command) if dry_run else session.record(command)
    return imported(answer, len(read.rows), read.notes, dry_run=dry_run)
