"""What a command that writes says back: its position, its own fields, a message and any warnings."""

from collections.abc import Callable, Sequence

from msgspec.structs import asdict

from engine.accounting.reconcile import reconcile, spans, variance_so_far
from engine.blackjack import spots
from engine.commands.command import Command
from engine.commands.corrections import Undo
from engine.commands.drop import CountBoxes
from engine.commands.patrons import ImportPatrons
from engine.commands.play import Play
from engine.commands.terminals import server_keys
from engine.controls.signatures import a
from engine.event import Event
from engine.log import Entry, stream_kind
from engine.money import value
from engine.pit import Pit
from engine.refusal import listed
from engine.streams import day, patron, slip, staff, terminal
from engine.streams.casino import Adjusted
from engine.streams.printings import PaperPrinted
from engine.streams.sample import SampleDrawn, SampleEvent
from engine.streams.tape import SampleListed
from engine.table import table_events as e
from engine.table.state import Table
from ledger.api.results.receipts import Answer, Played, Receipt
from ledger.narration.phrases import off_by
from ledger.narration.telling import tell
from ledger.reports.felt import nets, table_felt
from ledger.reports.tape import to_make
from ledger.reports.verdict import concern_line
from ledger.service.imports import row_boxes, unknown_and_excluded
from ledger.service.warnings import of_new_patrons, warnings
from ledger.state.clock import Calendar

_BOOKKEEPING = (
    day.TableJoined,
    day.SlipListed,
    patron.CashTallied,
    slip.SlipSigned,
    e.FillRecounted,
    e.LargeCashAlerted,
    SampleListed,
)
_MOST_TOLD = 250


def answer(pit: Pit, command: Command, apply: Callable[[], Sequence[Entry]], *, blind: bool = False) -> Answer:
    """`apply` evolves the pit through the command's entries. `blind` is for those that are not stored."""
    boxes, warned = row_boxes(pit, command) if isinstance(command, CountBoxes) and command.sheet else (None, [])
    entries = apply()
    position = entries[-1].position if entries else None
    warned += dict.fromkeys(warning for entry in entries for warning in warnings(pit, entry, blind=blind))
    if isinstance(command, Play):
        return Played(**asdict(table_felt(pit.table(command.table))), position=position, warnings=warned)
    receipt = _receipt(pit, entries, Receipt(position, "", warned, boxes=boxes), blind)
    if isinstance(command, ImportPatrons):
        receipt.unknown = unknown_and_excluded(entries)
    warned += of_new_patrons(pit, command, receipt.unknown or ())
    if isinstance(command, Undo):
        felt = asdict(table_felt(pit.table(command.table)))
        return Played(**felt, position=position, warnings=warned, message=receipt.message, shift=receipt.shift)
    return receipt


def _receipt(pit: Pit, entries: Sequence[Entry], receipt: Receipt, blind: bool) -> Receipt:
    lines = []
    for entry in sorted(entries, key=_in_the_telling):
        table = pit.opening(entry.stream) if stream_kind(entry.stream) == "table" else None
        place = (table.name + (f", round {entry.round}: " if entry.round else ": ")) if table else ""
        lines += [place + tell(event, pit.casino) for event in entry.events if _is_told(event, entries)]
        for event in entry.events:
            if table is None:
                _note_the_subject(receipt, pit, event)
                continue
            _note_the_table(receipt, pit, table, entry, event)
            if not blind:
                _note_the_variance(receipt, table, event)
                lines += [place + said for said in (_verdict(table, event), _on_coupons(table, event)) if said]
    if entries and isinstance(entries[-1].events[0], day.ShiftOpened):
        lines += _handed_over(pit, entries[-1].events[0].shift)
    if entries and stream_kind(entries[-1].stream) == "sample" and not blind:
        lines += _note_the_tape(receipt, pit, entries[-1])
    if receipt.awaits and receipt.serial:
        lines.append(_waiting(pit, pit.slip(receipt.serial)))
    more = [f"And {len(lines) - _MOST_TOLD:,} more."] if len(lines) > _MOST_TOLD else []
    receipt.message = "\n".join(lines[:_MOST_TOLD] + more) or "There was nothing new to record."
    return receipt


