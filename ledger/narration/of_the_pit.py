"""What happens away from the tables."""

from decimal import Decimal
from typing import Any, assert_never

from msgspec.structs import asdict

from engine.controls.signatures import titles
from engine.money import Currency, value
from engine.streams import casino, day, patron, printings, slip, staff, terminal
from engine.streams.casino import Settings
from engine.table.state import label, table_of
from ledger.api.results.shown_settings import ShownGame, ShownSettings
from ledger.narration.of_concerns import of_a_concern
from ledger.narration.phrases import arrived, because, entries
from ledger.state.clock import Calendar


def shown_settings(settings: Settings, currency: Currency) -> ShownSettings:
    amounts: dict[str, Any] = {
        name: currency.decimal(getattr(settings, name))
        for name in ("manager_above", "large_cash", "large_win", "tolerance")
    }
    amounts["alert_result"] = currency.decimal(settings.result_to_alert)
    amounts["alert_shortage"] = currency.decimal(settings.shortage_to_alert)
    amounts["chips"] = [currency.decimal(chip) for chip in settings.chips]
    amounts["games"] = [
        ShownGame(each.game, each.pace, None if each.edge is None else Decimal(each.edge) / 1000)
        for each in settings.games
    ]
    amounts["accounts"] = [f"{account}={code}" for account, code in settings.accounts]
    return ShownSettings(**asdict(settings) | amounts)


def spelled_rotation(stops: tuple[casino.Stop, ...]) -> str:
    return ", then ".join(stop.table or f"a break ({stop.resting})" for stop in stops)


def _of_a_rotation(event: casino.RotationSet) -> str:
    name = "The rotation" if event.number == 1 else f"Rotation {event.number}"
    if not event.stops:
        return f"{name} has ended. It was {spelled_rotation(event.was)}."
    same_order = [stop.table for stop in event.stops] == [stop.table for stop in event.was]
    replaced = f" It replaces {spelled_rotation(event.was)}." if event.was and not same_order else ""
    return f"{name} is {spelled_rotation(event.stops)}.{replaced}"


def of_a_slip(event: slip.SlipEvent, currency: Currency) -> str:
    show = currency.show
    match event:
        case slip.SlipRaised():
            chips = currency.spell_chips(event.chips)
            return f"Slip {event.serial}: a {event.kind} of {show(value(event.chips))} for {event.table} ({chips})."
        case slip.SlipSigned():
            return f"{event.name} signs slip {event.serial} as {event.role}."
        case slip.FillSent():
            return f"Fill {event.serial} leaves the cage: {show(event.amount)}."
        case slip.CreditReceived():
            return f"Credit {event.serial} reaches the cage: {arrived(event.amount, event.sent, currency)}."
        case slip.FloatMoved():
            way = "reaches" if event.amount > 0 else "leaves"
            return f"Slip {event.serial}: {show(abs(event.amount))} {way} the float of {event.table}, which is closed."
        case slip.SlipCancelled():
            cage = f"The cage changes by {currency.signed(event.to_cage)}."
            return f"Slip {event.serial} is cancelled: its chips never moved. {cage}{because(event.reason)}"
        case slip.SlipFinished():
            return f"Slip {event.serial} is finished."
        case slip.SlipRecounted():
            came = show(value(event.received))
            return f"Slip {event.serial} is recounted: {came} came, not {show(event.was)}.{because(event.reason)}"
        case slip.SlipVoided():
            back = f", and {show(event.to_cage)} goes back to the cage" if event.to_cage else ""
            return f"Slip {event.serial} is void{back}.{because(event.reason)}"
        case _:
            assert_never(event)


def _of_a_marker(event: patron.MarkerEvent, what: str, currency: Currency) -> str:
    show = currency.show
    return f"Marker {event.serial} {what} {show(abs(event.amount))}. {event.patron} owes {show(event.owed)} in all."


