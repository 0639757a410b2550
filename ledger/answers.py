"""What a command that writes says back: its position, its own fields, a message and any warnings."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import Any

from engine import day, patron, slip, staff
from engine.blackjack.cards import face
from engine.blackjack.events import CardBurned, CardDealt, RoundEvent
from engine.commands.command import Command, a
from engine.commands.corrections import Undo
from engine.commands.play import Play
from engine.log import Entry, Event, stream_kind
from engine.money import Currency
from engine.pit import Pit
from engine.table import events as e
from engine.table.players import is_guest
from engine.table.reconcile import reconcile, spans, tray_is_low, variance_so_far
from engine.table.state import Table, table_of
from ledger.felt import nets, table_felt
from ledger.narration import Narrator

Answer = dict[str, Any]

_BOOKKEEPING = (day.TableJoined, day.SlipListed, patron.CashTallied, slip.SlipSigned, e.LargeCashAlerted)
_MOST_TOLD = 250


def answer(pit: Pit, command: Command, entries: Sequence[Entry]) -> Answer:
    """`pit` has been evolved through the entries."""
    said: Answer = {"position": entries[-1].position if entries else None}
    if isinstance(command, Play | Undo):
        said |= table_felt(pit.table(command.table))
    if not isinstance(command, Play):
        said |= _told(pit, entries)
    said["warnings"] = list(dict.fromkeys(warning for entry in entries for warning in _warnings(pit, entry)))
    return said


def _told(pit: Pit, entries: Sequence[Entry]) -> Answer:
    narrator, lines = Narrator.of(pit.casino), []
    fields: Answer = {}
    # A slip's story starts with the slip, and anything else with the table.
    for entry in sorted(entries, key=lambda entry: not isinstance(entry.events[0], slip.SlipRaised)):
        at_a_table = stream_kind(entry.stream) == "table"
        place = (table_of(entry.stream) + (f", round {entry.round}: " if entry.round else ": ")) if at_a_table else ""
        lines += [place + narrator.tell(event) for event in entry.events if not isinstance(event, _BOOKKEEPING)]
        for event in entry.events:
            fields |= _fields(pit, entry, event)
            if at_a_table and (verdict := _verdict(pit.opening(entry.stream), event)):
                lines.append(place + verdict)
    if fields.get("awaits"):
        serial, role = fields["serial"], fields["awaits"][0]
        lines.append(
            f"It waits for {'the dealer' if role == 'dealer' else a(role)}: pitbook slip sign {serial} --as NAME"
        )
    more = [f"And {len(lines) - _MOST_TOLD:,} more."] if len(lines) > _MOST_TOLD else []
    return fields | {"message": "\n".join(lines[:_MOST_TOLD] + more) or "There was nothing new to record."}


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
        case slip.SlipSigned() | slip.SlipVoided():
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
                "counted": currency.decimal(table.counts[-1].total),
                "tray_variance": currency.maybe(variance_so_far(table)),
            }
        case e.BoxCounted() | e.BoxRecounted():
            return {"box": currency.maybe(table.box), "box_variance": currency.maybe(reconcile(table).box_variance)}
    return {}


def off_by(variance: int, currency: Currency) -> str:
    return f"{currency.show(abs(variance))} {'short' if variance < 0 else 'over'}"


def _verdict(table: Table, event: Event) -> str:
    """A count is blind until it is stored. Now it is."""
    currency = table.game.currency
    if isinstance(event, e.BoxCounted | e.BoxRecounted):
        variance = reconcile(table).box_variance
        return f"The box is {off_by(variance, currency)}." if variance else "The box agrees with the log."
    if not isinstance(event, e.TrayCounted | e.TableClosed | e.TrayRecounted) or len(table.counts) < 2:
        return ""
    last, so_far = list(spans(table))[-1], variance_so_far(table)
    if not last.stretch.logged and not isinstance(event, e.TrayRecounted):
        back_on = " The hand log is on again." if table.logged and not table.closer else ""
        return f"With the log off, the counts show a win of {currency.show(last.swing)}.{back_on}"
    if not so_far:
        return "" if so_far is None else "The tray agrees with the log."
    since = "" if last.swing == so_far else f", {currency.signed(last.swing)} of it since the count before"
    return f"The tray is {off_by(so_far, currency)}{since}. If that is a miscount: pitbook table recount {table.name}"


def _warnings(pit: Pit, entry: Entry) -> Iterator[str]:
    if stream_kind(entry.stream) == "table":
        yield from _table_warnings(pit, pit.opening(entry.stream), entry)
    for event in entry.events:
        if isinstance(event, patron.PatronExcluded):
            for table in pit.open_tables():
                if seats := table.seats_of(event.patron):
                    yield f"{event.patron} is still in seat {seats[0]} at {table.name}."
        elif isinstance(event, day.ShiftOpened) and any(
            shift.signed_off for shift in pit.day(entry.stamp.day).shifts.values()
        ):
            yield f"Gaming day {entry.stamp.day} was signed off. With this shift it needs signing off again."
        elif isinstance(event, day.ShiftClosed):
            for paper in map(pit.slip, pit.shift(event.shift).slips):
                if paper.awaits:
                    yield f"Slip {paper.serial} is not finished: it waits for {a(paper.awaits[0])}."


def _table_warnings(pit: Pit, table: Table, entry: Entry) -> Iterator[str]:
    actor, show = entry.stamp.actor, table.game.currency.show
    if actor != table.dealer and not table.closer and pit.person(actor).role == "dealer":
        yield f"{table.name} is dealt by {table.dealer}, not {actor}. Is this the right table, or was a rotation missed?"
    for event in entry.events:
        if isinstance(event, RoundEvent):
            if isinstance(event, CardDealt | CardBurned) and event.impossible:
                yield (
                    f"The shoe cannot hold another {face(str(event.card))}. It is recorded, and the auditor will see it. "
                    "Check the card, or key `shuffle` if the shoe was shuffled."
                )
        elif isinstance(event, e.RoundSettled):
            for result in event.results:
                if not is_guest(result.player) and pit.patron(result.player).excluded:
                    yield f"{result.player}, in seat {result.seat}, is excluded and should not be playing."
        elif isinstance(event, e.LargeCashAlerted):
            yield Narrator.of(pit.casino).tell(event) + " Identify the player, and tell a manager."
        elif isinstance(event, e.TrayCounted | e.TableClosed) and entry.stamp.happened:
            last_flow = table.stretches[len(table.counts) - 2].last_flow
            if last_flow and last_flow >= entry.stamp.happened + timedelta(minutes=1):
                yield (
                    "A buy-in, marker or slip from after this count was keyed before it, and so is booked before it. "
                    "Key a paper's counts first. A buy-in or a marker can be reversed and keyed again."
                )
        elif isinstance(event, e.TableOpened) and event.previous:
            closer = pit.opening(event.previous).counts[-1]
            if closer.total != table.counts[0].total:
                yield f"The opener differs from {table.name}'s last closer, which was {show(closer.total)}."
    draws_on_the_tray = any(
        isinstance(event, e.RoundSettled | e.ChipsBought | e.MarkerIssued) for event in entry.events
    )
    if draws_on_the_tray and tray_is_low(table, pit.casino.settings.low_tray_percent):
        yield f"{table.name}'s tray is running low. `pitbook fill {table.name} --chips …` asks for more."