def _is_told(event: Event, entries: Sequence[Entry]) -> bool:
    """A note is told once, and not beside the payment that it repeats."""
    return event is entries[-1].events[-1] if isinstance(event, day.PitNoted) else not isinstance(event, _BOOKKEEPING)


def _handed_over(pit: Pit, opened: str) -> list[str]:
    before = next((name for name in pit.shifts.open if name != opened), pit.floor.last_closed)
    notes = pit.shift(before).pit_log if before else []
    local = Calendar.of(pit.casino).local
    return [f"{local(note.at):%H:%M} {note.by}. {tell(note.said, pit.casino)}" for note in notes]


def _in_the_telling(entry: Entry) -> tuple[bool, bool]:
    """A slip's story starts with the slip, and anything else with the table."""
    return not isinstance(entry.events[0], slip.SlipRaised), stream_kind(entry.stream) != "table"


def _waiting(pit: Pit, paper: slip.Slip) -> str:
    role, dealer = paper.awaits[0], pit.table(paper.table).dealer
    who, name = (f"the dealer, {dealer}", dealer) if role == "dealer" and not paper.closed_in else (a(role), "NAME")
    return f"Signed by {listed(paper.signed)}. It waits for {who}: pitbook slip sign {paper.serial} --as {name}"


def _note_the_subject(receipt: Receipt, pit: Pit, event: Event) -> None:
    money = pit.casino.currency.decimal
    match event:
        case (
            day.ShiftOpened()
            | day.ShiftClosed()
            | day.VarianceExplained()
            | day.ConcernAnswered()
            | day.NoteAdded()
            | day.PitNoted()
        ):
            receipt.shift = event.shift
        case day.DaySignedOff():
            receipt.day = event.day
            receipt.concerns = [concern_line(pit, each) for each in event.concerns or ()]
        case slip.SlipSigned() | slip.SlipVoided() | slip.SlipRecounted() | slip.SlipCancelled():
            signed = pit.slip(event.serial)
            receipt.serial, receipt.table, receipt.amount = signed.serial, signed.table, money(signed.amount)
            receipt.status, receipt.awaits = signed.status, signed.awaits
        case patron.MarkerEvent():
            receipt.patron, receipt.serial, receipt.owed = event.patron, event.serial, money(event.owed)
        case patron.PatronRegistered() | patron.CreditLimitSet() | patron.CreditExtended() | patron.PatronExcluded():
            receipt.patron = event.patron
        case Adjusted():
            receipt.day, receipt.table, receipt.amount = event.day, event.table, money(event.amount)
        case terminal.TerminalAdded():
            receipt.terminal, receipt.token_id = event.name, event.token
            receipt.expires, receipt.fingerprint = Calendar.of(pit.casino).local(event.until), server_keys(pit).tls
        case terminal.TerminalRevoked():
            receipt.terminal = event.name
        case PaperPrinted():
            receipt.reprint = event.reprint
        case staff.StaffHired() | staff.RoleChanged():
            receipt.name, receipt.role = event.name, event.role


def _note_the_tape(receipt: Receipt, pit: Pit, entry: Entry[SampleEvent]) -> list[str]:
    """A draw is secret and a check is blind until it is stored. Now it is."""
    event, checks, currency = entry.events[0], pit.state(entry.stream).checks, pit.casino.currency
    if isinstance(event, SampleDrawn):
        receipt.checks = to_make(
            (checks[number] for number in checks if number >= event.first), Calendar.of(pit.casino)
        )
        return []
    check = checks[event.check]
    receipt.check, receipt.difference = check.number, currency.maybe(check.difference)
    if check.difference is None:
        return []
    return [f"The log differs: it has {currency.signed(check.keyed)}." if check.difference else "The log agrees."]


