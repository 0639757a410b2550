"""Each event in a sentence. Answers, the log, replays and the exception report all speak through here."""

from msgspec import Struct
from msgspec.structs import asdict

from engine import casino, day, patron, slip, staff
from engine.blackjack import events as felt
from engine.blackjack.cards import face
from engine.blackjack.words import spell
from engine.casino import Casino, Settings
from engine.commands.command import a
from engine.log import Event
from engine.money import Currency, value
from engine.table import events as table
from engine.table.state import label, shift_of
from ledger.clock import Calendar

_OUTCOMES: dict[felt.Outcome, str] = {
    "blackjack": "has a blackjack",
    "even-money": "is paid even money",
    "win": "beats the dealer",
    "dealer-bust": "wins, as the dealer busts",
    "push": "ties with the dealer",
    "lose": "is beaten by the dealer",
    "bust": "busts",
    "dealer-blackjack": "loses to the dealer's blackjack",
    "surrender": "gets half back",
}
_FLOWS: dict[table.Flow, str] = {
    "buy_ins": "buy-in",
    "markers_issued": "marker",
    "markers_repaid_chips": "repayment in chips",
    "markers_repaid_cash": "repayment in cash",
    "tokes": "toke",
}
_AMOUNT_SETTINGS = ("manager_above", "large_cash", "large_win")


def settings_shown(settings: Settings, currency: Currency) -> dict[str, object]:
    amounts = {name: currency.decimal(getattr(settings, name)) for name in _AMOUNT_SETTINGS}
    return {**asdict(settings), **amounts, "chips": [currency.decimal(chip) for chip in settings.chips]}


def because(reason: str | None) -> str:
    return f" Reason: {reason}" if reason else ""


def _who(seat: int, hand: int = 0) -> str:
    return "The dealer" if not seat else f"Seat {seat}" + (f", hand {hand + 1}," if hand else "")


