"""What an import says of its rows, beyond the events that they caused."""

from collections.abc import Sequence

from engine.commands.drop import CountBoxes
from engine.commands.drop_sheets import boxes_of, could_fill_a_box
from engine.log import Entry
from engine.pit import Pit
from engine.refusal import Facts
from engine.streams import patron
from engine.table.state import opening_of
from ledger.api.results.receipts import RowBox
from ledger.api.warning_codes import CodedWarning


def row_boxes(pit: Pit, command: CountBoxes) -> tuple[list[RowBox], list[CodedWarning]]:
    """Before the command is recorded. Each row's box, and a warning for each skipped row that may be a new count."""
    if command.sheet in pit.floor.sheets and command.shift is None:
        return [], []
    placed, money = boxes_of(pit, command.boxes, command.shift), pit.casino.currency.decimal
    boxes = [
        RowBox(
            count.row,
            box.name,
            box.opened.shift,
            opening_of(box.stream),
            money(count.cash),
            box.drop_box.cash is not None,
        )
        for count, box in placed
    ]
    filled = {box.table for box in boxes if not box.skipped}
    warnings = [
        CodedWarning(
            "row-skipped",
            f"Row {count.row} was skipped, and {box.name} has a box that is not counted.",
            Facts("import-again", table=box.name),
        )
        for count, box in placed
        if box.name not in filled and command.shift is None and could_fill_a_box(pit, count)
    ]
    return boxes, warnings


def unknown_and_excluded(entries: Sequence[Entry]) -> list[str]:
    return [
        last.patron
        for entry in entries
        if isinstance(entry.events[0], patron.PatronRegistered)
        and isinstance(last := entry.events[-1], patron.PatronExcluded)
    ]
