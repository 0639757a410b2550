"""What is printed on a slip, a marker, or a table's opener and closer."""

from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from typing import Any

from msgspec import Struct

from engine.commands.printing import Subject
from engine.log import Entry
from engine.money import Chips, value
from engine.refusal import Refusal
from engine.streams import patron as patrons
from engine.streams import slip as slips
from engine.streams import staff
from engine.streams.printings import Printings
from engine.streams.staff import SEES_ROUNDS
from engine.table.state import Table, label, shift_of
from engine.table.turns import turns
from ledger.api.queries import SEES_NAMES, Query
from ledger.api.results.report import Report
from ledger.reports.licences import on_paper
from ledger.reports.markers import debtor_of
from ledger.state.snapshot import Snapshot

_PARTS = {
    "fill": ("Original: to the drop box", "Duplicate: back to the cage", "Triplicate: to accounting"),
    "credit": ("Original: to the drop box", "Duplicate: to the cage with the chips", "Triplicate: to accounting"),
    "marker": ("Original: kept until it is paid", "Issue copy: to the drop box", "Payment copy: stays in the pit"),
}


class Stack(Struct):
    chip: Decimal
    count: int | None
    value: Decimal | None
    """None where it is to be written in by hand."""


class Signature(Struct):
    """`name` and `time` are of the PIN that the log has for this line, if it has one yet."""

    role: str
    name: str | None = None
    time: datetime | None = None
    signer: list[str] = []
    """Their full name and their licence, a line each."""


class Tally(Struct):
    """Chips that were counted, and the entry that says so."""

    title: str
    entry: int
    time: datetime
    stacks: list[Stack]
    amount: Decimal


class Part(Struct):
    name: str
    tallies: list[Tally]
    signatures: list[Signature]


class Form(Struct):
    title: str
    serial: str = ""
    particulars: list[tuple[str, str]] = []
    statement: str = ""
    """What those who sign it agree to."""
    cancelled: str | None = None
    parts: list[Part] = []
    first_printed_by: str | None = None
    first_printed: datetime | None = None


class GetForm(Query[Report[Form]], frozen=True):
    cost = "tiny"
    roles = SEES_ROUNDS
    subject: Subject

    def answer(self, pit: Snapshot) -> Report[Form]:
        stream, title = self.subject.form(pit)
        printed: Printings | None = pit.state(stream)
        made = Form(title)
        if printed:
            made.first_printed_by, made.first_printed = printed.first_by, pit.time(printed.first_at)
        if self.subject.of == "slip":
            _slip(pit, made, self.subject.serial)
        elif self.subject.of == "marker":
            _marker(pit, made, self.subject.serial)
        else:
            _counts(pit, made, self.subject.opening(pit))
        return pit.report(made)


def _tally(pit: Snapshot, title: str, entry: Entry, chips: Chips) -> Tally:
    stacks = [Stack(pit.money(chip), count, pit.money(chip * count)) for chip, count in chips]
    return Tally(title, entry.position, pit.time(entry.stamp.time), stacks, pit.money(value(chips)))


def _found(entries: Sequence[Entry], *kinds: type[Any]) -> list[tuple[Entry, Any]]:
    return [(entry, event) for entry in entries for event in entry.events if isinstance(event, kinds)]


def _slip(pit: Snapshot, made: Form, serial: int) -> None:
    slip, entries = pit.slip(serial), pit.entries(slips.stream(serial))
    signed = {
        event.role: _signed(pit, event.role, [event.name], entry) for entry, event in _found(entries, slips.SlipSigned)
    }
    signatures = [signed.get(role, Signature(role)) for role in slips.ROUTE[slip.kind]]
    tallies = [_tally(pit, "Sent", entries[0], slip.chips)]
    if slip.received is not None and slip.received != slip.chips:
        tallies.append(_tally(pit, "Received", entries[-1], slip.received))
    made.serial, made.cancelled = f"No. {serial}", slip.void and f"Void: {slip.void}"
    made.particulars = _place(pit.opening(slip.opening))
    way = f"the cage to {slip.table}" if slip.kind == "fill" else f"{slip.table} to the cage"
    made.statement = f"These chips go from {way}. Each signer has checked them against this slip."
    made.parts = [Part(name, tallies, signatures) for name in _PARTS[slip.kind]]


def _marker(pit: Snapshot, made: Form, serial: int) -> None:
    if not pit.viewer.may_be(*SEES_NAMES):
        raise Refusal("not-permitted", "A marker is for the floor, the cage and the auditor to see.")
    debtor = debtor_of(pit, serial)
    marker, name = debtor.markers[serial], pit.details(debtor.id).name
    signed = _found(pit.entries(patrons.stream(debtor.id)), patrons.MarkerSigned)
    # The table's entry, which `reverse` takes, follows the patron's.
    issued = next(entry for each, event in signed if event.serial == serial and (entry := pit.entry(each.position + 1)))
    amount = f"{pit.currency.show(marker.amount)} {pit.currency.code}"
    blank = [Stack(pit.money(chip), None, None) for chip in pit.casino.settings.chips[::-1] if chip <= marker.amount]
    tally = Tally("Issued", issued.position, pit.time(marker.issued), blank[:5], pit.money(marker.amount))
    made.serial, made.cancelled = f"No. {serial}", "Reversed: it was mis-keyed" if marker.cancelled else None
    made.particulars = [("Patron", f"{name} ({debtor.id})" if name else debtor.id), *_place(pit.opening(issued.stream))]
    made.statement = f"I have received {amount} in chips from {pit.casino.name} on credit, and will repay it."
    if not marker.cancelled and marker.owed < marker.amount:
        made.particulars.append(("Still owed", pit.currency.show(marker.owed)))
    signatures = [Signature("patron"), *_boss_and_dealer(pit, issued)]
    made.parts = [Part(part, [tally], signatures) for part in _PARTS["marker"]]


def _counts(pit: Snapshot, made: Form, table: Table) -> None:
    """A recounted one is printed as it stands now."""
    made.serial, made.particulars = f"No. {table.counts[0].position}", _place(table)
    made.statement = "We counted this tray together, and it holds these chips."
    for title, count in (("Opener", table.counts[0]), ("Closer", table.closer)):
        if count and (entry := pit.entry(count.position)):
            recounted = f"{title}, recounted" if count.total != count.first else title
            made.parts.append(Part(title, [_tally(pit, recounted, entry, count.chips)], _boss_and_dealer(pit, entry)))


def _place(table: Table) -> list[tuple[str, str]]:
    return [("Table", label(table.stream)), ("Game", table.opened.game_name), ("Shift", shift_of(table.stream))]


def _boss_and_dealer(pit: Snapshot, entry: Entry) -> list[Signature]:
    until_then = [each for each in pit.entries(entry.stream, round=0) if each.position <= entry.position]
    dealer = turns(pit.opening(entry.stream), until_then)[-1].dealer
    others = [name for name in entry.stamp.people if name != dealer]
    signed = _signed(pit, "dealer", [dealer], entry) if dealer in entry.stamp.people else Signature("dealer")
    return [_signed(pit, "boss", others, entry), signed]


def _signed(pit: Snapshot, role: str, names: Sequence[str], entry: Entry) -> Signature:
    details, lines = pit.details_of(list(map(staff.stream, names))), []
    for name in names:
        its = details[staff.stream(name)]
        lines += on_paper(name, its.name, its.licence, its.licence_expires)
    return Signature(role, ", ".join(names), pit.time(entry.stamp.at), lines)
