"""The soft count of the drop boxes."""

from engine import text
from engine.commands.command import Command
from engine.commands.drop_sheets import BoxCount, boxes_of, could_fill_a_box, named
from engine.commands.fields import Amount, Digest, Number
from engine.commands.recounts import not_signed_off
from engine.controls.signatures import need_manager_if_large, signed_as
from engine.log import Stamp, Write
from engine.pit import Pit
from engine.refusal import Facts, Refusal
from engine.table import table_events as e
from engine.table.state import Table, is_of, opening_of, shift_of


class CountBoxes(Command, frozen=True, tag="CountBoxes"):
    """One box, or a whole imported sheet, whose digest is `sheet`."""

    roles = ("counter",)
    boxes: tuple[BoxCount, ...]
    sheet: Digest | None = None
    shift: str | None = None
    """The one that the whole sheet is for."""

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        if self.sheet in pit.floor.sheets and self.shift is None:
            if any(could_fill_a_box(pit, count) for count in self.boxes):
                raise Refusal(
                    "no-change",
                    "These very counts were already imported, and are not counted twice.",
                    Facts("add-shift-column"),
                )
            return []
        if self.sheet is None or not pit.revision.matches_sheets_to_boxes:
            return self._one_by_one(pit, stamp)
        writes = []
        for count, table in boxes_of(pit, self.boxes, self.shift):
            if table.drop_box.cash is None:
                _need_two_counters(pit, stamp, table)
                writes.append(Write(table.stream, [e.BoxCounted(count.cash, self.sheet, count.row, count.coupons)]))
        return writes

    def _one_by_one(self, pit: Pit, stamp: Stamp) -> list[Write]:
        waiting = list(pit.floor.uncounted)
        writes = []
        for count in self.boxes:
            try:
                table = _the_box(pit, count, waiting)
                _need_two_counters(pit, stamp, table)
            except Refusal as refusal:
                raise (refusal.at(f"Row {count.row}") if count.row else refusal) from None
            waiting.remove(table.stream)
            writes.append(Write(table.stream, [e.BoxCounted(count.cash, self.sheet, coupons=count.coupons)]))
        return writes


def _boxes_for(pit: Pit, count: BoxCount, waiting: list[str]) -> list[str]:
    name = pit.table(count.table).name
    shift = None if count.shift is None else pit.shift(count.shift).name
    return [
        stream
        for stream in waiting
        if shift in (None, shift_of(stream)) and is_of(stream, name) and count.opening in (None, opening_of(stream))
    ]


def _the_box(pit: Pit, count: BoxCount, waiting: list[str]) -> Table:
    boxes, table = _boxes_for(pit, count, waiting), pit.table(count.table)
    if len(boxes) > 1 and pit.revision.never_guesses_a_box:
        said = f"This could be the box of {named(boxes, 'or')}."
        raise Refusal("ambiguous-box", said, Facts("name-box", table=table.name))
    if boxes:
        return pit.opening(boxes[0])
    missing = f"{table.name} has no uncounted box{f' in {count.shift}' if count.shift else ''}."
    if table.closer:
        raise Refusal("no-box", missing, Facts("recount-box", table=table.name))
    raise Refusal("no-box", f"{missing} A box is counted after its table closes or rolls.")


def _need_two_counters(pit: Pit, stamp: Stamp, table: Table) -> None:
    counters = signed_as(pit, stamp, "counter")
    if len(counters) < 2:
        raise Refusal("signature-needed", "A box is counted by two counters.", Facts("add-signer", roles=("counter",)))
    slips = map(pit.slip, pit.shift(table.opened.shift).slips if pit.revision.keeps_slip_signers_from_the_box else ())
    worked = table.tallies.worked.union(
        *(slip.signed for slip in slips if slip.opening == table.stream and not slip.closed_in)
    )
    for name in counters:
        if name in worked:
            raise Refusal("not-permitted", f"{name} worked {table.name}, so another counter must count its box.")


class RecountBox(Command, frozen=True, tag="RecountBox"):
    roles = ("counter",)
    table: str
    cash: Amount | None
    reason: str
    shift: str | None = None
    opening: Number | None = None
    coupons: Amount | None = None
    """Whichever of the two is not given stands."""

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        table = self._counted(pit)
        if table is None or table.drop_box.cash is None:
            raise Refusal("no-box", f"{pit.table(self.table).name} has no such counted box.", Facts("count-box"))
        not_signed_off(pit, table)
        cash = table.drop_box.cash if self.cash is None else self.cash
        coupons = table.drop_box.coupons if self.coupons is None else self.coupons
        if (cash, coupons) == (table.drop_box.cash, table.drop_box.coupons):
            raise Refusal("no-change", f"The box already stands at {pit.casino.currency.show(cash)}.")
        _need_two_counters(pit, stamp, table)
        need_manager_if_large(
            pit,
            stamp,
            max(
                abs(cash - table.drop_box.cash), abs(cash - table.drop_box.first), abs(coupons - table.drop_box.coupons)
            ),
        )
        reason = text.prose(self.reason, "The reason")
        return [
            Write(table.stream, [e.BoxRecounted(reason, cash, table.drop_box.cash, coupons, table.drop_box.coupons)])
        ]

    def _counted(self, pit: Pit) -> Table | None:
        if self.shift is not None or self.opening is not None:
            openings = pit.openings(self.table, pit.shift(self.shift))
            chosen = openings if self.opening is None else openings[self.opening - 1 : self.opening]
            return next((table for table in reversed(chosen) if table.drop_box.cash is not None), None)
        table = pit.table(self.table)
        while table.drop_box.cash is None and table.opened.previous:
            table = pit.opening(table.opened.previous)
        return table
