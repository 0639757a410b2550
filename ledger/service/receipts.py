"""What a command that writes says back: its position, a message, any warnings, and the figures of its kind."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import UNSET
from msgspec.structs import asdict

from engine.accounting.reconcile import reconcile, variance_so_far
from engine.blackjack import spots
from engine.commands.command import Command
from engine.commands.corrections import Undo
from engine.commands.drop import CountBoxes
from engine.commands.patrons import ImportPatrons
from engine.commands.play import Play
from engine.commands.terminals import server_keys
from engine.log import Entry, stream_kind
from engine.money import value
from engine.pit import Pit
from engine.streams import patron, staff
from engine.table import table_events as e
from ledger.api.results import receipts as r
from ledger.api.warning_codes import CodedWarning
from ledger.reports.felt import nets, table_felt
from ledger.reports.tape import to_make
from ledger.reports.verdict import concern_line
from ledger.service.imports import row_boxes, unknown_and_excluded
from ledger.service.messages import message
from ledger.service.warnings import of_licences, of_namesakes, of_new_patrons, warnings
from ledger.state.clock import Calendar
from ledger.state.present import Present


def answer(
    pit: Present,
    command: Command,
    apply: Callable[[], Sequence[Entry]],
    noticed: Sequence[CodedWarning] = (),
    *,
    blind: bool = False,
) -> r.Answer:
    """`apply` evolves the pit through the command's entries. `blind` is for those that are not stored."""
    said: dict[str, Any] = {}
    warned: list[CodedWarning] = []
    if isinstance(command, CountBoxes) and command.sheet:
        said["boxes"], warned = row_boxes(pit, command)
    entries = apply()
    if isinstance(command, ImportPatrons):
        said["unknown"] = unknown_and_excluded(entries)
    warned += dict.fromkeys(warning for entry in entries for warning in warnings(pit, entry, blind=blind))
    warned += [*of_licences(pit, entries), *of_namesakes(pit, entries)]
    warned += [*of_new_patrons(pit, command, said.get("unknown", ())), *noticed]
    position = entries[-1].position if entries else None
    said.update(position=position, warnings=[warning.message for warning in warned], coded_warnings=warned)
    if isinstance(command, Play):
        return r.Played(**asdict(table_felt(pit.table(command.table))), **said)
    said["message"], ways_on = message(pit, entries, blind=blind)
    if isinstance(command, Undo):
        table = pit.table(command.table)
        return r.Played(**asdict(table_felt(table)), **said, shift=table.opened.shift)
    kind, said["ways_on"] = r.answer_type(type(command)), ways_on
    return _receipt(pit, kind, entries, said, blind) if entries else kind(**said)


def _receipt(pit: Pit, kind: type[r.Answer], entries: Sequence[Entry], said: dict[str, Any], blind: bool) -> r.Answer:
    """The write that a command is chiefly about comes last, and `first` and `last` are that one's events."""
    first, last, currency = entries[-1].events[0], entries[-1].events[-1], pit.casino.currency
    tables = [pit.opening(entry.stream) for entry in entries if stream_kind(entry.stream) == "table"]
    at: dict[str, Any] = said | {"table": tables[-1].name, "shift": tables[-1].opened.shift} if tables else said
    match kind:
        case r.ShiftReceipt:
            return r.ShiftReceipt(**said, shift=last.shift)
        case r.TableReceipt:
            return r.TableReceipt(**at)
        case r.SeatReceipt:
            return r.SeatReceipt(**at, **_seated(entries[-1]))
        case r.PaymentReceipt:
            return r.PaymentReceipt(**at, player=last.player, amount=currency.decimal(last.amount), round=last.round)
        case r.FlagReceipt:
            return r.FlagReceipt(**at, round=last.round)
        case r.CorrectionReceipt:
            number = entries[-1].round
            history = pit.history(tables[-1], number)
            net = nets(history.paid, currency) if history else None
            changes = nets({change.seat: change.net for change in first.changes}, currency)
            return r.CorrectionReceipt(**at, **_seated(entries[-1]), round=number, net=net, changes=changes)
        case r.TrayReceipt:
            # A roll's count is about the opening that it closes, and not the one that it begins.
            counted = tables[0] if isinstance(first, e.TableOpened) else tables[-1]
            variance = UNSET if blind else currency.maybe(variance_so_far(counted))
            return r.TrayReceipt(**at, counted=currency.decimal(value(first.chips)), tray_variance=variance)
        case r.BoxReceipt:
            variance = UNSET if blind else currency.maybe(reconcile(tables[-1]).box_variance)
            return r.BoxReceipt(**at, box=currency.maybe(tables[-1].drop_box.cash), box_variance=variance)
        case r.SlipReceipt:
            slip = pit.slip(last.serial)
            at = at | {"table": slip.table, "amount": currency.decimal(slip.amount)}
            return r.SlipReceipt(**at, serial=slip.serial, status=slip.status, awaits=slip.awaits)
        case r.DebtReceipt:
            if markers := [each for entry in entries for each in entry.events if isinstance(each, patron.MarkerEvent)]:
                marker = markers[-1]
                return r.DebtReceipt(
                    **at, patron=marker.patron, serial=marker.serial, owed=currency.decimal(marker.owed)
                )
            return r.DebtReceipt(**at)
        case r.PatronReceipt:
            return r.PatronReceipt(**said, patron=last.patron)
        case r.SignOffReceipt:
            concerns = [concern_line(pit, each) for each in last.concerns or ()]
            return r.SignOffReceipt(**said, day=last.day, concerns=concerns)
        case r.SampleReceipt if not blind:
            drawn = (check for check in pit.state(entries[-1].stream).checks.values() if check.number >= last.first)
            return r.SampleReceipt(**said, checks=to_make(drawn, Calendar.of(pit.casino)))
        case r.CheckReceipt if not blind:
            difference = pit.state(entries[-1].stream).checks[last.check].difference
            return r.CheckReceipt(**said, check=last.check, difference=currency.maybe(difference))
        case r.AdjustmentReceipt:
            return r.AdjustmentReceipt(**said, day=last.day, amount=currency.decimal(last.amount), table=last.table)
        case r.PrintReceipt:
            return r.PrintReceipt(**said, reprint=last.reprint)
        case r.StaffReceipt:
            return r.StaffReceipt(**said, name=last.name, role=last.role)
        case r.RecoveryReceipt if isinstance(last, staff.StaffHired):
            return r.RecoveryReceipt(**said, name=last.name, role=last.role)
        case r.TerminalReceipt:
            return r.TerminalReceipt(**said, terminal=last.name)
        case r.TokenReceipt:
            expires, key = Calendar.of(pit.casino).local(last.until), server_keys(pit).tls
            return r.TokenReceipt(**said, terminal=last.name, token_id=last.token, expires=expires, fingerprint=key)
    return kind(**said)


def _seated(entry: Entry) -> dict[str, Any]:
    for event in reversed(entry.events):
        if isinstance(event, e.ChipsBought | e.TokeGiven | e.PlayerSeated | e.ColouredUp):
            return {"seat": spots.box_of(event.seat) or None, "player": event.player}
        if isinstance(event, e.SittingReassigned | e.EntryReassigned):
            return {"player": event.really}
    told = (
        event.player for event in entry.events if isinstance(event, e.PlayerRated | e.VisitMended | e.GuestDescribed)
    )
    return next(({"player": player} for player in told), {})
