"""Whatever was out of the ordinary. Corrections are how a theft would be hidden, so none is left out."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import assert_never

from msgspec import Struct

from engine.accounting.reconcile import spans
from engine.any_event import AnyEvent
from engine.blackjack import round_events as felt
from engine.blackjack.round_events import CardBurned, CardDealt
from engine.cards import face
from engine.controls.signatures import a
from engine.event import Quiet
from engine.log import Entry, stream_kind
from engine.money import value
from engine.streams import casino, day, patron, slip, staff, terminal
from engine.streams.day import day_of
from engine.streams.printings import PaperPrinted
from engine.table import table_events as e
from engine.table.history import History
from engine.table.positions import ANYONE, is_guest
from engine.table.state import Table, label, shift_of
from ledger.narration.phrases import because
from ledger.narration.telling import tell
from ledger.reports.cash import is_large
from ledger.reports.keying import Typos, raised_stakes
from ledger.reports.markers import OVERDUE
from ledger.state.snapshot import Snapshot

_Correction = e.AnyCorrection | slip.SlipRecounted | patron.SettlementReversed
_Cancellation = slip.SlipCancelled | casino.Adjusted


class ExceptionLine(Struct):
    day: date
    position: int | None
    time: datetime | None
    table: str | None
    round: int | None
    kind: str
    detail: str
    by: tuple[str, ...]


class SignerLine(Struct):
    name: str
    corrections: int
    moved: Decimal


class Exceptions:
    """It is shown one day after another. `pit` is the pit as that day's reports see it."""

    def __init__(self, pit: Snapshot, day: date) -> None:
        self.pit, self.day = pit, day
        self._lines: list[ExceptionLine] = []
        self.signed, self.moved = Counter[str](), Counter[str]()
        self.typos = Typos()
        self._late: set[object] = set()
        self._recounts: set[object] = set()
        self._seen: set[int] = set()

    def _add(self, kind: str, detail: str, entry: Entry | None = None, table: str | None = None) -> None:
        if entry is None:
            line = ExceptionLine(self.day, None, None, table, None, kind, detail, ())
        else:
            time = self.pit.time(entry.stamp.time)
            line = ExceptionLine(
                self.day, entry.position, time, table, entry.round or None, kind, detail, entry.stamp.people
            )
        self._lines.append(line)

    def add_entry(self, entry: Entry, table: str | None = None) -> None:
        # A slip that crosses from one day into the next is listed in both.
        if not entry.round:
            if entry.position in self._seen:
                return
            self._seen.add(entry.position)
        # A command's parts share a stamp, and are one late entry.
        if entry.stamp.happened and (entry.stamp, entry.round) not in self._late:
            self._late.add((entry.stamp, entry.round))
            keyed = self.pit.calendar.local(entry.stamp.at)
            self._add(
                "late-entry",
                f"Keyed at {keyed:%H:%M} on {keyed.date()}. {tell(entry.events[-1], self.pit.casino)}",
                entry,
                table,
            )
        for event in entry.events:
            if type(event) not in _ROUTINE and (kind := _kind(event)) and self._still_stands(entry, event):
                self._add(kind, _occasion(entry) + tell(event, self.pit.casino), entry, table)
                if isinstance(event, _Correction) or (isinstance(event, _Cancellation) and self._as_it_stood):
                    self._total(entry, event)

    @property
    def _as_it_stood(self) -> bool:
        return self.pit.revision.reports_as_it_stood

    def _still_stands(self, entry: Entry, event: AnyEvent) -> bool:
        """A reversal can take a player's cash back under the threshold."""
        if not isinstance(event, e.LargeCashAlerted) or not self._as_it_stood:
            return True
        if event.player == ANYONE:
            return entry.position not in self.pit.opening(entry.stream).reversed
        return is_large(self.pit, event.day, event.player)

    def _total(self, entry: Entry, correction: _Correction | _Cancellation) -> None:
        if isinstance(correction, e.TrayRecounted):
            # A roll's recount is an entry in each of two shifts, and one correction.
            if (entry.stamp, correction.was) in self._recounts:
                return
            self._recounts.add((entry.stamp, correction.was))
        self.signed.update(entry.stamp.people)
        self.moved.update(dict.fromkeys(entry.stamp.people, _moved(correction)))

    def add_table(self, table: Table, entries: Sequence[Entry], rounds: Sequence[History]) -> None:
        name, at = label(table.stream), {entry.position: entry for entry in entries}
        for entry in entries:
            self.add_entry(entry, name)
        corrected = [history for history in rounds if len(history.entries) > len(history.calls)]
        for history in corrected:
            self.typos.add(history)
        found = (
            *(
                ("stake-raised", f"Round {history.number}: {detail}", entry)
                for history in corrected
                for detail, entry in raised_stakes(history, self.pit.currency)
            ),
            *self._open_flags(table, entries),
            *self._opening(table, entries[0]),
            *self._unlogged(table, at),
            *self._impossible(rounds),
            *self._large_wins(table, entries, rounds),
            *self._excluded_players(table, rounds),
        )
        for kind, detail, entry in found:
            self._add(kind, detail, entry, name)

    def _opening(self, table: Table, opened: Entry) -> Iterator[tuple[str, str, Entry]]:
        if table.opened.previous is None:
            return
        before, now, show = self.pit.opening(table.opened.previous), table.opened, self.pit.currency.show
        closer, opener, limits = before.counts[-1], table.counts[0], before.limits[-1]
        if closer.chips != opener.chips and not (now.float_moved and opener.total == closer.total + now.float_moved):
            how = (
                "in other chips"
                if closer.total == opener.total
                else f"a difference of {self.pit.currency.signed(opener.total - closer.total)}"
            )
            yield (
                "opener-differs",
                f"The opener is {show(opener.total)}, and the last closer was {show(closer.total)}: {how}.",
                opened,
            )
        if _terms(before.opened) != _terms(now):
            yield (
                "rules-change",
                f"The game, the rules or the shoe differ from the last opening's, under {before.opened.rules_name}. "
                f"{tell(now, self.pit.casino)}",
                opened,
            )
        if (limits.minimum, limits.maximum) != (now.minimum, now.maximum):
            yield (
                "limits-change",
                f"The limits are {show(now.minimum)} to {show(now.maximum)}, and were "
                f"{show(limits.minimum)} to {show(limits.maximum)}.",
                opened,
            )

    def _open_flags(self, table: Table, entries: Sequence[Entry]) -> Iterator[tuple[str, str, Entry]]:
        raised = {first.round: entry for entry in entries if isinstance(first := entry.events[0], e.RoundFlagged)}
        for number in table.flags:
            yield "open-flag", f"No boss has looked. {tell(raised[number].events[0], self.pit.casino)}", raised[number]

    def _unlogged(self, table: Table, at: dict[int, Entry]) -> Iterator[tuple[str, str, Entry]]:
        counted = {span.number: span for span in spans(table)}
        for number, stretch in enumerate(table.stretches):
            if not stretch.logged and not table.money_only:
                entry, span = at[stretch.count.position], counted.get(number)
                detail = "No hand log, and no count since."
                if span:
                    until = self.pit.calendar.local(span.end.time)
                    detail = (
                        f"No hand log until {until:%H:%M}. "
                        f"The win of {self.pit.currency.show(span.swing)} is from the counts."
                    )
                yield "unlogged-stretch", detail + because(getattr(entry.events[0], "reason", None)), entry

    def _impossible(self, rounds: Sequence[History]) -> Iterator[tuple[str, str, Entry]]:
        """One row a shoe: a shuffle that nobody keyed makes every later card impossible."""
        shoes: list[list[tuple[History, str]]] = [[]]
        for history in rounds:
            for event in history.events:
                if type(event) is CardDealt or type(event) is CardBurned:
                    if event.impossible:
                        shoes[-1].append((history, face(str(event.card))))
                elif type(event) in _SHUFFLES:
                    shoes.append([])
        for cards in filter(None, shoes):
            first, card = cards[0]
            more = f" So did {len(cards) - 1} more cards before the next shuffle." if len(cards) > 1 else ""
            yield (
                "impossible-card",
                f"Round {first.number}: {card} came once more than the shoe can hold.{more}",
                first.calls[0],
            )

    def _large_wins(
        self, table: Table, entries: Sequence[Entry], rounds: Sequence[History]
    ) -> Iterator[tuple[str, str, Entry]]:
        carried = table.opened.carried.players if table.opened.carried else {}
        bought = {name for name, player in carried.items() if player.bought} | {
            event.player
            for entry in entries
            if not entry.round and entry.position not in table.reversed
            for event in entry.events
            if isinstance(event, e.ChipsBought)
        }
        won, last = Counter[str](), {}
        large_win = self.pit.casino.settings_at(table.counts[0].position if self._as_it_stood else None).large_win
        for history in rounds:
            for seat, net in history.paid.items():
                if (player := history.due[seat].player) not in bought:
                    won[player] += net
                    last[player] = history.calls[-1]
        for player, net in won.items():
            if net >= large_win and is_guest(table.known_as(player)):
                detail = (
                    f"{player} won {self.pit.currency.show(net)} and never bought in here. "
                    "Only surveillance can show that the hands were dealt."
                )
                yield "large-win", detail, last[player]

    def _excluded_players(self, table: Table, rounds: Sequence[History]) -> Iterator[tuple[str, str, Entry]]:
        played = defaultdict[str, list[History]](list)
        for history in rounds:
            for player in dict.fromkeys(table.bettor(due.player, history.number) for due in history.due.values()):
                if not is_guest(player) and self.pit.patron(player).excluded_at(history.calls[-1].position):
                    played[player].append(history)
        for player, (first, *later) in played.items():
            more = f", and {len(later)} more up to round {later[-1].number}" if later else ""
            yield "excluded-patron", f"{player}, who was excluded, played round {first.number}{more}.", first.calls[-1]

    def add_slip(self, paper: slip.Slip, entries: Sequence[Entry]) -> None:
        what, show = f"{paper.kind.capitalize()} {paper.serial}", self.pit.currency.show
        for entry in entries:
            self.add_entry(entry, paper.table)
        if paper.awaits:
            self._add(
                "unfinished-slip",
                f"{what}, of {show(paper.amount)}, waits for {a(paper.awaits[0])}.",
                entries[-1],
                paper.table,
            )
        elif paper.variance:
            detail = f"{what} was sent as {show(paper.amount)}, and came as {show(paper.amount + paper.variance)}."
            self._add("transit-variance", detail, entries[-1], paper.table)

    def add_overdue_markers(self, shifts: Sequence[day.Shift]) -> None:
        """Those that were overdue at any time from these shifts' start until the next one's, whatever came later."""
        pit, last = self.pit, max(shifts, key=lambda shift: shift.opened_at)
        began = min(shift.opened_at for shift in shifts)
        near = pit.shifts_of(
            day_of(last.name), next(iter(pit.days(day_of(last.name) + timedelta(days=1))), day_of(last.name))
        )
        ended = min((each.opened_at for each in near if each.opened_at > last.opened_at), default=pit.now)
        overdue = [
            (marker.serial, debtor.id, marker, owed)
            for debtor in pit.debtors(min(shift.opened for shift in shifts))
            for marker in debtor.markers.values()
            if marker.issued + OVERDUE < ended and (owed := marker.at(max(began, marker.issued + OVERDUE)).in_pit)
        ]
        for serial, id, marker, owed in sorted(overdue):
            detail = (
                f"Marker {serial}, of {pit.calendar.gaming_day(marker.issued)}, was still in the pit after 24 hours: "
                f"{id} owed {pit.currency.show(owed)} on it."
            )
            self._add("overdue-marker", detail, table=marker.table)

    @property
    def lines(self) -> list[ExceptionLine]:
        return sorted(self._lines, key=lambda line: (line.day, line.position or 0))

    @property
    def by_signer(self) -> list[SignerLine]:
        return [SignerLine(name, count, self.pit.money(self.moved[name])) for name, count in self.signed.most_common()]


