"""A receipt's message: each event in a sentence, what a count shows, and the way on from there."""

from collections.abc import Iterator, Sequence

from engine.accounting.reconcile import reconcile, spans, variance_so_far
from engine.controls.signatures import a
from engine.event import Event
from engine.log import Entry, stream_kind
from engine.pit import Pit
from engine.refusal import Facts, listed
from engine.streams import day, patron, sample, slip, tape
from engine.table import table_events as e
from engine.table.positions import is_guest
from engine.table.state import Table
from ledger.narration.phrases import off_by
from ledger.narration.telling import tell
from ledger.state.clock import Calendar

Line = tuple[str, Facts | None]

_BOOKKEEPING = (
    day.TableJoined,
    day.SlipListed,
    patron.CashTallied,
    patron.GuestNamed,
    patron.SittingTotalled,
    patron.SittingWithdrawn,
    slip.SlipSigned,
    e.FillRecounted,
    e.LargeCashAlerted,
    tape.SampleListed,
)
_MOST_TOLD = 250


def message(pit: Pit, entries: Sequence[Entry], *, blind: bool) -> tuple[str, dict[int, Facts]]:
    """With it, the ways on, by the number of the line that each follows."""
    told = list(_lines(pit, entries, blind))
    lines: list[str] = []
    ways_on = {}
    for text, way_on in told[:_MOST_TOLD]:
        lines += text.split("\n")
        if way_on:
            ways_on[len(lines) - 1] = way_on
    if len(told) > _MOST_TOLD:
        lines.append(f"And {len(told) - _MOST_TOLD:,} more.")
    return "\n".join(lines) or "There was nothing new to record.", ways_on


def _lines(pit: Pit, entries: Sequence[Entry], blind: bool) -> Iterator[Line]:
    for entry in sorted(entries, key=_in_the_telling):
        table = pit.opening(entry.stream) if stream_kind(entry.stream) == "table" else None
        place = (table.name + (f", round {entry.round}: " if entry.round else ": ")) if table else ""
        yield from ((place + tell(event, pit.casino), None) for event in entry.events if _is_told(event, entries))
        if table and not blind:
            yield from ((place + text, way_on) for event in entry.events for text, way_on in _shown(table, event))
    last = entries[-1].events[-1] if entries else None
    if isinstance(last, day.ShiftOpened):
        yield from _handed_over(pit, last.shift)
    elif isinstance(last, sample.TapeRead) and not blind:
        check = pit.state(entries[-1].stream).checks[last.check]
        if check.difference:
            yield f"The log differs: it has {pit.casino.currency.signed(check.keyed)}.", None
        elif check.difference == 0:
            yield "The log agrees.", None
    elif last and stream_kind(entries[-1].stream) == "slip" and pit.slip(last.serial).awaits:
        yield _waiting(pit, pit.slip(last.serial))


def _is_told(event: Event, entries: Sequence[Entry]) -> bool:
    """A note is told once, and not beside the payment that it repeats."""
    if isinstance(event, patron.DetailsChanged) and is_guest(event.patron):
        return False
    return event is entries[-1].events[-1] if isinstance(event, day.PitNoted) else not isinstance(event, _BOOKKEEPING)


def _in_the_telling(entry: Entry) -> tuple[bool, bool, int]:
    """A slip's story starts with the slip, and anything else with the table, before its rounds."""
    return not isinstance(entry.events[0], slip.SlipRaised), stream_kind(entry.stream) != "table", entry.round


def _handed_over(pit: Pit, opened: str) -> list[Line]:
    before = next((name for name in pit.shifts.open if name != opened), pit.floor.last_closed)
    notes = pit.shift(before).pit_log if before else []
    local = Calendar.of(pit.casino).local
    return [(f"{local(note.at):%H:%M} {note.by}. {tell(note.said, pit.casino)}", None) for note in notes]


def _waiting(pit: Pit, paper: slip.Slip) -> Line:
    role = paper.awaits[0]
    dealer = pit.table(paper.table).dealer if role == "dealer" and not paper.closed_in else None
    said = f"Signed by {listed(paper.signed)}. It waits for {f'the dealer, {dealer}' if dealer else a(role)}."
    return said, Facts("sign-slip", serial=paper.serial, name=dealer, roles=(role,))


def _shown(table: Table, event: Event) -> Iterator[Line]:
    """A count is blind until it is stored. Now it is."""
    if isinstance(event, e.BoxCounted | e.BoxRecounted):
        yield from _of_the_box(table)
    elif (
        isinstance(event, e.TrayCounted | e.TableClosed | e.TrayRecounted)
        and len(table.counts) > 1
        and not table.money_only
    ):
        yield from _of_the_tray(table, recounted=isinstance(event, e.TrayRecounted))


def _of_the_box(table: Table) -> Iterator[Line]:
    figures, shift, currency = reconcile(table), table.opened.shift, table.game.currency
    if figures.box_variance:
        said = f"The box of {shift} is {off_by(figures.box_variance, currency)}."
        yield said, Facts("recount-cash", table=table.name, shift=shift)
    elif table.money_only:
        yield f"The box of {shift} is the table's drop, and holds all that was keyed.", None
    else:
        yield f"The box of {shift} agrees with the log.", None
    if figures.coupon_variance:
        said = f"Its coupons are {off_by(figures.coupon_variance, currency)}."
        yield said, Facts("recount-coupons", table=table.name, shift=shift)


def _of_the_tray(table: Table, *, recounted: bool) -> Iterator[Line]:
    tray, currency = f"The tray of {table.opened.shift}" if recounted else "The tray", table.game.currency
    last, so_far = list(spans(table))[-1], variance_so_far(table)
    if not last.stretch.logged and not recounted:
        back_on = " The hand log is on again." if table.logged and not table.closer else ""
        yield f"With the log off, the counts show a win of {currency.show(last.swing)}.{back_on}", None
    elif so_far == 0:
        yield f"{tray} agrees with the log.", None
    elif so_far and not last.swing:
        yield (
            f"{tray} is {off_by(so_far, currency)}, all of it from earlier counts.",
            Facts("list-counts", table=table.name),
        )
    elif so_far:
        since = "" if last.swing == so_far else f", {currency.signed(last.swing)} of it since the count before"
        yield f"{tray} is {off_by(so_far, currency)}{since}.", Facts("recount-tray", table=table.name)