class Narrator(Struct, frozen=True):
    currency: Currency
    calendar: Calendar

    @classmethod
    def of(cls, casino: Casino) -> "Narrator":
        return cls(casino.currency, Calendar.of(casino))

    def tell(self, event: Event) -> str:
        if isinstance(event, felt.RoundEvent):
            return self._of_a_round(event)
        if isinstance(event, table.Correction):
            return self._of_a_correction(event) + because(event.reason)
        told = self._of_a_table(event) or self._of_a_player(event) or self._of_paper(event) or self._of_people(event)
        return told or self._of_the_casino(event)

    def _of_a_round(self, event: felt.RoundEvent) -> str:
        show, signed = self.currency.show, self.currency.signed
        match event:
            case felt.CardDealt():
                odd = " The shoe cannot hold this card." if event.impossible else ""
                return f"{_who(event.seat, event.hand)} gets {face(event.card)}: {event.total}.{odd}"
            case felt.BetPlaced():
                return f"Seat {event.seat} bets {show(event.amount)}."
            case felt.SideBetPlaced():
                return f"Seat {event.seat} bets {show(event.amount)} on {event.side}."
            case felt.HandSettled():
                return f"{_who(event.seat, event.hand)} {_OUTCOMES[event.outcome]}: {signed(event.net)}."
            case felt.HandDoubled():
                return f"{_who(event.seat, event.hand)} doubles, adding {show(event.amount)}."
            case felt.Decision():
                return f"{_who(event.seat, event.hand)} {spell([event], self.currency)[0]}s."
            case felt.SideBetSettled():
                return f"Seat {event.seat}'s {event.side} bet {f'hits {event.category}' if event.category else 'misses'}: {signed(event.net)}."
            case felt.InsuranceTaken():
                return f"Seat {event.seat} insures for {show(event.amount)}."
            case felt.EvenMoneyTaken():
                return f"Seat {event.seat} takes even money."
            case felt.InsuranceSettled():
                return f"Seat {event.seat}'s insurance {'pays 2:1' if event.net > 0 else 'loses'}: {signed(event.net)}."
            case felt.StakesReturned():
                return f"Seat {event.seat} gets its doubles and splits back: {signed(event.net)}."
            case felt.CardBurned():
                odd = " The shoe cannot hold this card." if event.impossible else ""
                return f"{face(event.card) if event.card else 'A card'} is burned.{odd}"
        return {
            felt.BettingClosed: "No more bets.",
            felt.InsuranceClosed: "Insurance is closed.",
            felt.PeekCleared: "The dealer peeks: no blackjack.",
            felt.ShoeShuffled: "The shoe is shuffled.",
            felt.DiscardsShuffled: "The shoe ran out, and takes back its discards.",
        }[type(event)]

    def _results(self, results: tuple[table.Result, ...]) -> str:
        return ", ".join(f"seat {result.seat} {self.currency.signed(result.net)}" for result in results)

    def _of_a_correction(self, event: table.Correction) -> str:
        show, signed = self.currency.show, self.currency.signed
        moved = ""
        if isinstance(event, table.RoundCorrection):
            moved = f" Change: {self._results(event.changes)}." if event.changes else " No money moves."
        match event:
            case table.CallUndone():
                return f"Taken back: {event.words}." + (" The round reopens." + moved if event.reopened else "")
            case table.RoundAmended():
                return f"Amended to: {' '.join(spell(event.events, self.currency))}.{moved}"
            case table.RoundVoided():
                return f"The round is void.{moved}"
            case table.RoundMispaid() if event.paid == event.due:
                return f"Seat {event.seat} is put right, at {signed(event.due)}.{moved}"
            case table.RoundMispaid():
                return f"Seat {event.seat} was due {signed(event.due)}, and really got {signed(event.paid)}."
            case table.EntryReversed():
                return f"The {_FLOWS[event.flow]} of {show(event.amount)} by {event.player}, entry {event.of}, is reversed."
            case table.TrayRecounted():
                return f"The {event.of} is recounted: {show(value(event.chips))}, not {show(event.was)}."
            case table.BoxRecounted():
                return f"The box is recounted: {show(event.cash)}, not {show(event.was)}."
        return ""

    def _of_a_table(self, event: Event) -> str:
        show = self.currency.show
        match event:
            case table.TableOpened():
                shoe = "a virtual shoe" if event.game.virtual else "a live shoe" if event.logged else "no hand log"
                return (
                    f"Opens in {event.shift} with {show(value(event.chips))}: {event.rules_name} rules, {shoe}, "
                    f"{show(event.minimum)} to {show(event.maximum)}, dealt by {event.dealer}."
                )
            case table.TrayCounted():
                log = "" if event.logged else " The hand log is off."
                return f"The tray is counted: {show(value(event.chips))}.{log}{because(event.reason)}"
            case table.TableClosed():
                rolls = f"Rolls into {shift_of(event.rolled_to)}" if event.rolled_to else "Closes"
                return f"{rolls} with {show(value(event.chips))}."
            case table.BoxCounted():
                return f"The box is counted: {show(event.cash)}."
            case table.DealerChanged():
                return f"{event.dealer} takes over from {event.was}."
            case table.LimitsChanged():
                return f"The limits are now {show(event.minimum)} to {show(event.maximum)}.{because(event.reason)}"
            case table.LimitOverridden():
                return f"Seat {event.seat}'s bet of {show(event.amount)} stands, outside the limits.{because(event.reason)}"
            case table.RoundSettled():
                return f"Settled: {self._results(event.results)}."
            case table.FillReceived():
                return f"Fill {event.serial} reaches the tray: {self._arrived(event.amount, event.sent)}."
            case table.CreditSent():
                return f"Credit {event.serial} leaves the tray: {show(event.amount)}."
            case table.CreditReturned():
                return f"Credit {event.serial} comes back to the tray: {show(event.amount)}."
        return ""

    def _arrived(self, amount: int, sent: int) -> str:
        return self.currency.show(amount) + ("" if amount == sent else f", though {self.currency.show(sent)} was sent")

    def _of_a_player(self, event: Event) -> str:
        show = self.currency.show
        match event:
            case table.PlayerSeated():
                return f"Seat {event.seat} goes to {event.player}" + (
                    f", who brings {show(event.brought)}." if event.brought else "."
                )
            case table.GuestIdentified():
                return f"The player known as {event.guest} is {event.patron}, who takes over that position and cash."
            case table.PlayerMoved():
                return f"{event.player} moves from seat {event.was} to seat {event.seat}."
            case table.PlayerLeft():
                seen = "" if event.seen is None else f", and is seen with {show(event.seen)}"
                return f"{event.player} leaves seat {', '.join(map(str, event.seats))} at {show(event.position)} by the log{seen}."
            case table.ChipsBought():
                return f"{event.player}, in seat {event.seat}, buys in for {show(event.amount)}."
            case table.TokeGiven():
                return f"{event.player}, in seat {event.seat}, tips {show(event.amount)}."
            case table.MarkerIssued():
                return f"{event.player} draws {show(event.amount)} on marker {event.serial}."
            case table.MarkerRepaid():
                return f"{event.player} repays {show(event.amount)} in {event.paid_in}."
            case table.GuestCashTallied():
                return f"{event.player}'s cash in for {event.day}: {self.currency.signed(event.amount)}."
            case table.LargeCashAlerted():
                return f"Large cash: {event.player} has brought {show(event.total)} in cash on {event.day}."
        return ""

    def _of_paper(self, event: Event) -> str:
        show = self.currency.show
        match event:
            case slip.SlipRaised():
                chips = self.currency.spell_chips(event.chips)
                return f"Slip {event.serial}: a {event.kind} of {show(value(event.chips))} for {event.table} ({chips})."
            case slip.SlipSigned():
                return f"{event.name} signs slip {event.serial} as {event.role}."
            case slip.FillSent():
                return f"Fill {event.serial} leaves the cage: {show(event.amount)}."
            case slip.CreditReceived():
                return f"Credit {event.serial} reaches the cage: {self._arrived(event.amount, event.sent)}."
            case slip.SlipFinished():
                return f"Slip {event.serial} is finished."
            case slip.SlipVoided():
                back = f", and {show(event.to_cage)} goes back to the cage" if event.to_cage else ""
                return f"Slip {event.serial} is void{back}.{because(event.reason)}"
            case patron.MarkerEvent():
                what = {
                    patron.MarkerSigned: "is signed for",
                    patron.MarkerReduced: "goes down by" if event.amount > 0 else "goes back up by",
                    patron.MarkerTransferred: "goes to the cage, at",
                    patron.MarkerSettled: "is paid at the cage:",
                    patron.MarkerCancelled: "is cancelled, at",
                }[type(event)]
                return f"Marker {event.serial} {what} {show(abs(event.amount))}. {event.patron} owes {show(event.owed)} in all."
        return ""

    def _of_people(self, event: Event) -> str:
        show, local = self.currency.show, self.calendar.local
        match event:
            case patron.PatronRegistered():
                return f"{event.patron} is registered" + (
                    f", with credit of {show(event.credit)}." if event.credit else "."
                )
            case patron.CreditLimitSet():
                return f"{event.patron}'s credit limit goes from {show(event.was)} to {show(event.credit)}."
            case patron.DetailsChanged():
                return f"{event.patron}'s personal details are changed."
            case patron.DetailsErased():
                return f"{event.patron}'s personal details are erased."
            case patron.PatronExcluded():
                return f"{event.patron} is excluded."
            case patron.PatronReinstated():
                return f"{event.patron} is no longer excluded.{because(event.reason)}"
            case patron.PatronTurnedAway():
                return f"{event.patron}, who is excluded, is refused a {event.attempt} at {event.table}."
            case patron.CashTallied():
                return f"{event.patron}'s cash in for {event.day}: {self.currency.signed(event.amount)}."
            case staff.StaffHired():
                return f"{event.name} joins the staff as {a(event.role)}."
            case staff.RoleChanged():
                return f"{event.name} is now {a(event.role)}, no longer {a(event.was)}."
            case staff.StaffDismissed():
                return f"{event.name} is dismissed.{because(event.reason)}"
            case staff.PinChanged():
                return f"{event.name}'s PIN is {event.how}."
            case staff.PinRefused():
                return f"A wrong PIN is given for {event.name}."
            case staff.LockedOut():
                return f"{event.name} is locked out until {local(event.until):%H:%M}."
            case staff.LoggedIn():
                return f"{event.name} is logged in until {local(event.until):%H:%M}."
            case staff.LoggedOut():
                return f"{event.name} is logged out."
        return ""

    def _of_the_casino(self, event: Event) -> str:
        match event:
            case casino.CasinoFounded():
                return (
                    f"{event.name} is founded: {event.currency.code}, {event.timezone}, "
                    f"with gaming days from {event.day_starts:%H:%M}."
                )
            case casino.SettingsChanged():
                now, was = (
                    {
                        name: " ".join(map(str, shown)) if isinstance(shown, list) else shown
                        for name, shown in settings_shown(each, self.currency).items()
                    }
                    for each in (event.settings, event.was)
                )
                changes = [
                    f"{name.replace('_', '-')} from {was[name]} to {now[name]}"
                    for name in now
                    if now[name] != was[name]
                ]
                return f"Settings changed: {'; '.join(changes)}."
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
                return (
                    f"The {kind} variance of {self.currency.signed(event.amount)} on {place} is explained: {event.note}"
                )
            case day.NoteAdded():
                return f"Note on {event.shift}: {event.note}"
            case day.DaySignedOff():
                return f"Gaming day {event.day} is signed off."
        return ""
