"""Mending a miscounted tray, or a miscounted delivery."""

from itertools import takewhile

from engine import text
from engine.commands.command import Command
from engine.commands.fields import Number, Position, Stacks
from engine.controls.signatures import FLOOR_STAFF, need, need_apart, need_correction_signed, need_manager_if_large
from engine.log import Stamp, Write, stream_kind
from engine.money import value
from engine.pit import Pit
from engine.refusal import Facts, Refusal
from engine.streams import slip
from engine.table import table_events as e
from engine.table.state import Table, is_of


class RecountTray(Command, frozen=True, tag="RecountTray"):
    """The count at `position`, or else the opener or the latest count of the table's latest opening."""

    roles = FLOOR_STAFF
    table: str
    chips: Stacks
    reason: str
    shift: str | None = None
    opener: bool = False
    position: Position | None = None

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        reason = text.prose(self.reason, "The reason")
        counts = _with_its_twin(pit, *self._count(pit))
        table, number = counts[-1]
        was = table.counts[number]
        if was.chips == self.chips:
            raise Refusal("no-change", "That count already has these chips.")
        for each, _ in counts:
            not_signed_off(pit, each)
        if pit.revision.checks_openers and table.count_kind(number) == "closer":
            # The next opener was reconciled against this count.
            for later in takewhile(lambda each: each.stream != table.stream, pit.openings_backwards(table.name)):
                if later.opened.previous == table.stream:
                    not_signed_off(pit, later)
        moves = max(abs(value(self.chips) - figure) for figure in (was.total, was.first))
        need_correction_signed(pit, stamp, moves, past_a_count=number < len(table.counts) - 1)
        return [
            Write(each.stream, [e.TrayRecounted(reason, number, self.chips, was.total, each.count_kind(number))])
            for each, number in counts
        ]

    def _count(self, pit: Pit) -> tuple[Table, int]:
        table = pit.table(self.table)
        if self.position is None:
            table = table if self.shift is None else pit.openings(self.table, pit.shift(self.shift))[-1]
            if len(table.counts) == 1 and not (self.opener or table.opened.carried):
                raise Refusal("unknown-count", f"{table.name}'s only count is its opener.", Facts("mend-opener"))
            return table, 0 if self.opener else len(table.counts) - 1
        entry = pit.entry(self.position)
        if entry and stream_kind(entry.stream) == "table" and is_of(entry.stream, table.name):
            table = pit.opening(entry.stream)
            for number, count in enumerate(table.counts):
                if count.position == self.position:
                    return table, number
        raise Refusal(
            "unknown-count",
            f"Position {self.position} is not a count of {table.name}.",
            Facts("list-counts", table=table.name),
        )


def _with_its_twin(pit: Pit, table: Table, number: int) -> list[tuple[Table, int]]:
    """A roll's one count is a closer and an opener."""
    if number == 0 and table.opened.carried and table.opened.previous:
        before = pit.opening(table.opened.previous)
        return [(before, len(before.counts) - 1), (table, 0)]
    if table.count_kind(number) == "closer" and table.rolled_to:
        return [(table, number), (pit.opening(table.rolled_to), 0)]
    return [(table, number)]


class RecountSlip(Command, frozen=True, tag="RecountSlip"):
    roles = (*FLOOR_STAFF, "cashier")
    serial: Number
    received: Stacks
    reason: str

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        paper, reason = pit.slip(self.serial), text.prose(self.reason, "The reason")
        if paper.received is None:
            raise Refusal("unknown-count", f"Slip {paper.serial} is {paper.status}, so nothing was signed for.")
        if paper.received == self.received:
            raise Refusal("no-change", f"Slip {paper.serial} was already signed for with these chips.")
        if paper.closed_in:
            raise Refusal("too-late", f"Slip {paper.serial} changed a closed table's float.", Facts("explain"))
        table, was = pit.opening(paper.opening), value(paper.received)
        not_signed_off(pit, table)
        more = value(self.received) - was
        moves = max(abs(more), abs(value(self.received) - paper.first_received))
        to_cage = more if paper.kind == "credit" else 0
        recounted = Write(
            slip.stream(paper.serial), [slip.SlipRecounted(paper.serial, self.received, was, reason, to_cage)]
        )
        if paper.kind == "credit":
            need(pit, stamp, "boss", "A correction")
            need(pit, stamp, "cashier", "A credit's recount")
            need_apart(pit, stamp, ("boss",), ("cashier",))
            need_manager_if_large(pit, stamp, moves)
            return [recounted]
        stretch = stretch_of(pit, paper)
        need_correction_signed(pit, stamp, moves, past_a_count=stretch < len(table.counts) - 1)
        return [Write(table.stream, [e.FillRecounted(reason, paper.serial, more, stretch)]), recounted]


class CancelSlip(Command, frozen=True, tag="CancelSlip"):
    """A finished slip whose chips never moved. It is taken out of its tray and out of the cage."""

    roles = (*FLOOR_STAFF, "cashier")
    serial: Number
    reason: str

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        paper, reason = cancellable(pit, self.serial), text.prose(self.reason, "The reason")
        if pit.shift(paper.shift).signed_off:
            raise Refusal("too-late", f"{paper.shift} is signed off.", Facts("adjust", shift=paper.shift))
        need(pit, stamp, "cashier", "Cancelling a slip")
        need(pit, stamp, "manager", "Cancelling a slip")
        need_apart(pit, stamp, ("cashier",), ("manager",))
        received, stretch = value(paper.received or ()), stretch_of(pit, paper)
        if paper.kind == "fill":
            taken_out, to_cage = e.FillRecounted(reason, paper.serial, -received, stretch), paper.amount
        else:
            taken_out, to_cage = e.FillRecounted(reason, paper.serial, paper.amount, stretch, "credits"), -received
        cancelled = slip.SlipCancelled(paper.serial, reason, to_cage)
        return [Write(paper.opening, [taken_out]), Write(slip.stream(paper.serial), [cancelled])]


def cancellable(pit: Pit, serial: int) -> slip.Slip:
    paper = pit.slip(serial)
    if paper.received is None:
        raise Refusal("not-reversible", f"Slip {serial} is {paper.status}. Only a finished one is cancelled so.")
    if paper.closed_in:
        raise Refusal(
            "not-reversible", f"Slip {serial} changed a closed table's float. The opposite slip takes it back."
        )
    return paper


def stretch_of(pit: Pit, paper: slip.Slip) -> int:
    """In which its tray moved."""
    return next(
        pit.opening(paper.opening).stretch_of(entry)
        for entry in pit.entries(paper.opening, round=0)
        if isinstance(moved := entry.events[0], e.FillReceived | e.CreditSent) and moved.serial == paper.serial
    )


def not_signed_off(pit: Pit, table: Table) -> None:
    if pit.shift(table.opened.shift).signed_off:
        raise Refusal("too-late", f"{table.opened.shift} is signed off.", Facts("adjust", shift=table.opened.shift))