def of_a_patron(event: patron.PatronEvent, currency: Currency) -> str:
    show = currency.show
    match event:
        case patron.SettlementReversed():
            paid = f"{show(event.amount)} paid on marker {event.serial}, entry {event.of},"
            return f"The {paid} is reversed. {event.patron} owes {show(event.owed)} in all.{because(event.reason)}"
        case patron.MarkerSigned():
            return _of_a_marker(event, "is signed for", currency)
        case patron.MarkerReduced():
            return _of_a_marker(event, "goes down by" if event.amount > 0 else "goes back up by", currency)
        case patron.MarkerTransferred():
            return _of_a_marker(event, "goes to the cage, at", currency)
        case patron.MarkerSettled():
            return _of_a_marker(event, "is paid at the cage:", currency)
        case patron.MarkerCancelled():
            return _of_a_marker(event, "is cancelled, at", currency)
        case patron.PatronRegistered():
            return f"{event.patron} is registered" + (
                f", with credit of {show(event.credit)}." if event.credit else "."
            )
        case patron.CreditLimitSet():
            return f"{event.patron}'s credit limit goes from {show(event.was)} to {show(event.credit)}."
        case patron.CreditExtended():
            return (
                f"{event.patron}'s credit limit is {show(event.credit)} for gaming day {event.day} only, "
                f"and then {show(event.was)} again."
            )
        case patron.DetailsChanged():
            return f"{event.patron}'s personal details are changed."
        case patron.DetailsErased():
            return f"{event.patron}'s personal details are erased.{because(event.reason)}"
        case patron.PatronExcluded():
            return f"{event.patron} is excluded{' for a term' if event.for_a_term else ''}."
        case patron.PatronReinstated(lapsed=True):
            return f"{event.patron}'s exclusion has run its term, and they may play again."
        case patron.PatronReinstated():
            return f"{event.patron} is no longer excluded."
        case patron.PatronTurnedAway():
            return f"{event.patron}, who is excluded, is refused a {event.attempt} at {event.table}."
        case patron.SittingTotalled(sitting=sitting):
            return f"{event.patron}'s sitting at {table_of(sitting.opening)} is added to their visit."
        case patron.SittingWithdrawn():
            return f"A sitting at {table_of(event.opening)} is taken out of {event.patron}'s visit."
        case patron.GuestNamed():
            return f"{event.patron}'s visit goes on as {event.really}'s."
        case patron.CashTallied():
            return f"{event.patron}'s cash in for {event.day}: {currency.signed(event.amount)}."
        case _:
            assert_never(event)


def of_paper(event: printings.PaperPrinted) -> str:
    return f"{event.title} is printed" + (f" again: reprint {event.reprint}." if event.reprint else ".")


def of_staff(event: staff.StaffEvent, calendar: Calendar, currency: Currency) -> str:
    local = calendar.local
    match event:
        case staff.StaffHired():
            return f"{event.name} joins the staff as {titles((event.role, *event.also))}."
        case staff.RoleChanged():
            now, was = (event.role, *event.also), (event.was, *event.was_also)
            lost = [role for role in was if role not in now]
            return f"{event.name} is now {titles(now)}" + (f", no longer {titles(lost)}." if lost else ".")
        case staff.StaffDismissed():
            return f"{event.name} is dismissed.{because(event.reason)}"
        case staff.StaffDetailsChanged():
            return f"{event.name}'s personal details are changed."
        case staff.StaffDetailsErased():
            return f"{event.name}'s personal details are erased."
        case staff.PinChanged():
            return f"{event.name}'s PIN is {event.how}."
        case staff.WordConfirmed():
            return f"{currency.show(event.amount)} on {event.name}'s word is confirmed."
        case staff.PinBound():
            return f"{event.name}'s PIN is bound to the log."
        case staff.PinRefused():
            return f"A wrong PIN is given for {event.name}."
        case staff.LockedOut():
            return f"{event.name} is locked out until {local(event.until):%H:%M}."
        case staff.LoggedIn():
            return f"{event.name} is logged in until {local(event.until):%H:%M}."
        case staff.LoggedOut():
            return f"{event.name} is logged out."
        case _:
            assert_never(event)