_SHUFFLES = (felt.ShoeShuffled, felt.DiscardsShuffled)
_ROUTINE = frozenset((CardDealt, felt.BetPlaced, felt.HandSettled, felt.HandStood, felt.HandHit, e.RoundSettled))
"""Nearly all of a shift's events. They are passed over by their type, which is much quicker than `_kind`."""


def _kind(event: AnyEvent) -> str | None:
    """What sort of exception an event is, by itself."""
    match event:
        case e.CallUndone():
            return None if event.typo else "undo"
        case e.RoundAmended():
            return None if event.typo else "amend"
        case felt.RuleWaived():
            return "irregularity"
        case e.FlagCleared():
            return "cleared-flag"
        case e.RoundVoided():
            return "void"
        case e.RoundMispaid():
            return "mispay"
        case e.EntryReversed() | patron.SettlementReversed():
            return "reversal"
        case e.TrayRecounted() | e.BoxRecounted() | slip.SlipRecounted():
            return "recount"
        case e.TermsMended():
            return "terms-mended"
        case e.CloseUndone():
            return "close-undone"
        case e.RotationMended():
            return "rotation-mended"
        case e.FillRecounted():
            return None  # The slip's own event tells it.
        case e.LimitOverridden():
            return "override"
        case e.LimitsChanged():
            return "limits-change"
        case e.LargeCashAlerted():
            return "large-cash"
        case casino.Adjusted():
            return "adjustment"
        case slip.SlipVoided() | slip.SlipCancelled():
            return "voided-slip"
        case patron.PatronTurnedAway():
            return "excluded-patron"
        case staff.LockedOut():
            return "lock-out"
        case staff.PinChanged():
            return None if event.how == "changed" else "pin-reset"
        case e.PlayerPaid():
            return event.kind
        case e.ColourUpReversed():
            return "reversal"
        case e.SittingReassigned() | e.EntryReassigned():
            return "wrong-player"
        case e.VisitMended():
            return "rating-mended"
        case PaperPrinted():
            return "reprint" if event.reprint else None
        case patron.CreditExtended():
            return "credit-extended"
        case casino.SettingsChanged():
            return "settings-change"
        case casino.StrayEntriesFound():
            return "stray-entries"
        case casino.SealKeyRecorded():
            return "seal-key"
        case casino.ServerKeysSet():
            return "server-keys" if event.reason else None
        case terminal.TerminalAdded() | terminal.TerminalRevoked():
            return "terminal-change"
        case terminal.WrongPinAtTerminal():
            return "lock-out" if event.locked_until else None
        case (
            Quiet()
            | felt.CardDealt() | felt.BetPlaced() | felt.HandSettled() | felt.HandStood() | felt.HandHit()
            | e.RoundSettled() | felt.SideBetPlaced() | felt.BettingClosed() | felt.InsuranceTaken()
            | felt.EvenMoneyTaken() | felt.InsuranceClosed() | felt.PeekCleared() | felt.HandDoubled()
            | felt.HandSplit() | felt.HandSurrendered() | felt.SideBetSettled() | felt.InsuranceSettled()
            | felt.StakesReturned() | felt.ShoeShuffled() | felt.DiscardsShuffled() | felt.CardBurned()
            | felt.BetWithdrawn() | felt.BoxResolved() | felt.BetFollowed() | felt.BetDeclined() | felt.RiderSettled()
            | slip.FloatMoved() | e.TableOpened() | e.TableClosed() | e.BoxCounted() | e.GuestCashTallied()
            | e.ChipsBought() | e.TokeGiven() | e.MarkerIssued() | e.MarkerRepaid() | e.FillReceived() | e.CreditSent()
            | e.CreditReturned() | slip.FillSent() | slip.CreditReceived() | patron.CashTallied()
            | patron.MarkerSigned() | patron.MarkerReduced() | patron.MarkerTransferred() | patron.MarkerSettled()
            | patron.MarkerCancelled()
        ):  # fmt: skip
            return None
        case _:
            assert_never(event)


def _terms(opening: e.TableOpened) -> tuple[object, ...]:
    return opening.game_name, opening.money_only, opening.game.rules, opening.game.shoe


def _occasion(entry: Entry) -> str:
    """A recount may come days after its shift, and the report's times have no date."""
    if entry.round:
        return f"Round {entry.round}: "
    later = stream_kind(entry.stream) == "table" and entry.stamp.day > day_of(shift_of(entry.stream))
    return f"On {entry.stamp.day}: " if later else ""


def _moved(correction: _Correction | _Cancellation) -> int:
    if isinstance(correction, _Cancellation):
        return abs(correction.amount if isinstance(correction, casino.Adjusted) else correction.to_cage)
    if isinstance(correction, slip.SlipRecounted):
        return abs(value(correction.received) - correction.was)
    return correction.amount if isinstance(correction, patron.SettlementReversed) else e.moved_by(correction)