def _note_the_table(receipt: Receipt, pit: Pit, table: Table, entry: Entry, event: Event) -> None:
    currency = table.game.currency
    receipt.table, receipt.shift = table.name, table.opened.shift
    match event:
        case e.RoundAmended() | e.RoundVoided() | e.RoundMispaid():
            history = pit.history(table, entry.round)
            receipt.round, receipt.net = entry.round, nets(history.paid, currency) if history else None
            receipt.changes = nets({change.seat: change.net for change in event.changes}, currency)
        case e.RoundFlagged() | e.FlagCleared():
            receipt.round = event.round
        case e.ChipsBought() | e.TokeGiven() | e.PlayerSeated():
            receipt.seat, receipt.player = spots.box_of(event.seat) or None, event.player
        case e.PlayerRated() | e.VisitMended():
            receipt.player = event.player
        case e.PlayerPaid():
            receipt.player, receipt.round, receipt.amount = event.player, event.round, currency.decimal(event.amount)
        case e.TrayCounted() | e.TableClosed() | e.TrayRecounted():
            receipt.counted = currency.decimal(value(event.chips))
        case e.BoxCounted() | e.BoxRecounted():
            receipt.box = currency.maybe(table.drop_box.cash)


def _note_the_variance(receipt: Receipt, table: Table, event: Event) -> None:
    match event:
        case e.TrayCounted() | e.TableClosed() | e.TrayRecounted():
            receipt.tray_variance = table.game.currency.maybe(variance_so_far(table))
        case e.BoxCounted() | e.BoxRecounted():
            receipt.box_variance = table.game.currency.maybe(reconcile(table).box_variance)


def _on_coupons(table: Table, event: Event) -> str:
    variance = reconcile(table).coupon_variance if isinstance(event, e.BoxCounted | e.BoxRecounted) else None
    if not variance:
        return ""
    mend = f"pitbook drop recount {table.name} --shift {table.opened.shift} --coupons AMOUNT"
    return f"Its coupons are {off_by(variance, table.game.currency)}. If that is a miscount: {mend}"


def _verdict(table: Table, event: Event) -> str:
    """A count is blind until it is stored. Now it is."""
    currency = table.game.currency
    if isinstance(event, e.BoxCounted | e.BoxRecounted):
        variance = reconcile(table).box_variance
        shift = table.opened.shift
        if not variance and table.money_only:
            return f"The box of {shift} is the table's drop, and holds all that was keyed."
        if not variance:
            return f"The box of {shift} agrees with the log."
        mend = f"pitbook drop recount {table.name} --shift {shift}"
        return f"The box of {shift} is {off_by(variance, currency)}. If that is a miscount: {mend}"
    if not isinstance(event, e.TrayCounted | e.TableClosed | e.TrayRecounted) or len(table.counts) < 2:
        return ""
    if table.money_only:
        return ""
    where = f" of {table.opened.shift}" if isinstance(event, e.TrayRecounted) else ""
    last, so_far = list(spans(table))[-1], variance_so_far(table)
    if not last.stretch.logged and not isinstance(event, e.TrayRecounted):
        back_on = " The hand log is on again." if table.logged and not table.closer else ""
        return f"With the log off, the counts show a win of {currency.show(last.swing)}.{back_on}"
    if not so_far:
        return "" if so_far is None else f"The tray{where} agrees with the log."
    if not last.swing:
        return (
            f"The tray{where} is {off_by(so_far, currency)}, all of it from earlier: pitbook table counts {table.name}"
        )
    since = "" if last.swing == so_far else f", {currency.signed(last.swing)} of it since the count before"
    return (
        f"The tray{where} is {off_by(so_far, currency)}{since}. If that is a miscount: "
        f"pitbook table recount {table.name}"
    )
