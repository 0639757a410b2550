"""What a command that writes says back: its position, its own fields, a message and any warnings."""

from collections.abc import Sequence
from typing import Any

from engine.accounting.money import Currency, value
from engine.accounting.reconcile import reconcile, spans, variance_so_far
from engine.commands.command import Command, a
from engine.commands.corrections import Undo
from engine.commands.play import Play
from engine.log import Entry, Event, stream_kind
from engine.pit import Pit
from engine.refusal import listed
from engine.streams import day, patron, slip, staff
from engine.table import events as e
from engine.table.state import Table, table_of
from ledger.narration.narrator import Narrator
from ledger.narration.phrases import off_by
from ledger.reports.felt import nets, table_felt
from ledger.service.warnings import warnings

Answer = dict[str, Any]

_BOOKKEEPING = (
    day.TableJoined,
    day.SlipListed,
    patron.CashTallied,
    slip.SlipSigned,
    e.FillRecounted,
    e.LargeCashAlerted,
)
_MOST_TOLD = 250


def answer(pit: Pit, command: Command, entries: Sequence[Entry], *, blind: bool = False) -> Answer:
    """`pit` has been evolved through the entries. `blind` is for those that are not stored."""
    said: Answer = {"position": entries[-1].position if entries else None}
    if isinstance(command, Play | Undo):
        said |= table_felt(pit.table(command.table))
    if not isinstance(command, Play):
        said |= _told(pit, entries, blind)
    said["warnings"] = list(dict.fromkeys(warning for entry in entries for warning in warnings(pit, entry)))
    return said


def _told(pit: Pit, entries: Sequence[Entry], blind: bool) -> Answer:
    narrator, lines = Narrator.of(pit.casino), []
    fields: Answer = {}
    for entry in sorted(entries, key=_in_the_telling):
        at_a_table = stream_kind(entry.stream) == "table"
        place = (table_of(entry.stream) + (f", round {entry.round}: " if entry.round else ": ")) if at_a_table else ""
        lines += [place + narrator.tell(event) for event in entry.events if not isinstance(event, _BOOKKEEPING)]
        for event in entry.events:
            fields |= _fields(pit, entry, event)
            if at_a_table and not blind and (verdict := _verdict(pit.opening(entry.stream), event)):
                lines.append(place + verdict)
    fields = {name: value for name, value in fields.items() if not (blind and name.endswith("_variance"))}
    if fields.get("awaits"):
        serial, role = fields["serial"], fields["awaits"][0]
        dealer = pit.table(fields["table"]).dealer
        who, name = (f"the dealer, {dealer}", dealer) if role == "dealer" else (a(role), "NAME")
        signed = listed(pit.slip(serial).signed)
        lines.append(f"Signed by {signed}. It waits for {who}: pitbook slip sign {serial} --as {name}")
    more = [f"And {len(lines) - _MOST_TOLD:,} more."] if len(lines) > _MOST_TOLD else []
    return fields | {"message": "\n".join(lines[:_MOST_TOLD] + more) or "There was nothing new to record."}


def _in_the_telling(entry: Entry) -> tuple[bool, bool]:
    """A slip's story starts with the slip, and anything else with the table."""
    return not isinstance(entry.events[0], slip.SlipRaised), stream_kind(entry.stream) != "table"


def _fields(pit: Pit, entry: Entry, event: Event) -> Answer:
    currency = pit.casino.currency
    if stream_kind(entry.stream) == "table":
        table = pit.opening(entry.stream)
        return {"table": table.name, "shift": table.opening.shift} | _table_fields(pit, table, entry, event, currency)
    match event:
        case day.ShiftOpened() | day.ShiftClosed() | day.VarianceExplained() | day.NoteAdded():
            return {"shift": event.shift}
        case day.DaySignedOff():
            return {"day": event.day}
        case slip.SlipSigned() | slip.SlipVoided() | slip.SlipRecounted():
            paper = pit.slip(event.serial)
            return {
                "serial": paper.serial,
                "table": paper.table,
                "amount": currency.decimal(paper.amount),
                "status": paper.status,
                "awaits": paper.awaits,
            }
        case patron.MarkerEvent():
            return {"patron": event.patron, "serial": event.serial, "owed": currency.decimal(event.owed)}
        case patron.PatronRegistered() | patron.CreditLimitSet() | patron.PatronExcluded():
            return {"patron": event.patron}
        case staff.StaffHired() | staff.RoleChanged():
            return {"name": event.name, "role": event.role}
    return {}


def _table_fields(pit: Pit, table: Table, entry: Entry, event: Event, currency: Currency) -> Answer:
    match event:
        case e.RoundCorrection() if not isinstance(event, e.CallUndone):
            history = pit.history(table, entry.round)
            changes = nets({change.seat: change.net for change in event.changes}, currency)
            return {"round": entry.round, "net": nets(history.paid, currency) if history else None, "changes": changes}
        case e.ChipsBought() | e.TokeGiven() | e.PlayerSeated():
            return {"seat": event.seat, "player": event.player}
        case e.TrayCounted() | e.TableClosed() | e.TrayRecounted():
            return {
                "counted": currency.decimal(value(event.chips)),
                "tray_variance": currency.maybe(variance_so_far(table)),
            }
        case e.BoxCounted() | e.BoxRecounted():
            return {"box": currency.maybe(table.box), "box_variance": currency.maybe(reconcile(table).box_variance)}
    return {}


def _verdict(table: Table, event: Event) -> str:
    """A count is blind until it is stored. Now it is."""
    currency = table.game.currency
    if isinstance(event, e.BoxCounted | e.BoxRecounted):
        variance = reconcile(table).box_variance
        shift = table.opening.shift
        if not variance:
            return f"The box of {shift} agrees with the log."
        mend = f"pitbook drop recount {table.name} --shift {shift}"
        return f"The box of {shift} is {off_by(variance, currency)}. If that is a miscount: {mend}"
    if not isinstance(event, e.TrayCounted | e.TableClosed | e.TrayRecounted) or len(table.counts) < 2:
        return ""
    where = f" of {table.opening.shift}" if isinstance(event, e.TrayRecounted) else ""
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
