"""Printing a slip, a marker, or a table's opener and closer."""

from typing import Literal

from msgspec import Struct

from engine.commands.command import Command
from engine.commands.fields import Number
from engine.log import Stamp, Write
from engine.pit import Pit
from engine.refusal import Refusal
from engine.streams import printings
from engine.streams.staff import ROLES
from engine.table.state import Table, label


class Subject(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A slip or a marker by its serial, or a table's last opening, of all or of one shift."""

    of: Literal["slip", "marker", "table"]
    serial: Number = 0
    table: str = ""
    shift: str | None = None

    def opening(self, pit: Pit) -> Table:
        return pit.table(self.table) if self.shift is None else pit.openings(self.table, pit.shift(self.shift))[-1]

    def form(self, pit: Pit) -> tuple[str, str]:
        """The stream of its printings, and its title. A closer makes a new form of an opener's."""
        if self.of == "table":
            table = self.opening(pit)
            counts = "Opener and closer" if table.closer else "Opener"
            name = f"{table.stream}/{'closer' if table.closer else 'opener'}"
            return printings.stream(name), f"{counts} of {label(table.stream)}, {table.opened.shift}"
        if self.of == "marker" and not 0 < self.serial <= pit.floor.markers:
            raise Refusal("unknown-marker", f"There is no marker {self.serial}.")
        kind = "Marker" if self.of == "marker" else f"{pit.slip(self.serial).kind.capitalize()} slip"
        return printings.stream(f"{self.of}/{self.serial}"), f"{kind} {self.serial}"


class PrintPaper(Command, frozen=True, tag="PrintPaper"):
    roles = ROLES
    subject: Subject

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        stream, title = self.subject.form(pit)
        before: printings.Printings | None = pit.state(stream)
        return [Write(stream, [printings.PaperPrinted(title, before.count if before else 0)])]