def of_a_terminal(event: terminal.TerminalEvent, calendar: Calendar) -> str:
    match event:
        case terminal.TerminalAdded():
            only = ", only to read" if event.read_only else ""
            return f"Terminal {event.name} may join until {calendar.local(event.until):%H:%M}{only}."
        case terminal.TerminalJoined():
            return f"Terminal {event.name} has joined."
        case terminal.TerminalRevoked():
            return f"Terminal {event.name} is revoked.{because(event.reason)}"
        case terminal.WrongPinAtTerminal():
            locks = f" It takes none until {calendar.local(event.locked_until):%H:%M}." if event.locked_until else ""
            return f"A wrong PIN is given at terminal {event.name}.{locks}"
        case _:
            assert_never(event)


def of_the_casino(event: casino.CasinoEvent, currency: Currency) -> str:
    match event:
        case casino.CasinoFounded():
            return (
                f"{event.name} is founded: {event.currency.code}, {event.timezone}, "
                f"with gaming days from {event.day_starts:%H:%M}."
            )
        case casino.SettingsChanged():
            now, was = (
                {
                    name: " ".join(map(str, shown)) or "none" if isinstance(shown, list) else shown
                    for name, shown in asdict(shown_settings(each, currency)).items()
                }
                for each in (event.settings, event.was)
            )
            changes = [
                f"{name.replace('_', '-')} from {was[name]} to {now[name]}" for name in now if now[name] != was[name]
            ]
            return f"Settings changed: {'; '.join(changes)}."
        case casino.ServerKeysSet():
            return f"The server's keys are set{' again' if event.reason else ''}.{because(event.reason)}"
        case casino.GrantsReviewed():
            return f"The grants of authority up to entry {event.through} are reviewed."
        case casino.SealKeyRecorded():
            return f"Seals by the key {event.signer} are the casino's."
        case casino.StrayEntriesFound():
            return f"The server did not write {entries(event.first, event.last)}."
        case casino.MonthSignedOff():
            return f"The month {event.month_end:%Y-%m} is signed off, and takes no more adjustments."
        case casino.Adjusted():
            what = {
                "box": f"in the box of {event.table}",
                "cage": f"at the cage{f', for {event.table}' if event.table else ''}",
                "slip": f"as slip {event.serial} of {event.table} is cancelled",
            }[event.kind]
            booked = f"at the close of {event.month_end:%Y-%m}" if event.month_end else f"on {event.dated}"
            adjusted = f"{event.day} is adjusted by {currency.signed(event.amount)} {what}, booked {booked}."
            return adjusted + because(event.reason)
        case casino.RotationSet():
            return _of_a_rotation(event)
        case _:
            assert_never(event)


def of_a_day(event: day.DayEvent, currency: Currency) -> str:
    match event:
        case day.ShiftOpened():
            return f"Shift {event.shift} is open."
        case day.ShiftClosed():
            return f"Shift {event.shift} is closed."
        case day.TableJoined():
            return f"{label(event.opening)} joins {event.shift}."
        case day.SlipListed():
            return f"Slip {event.serial} is listed in {event.shift}."
        case day.VarianceExplained():
            kind, subject = event.subject.replace("-variance", " variance").split(" variance ")
            place = subject.replace("/", " ") if subject.startswith("slip/") else label(subject)
            return f"The {kind} variance of {currency.signed(event.amount)} on {place} is explained: {event.note}"
        case day.NoteAdded():
            return f"Note on {event.shift}: {event.note}"
        case day.PitNoted():
            about = [event.table, event.round and f"round {event.round}", event.patron]
            return f"Pit log{''.join(f', {each}' for each in about if each)}: {event.note}"
        case day.ConcernAnswered():
            return f"The concern {event.subject.partition(' ')[0]} of {event.shift} is answered: {event.note}"
        case day.DaySignedOff():
            shown = "".join(
                f"\nA concern of {each.shift} was shown: {of_a_concern(each, currency)}"
                for each in event.concerns or ()
            )
            return f"Gaming day {event.day} is signed off.{shown}"
        case _:
            assert_never(event)
