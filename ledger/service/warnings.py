"""What a terminal should be told of an entry, though it is recorded all the same."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import islice

from engine.accounting.reconcile import tray_is_low
from engine.blackjack import spots
from engine.blackjack.round_events import CardBurned, CardDealt, RoundEvent, RuleWaived
from engine.cards import face
from engine.commands.command import Command
from engine.commands.patrons import A_PART, ImportPatrons, Register, twins, why_to_keep
from engine.controls.findings import opener_variance
from engine.controls.signatures import a
from engine.event import Event
from engine.log import Entry, stream_kind
from engine.money import value
from engine.pit import Pit
from engine.refusal import Facts, did_you_mean, listed
from engine.streams import day, patron, slip, staff, terminal
from engine.table import table_events as e
from engine.table.positions import ANYONE, is_guest
from engine.table.state import Table
from ledger.api.details import Details
from ledger.api.warning_codes import CodedWarning
from ledger.log.codec import instant
from ledger.narration.phrases import left_open, off_by
from ledger.narration.telling import tell
from ledger.reports import licences
from ledger.state.clock import Calendar
from ledger.state.present import Present

_MOST_NAMED = 50
_DRAW_ON_THE_TRAY = {e.RoundSettled, e.ChipsBought, e.MarkerIssued, e.PlayerPaid}


def warnings(pit: Pit, entry: Entry, *, blind: bool) -> Iterator[CodedWarning]:
    """`blind` is for a preview, by which anyone could try figures until the warning goes."""
    if stream_kind(entry.stream) != "table":
        for event in entry.events:
            yield from _in_the_pit(pit, entry, event)
        return
    table, first = pit.opening(entry.stream), entry.events[0]
    yield from _of_the_keying(pit, table, entry)
    for event in (*entry.events, *first.events) if isinstance(first, e.RoundAmended) else entry.events:
        if not isinstance(event, RoundEvent):
            yield from _at_a_table(pit, table, entry, event)
        elif isinstance(event, (CardDealt, CardBurned)) and event.impossible:
            said = (
                f"The shoe cannot hold another {face(str(event.card))}. It is recorded, and the auditor will see it. "
                "Check the card, or key `shuffle` if the shoe was shuffled."
            )
            yield CodedWarning("impossible-card", said, Facts(table=table.name, round=entry.round))
        elif isinstance(event, RuleWaived):
            yield CodedWarning("rule-waived", tell(event, pit.casino), Facts(table=table.name, round=entry.round))
    if not blind:
        yield from _of_the_tray(pit, table, entry)


def _in_the_pit(pit: Pit, entry: Entry, event: Event) -> Iterator[CodedWarning]:
    match event:
        case patron.PatronExcluded(patron=id):
            for table in pit.open_tables():
                if seats := table.seats_of(id):
                    said = f"{id} is still in seat {spots.name(seats[0])} at {table.name}, and cannot bet again."
                    yield CodedWarning("excluded-seated", said, Facts(table=table.name, seat=seats[0], patron=id))
        case patron.DetailsErased(patron=id) if why := why_to_keep(pit, pit.record(id) or pit.patron(id)):
            said = f"{why} From now on they are known only by this id."
            yield CodedWarning("erased-while-needed", said, Facts(patron=id))
        case day.ShiftOpened() if any(shift.signed_off for shift in pit.day(entry.stamp.day).shifts.values()):
            said = f"Gaming day {entry.stamp.day} was signed off. With this shift it needs signing off again."
            yield CodedWarning("day-reopened", said, Facts(shift=event.shift))
        case slip.SlipFinished(serial=serial) if variance := pit.slip(serial).variance:
            said = f"Slip {serial} arrived {off_by(variance, pit.casino.currency)}."
            yield CodedWarning("slip-variance", said, Facts("recount-received", serial=serial))
        case terminal.TerminalRevoked() if pit.casino.server_only_since and not _a_terminal_writes(pit):
            yield CodedWarning("no-terminal-left", "No terminal is left that can record.", Facts("rekey-first"))
        case day.ShiftClosed():
            for debtor in map(pit.patron, sorted(pit.floor.borrowers)):
                if owed := sum(marker.in_pit for marker in debtor.markers.values()):
                    said = f"{debtor.id} still owes {pit.casino.currency.show(owed)} on markers in the pit."
                    yield CodedWarning("marker-in-pit", said, Facts("transfer-markers", patron=debtor.id))
            for paper in map(pit.slip, pit.shift(event.shift).slips):
                if paper.awaits:
                    said = f"Slip {paper.serial} is not finished: it waits for {a(paper.awaits[0])}."
                    yield CodedWarning("slip-unfinished", said, Facts(serial=paper.serial, roles=paper.awaits[:1]))


def _a_terminal_writes(pit: Pit) -> bool:
    return any(each.secret and not each.added.read_only for each in map(pit.terminal, pit.names("terminal")))


def of_new_patrons(pit: Pit, command: Command, unknown: Sequence[str]) -> Iterator[CodedWarning]:
    """An exclusion is worth nothing if the person plays under another id."""
    if unknown:
        more = f", and {len(unknown) - _MOST_NAMED:,} more" if len(unknown) > _MOST_NAMED else ""
        yield CodedWarning(
            "excluded-unknown",
            f"These ids were not known, and are now registered as excluded: {', '.join(unknown[:_MOST_NAMED])}{more}. "
            "Check that none of them is a patron under another id.",
        )
    if isinstance(command, ImportPatrons) and len(command.listings) > 2 * A_PART and pit.open_tables():
        yield CodedWarning(
            "long-import",
            f"Tables are open, and every terminal waits while {len(command.listings):,} rows are recorded. "
            "Import long sheets while the pit is closed, or in parts.",
        )
    if isinstance(command, Register):
        for twin in map(pit.patron, twins(pit, [command.patron]).get(command.patron, ())):
            if twin.excluded:
                said = f"{twin.id} is excluded, and differs from this id only by leading zeros. Is it the same person?"
                yield CodedWarning("excluded-twin", said, Facts(patron=twin.id))


def of_namesakes(pit: Pit, entries: Sequence[Entry]) -> Iterator[CodedWarning]:
    """Whoever has just caused such an alert has the person in front of them."""
    if not entries or stream_kind(entries[-1].stream) != "patron":
        return
    new = (each.alert for each in pit.alerts.open.values() if each.number > entries[-1].position)
    for alert in islice((each for each in new if each.kind == "excluded-twin"), _MOST_NAMED):
        said = f"{alert.who} has the name and the birth date of {alert.of}, who is excluded. Is it the same person?"
        yield CodedWarning("excluded-twin", said, Facts(patron=alert.of))


def of_licences(pit: Present, entries: Sequence[Entry]) -> Iterator[CodedWarning]:
    """Whoever opens a shift hears of everyone's, and whoever puts a dealer on a table hears if theirs has expired."""
    for entry in entries:
        for event in () if entry.round else entry.events:
            match event:
                case day.ShiftOpened():
                    yield from _licences(pit, entry, pit.all_details("staff"), "expired", "expires soon")
                case e.TableOpened(dealer=name) | e.DealerChanged(dealer=name):
                    yield from _licences(pit, entry, pit.details_of([staff.stream(name)]), "expired")
                case staff.StaffHired() | staff.StaffDetailsChanged():
                    yield from _licences(pit, entry, pit.details_of([entry.stream]), "expired")


def _licences(pit: Pit, entry: Entry, details: dict[str, Details], *told: licences.Standing) -> Iterator[CodedWarning]:
    for stream, its in sorted(details.items()):
        standing = licences.standing(pit, its.licence_expires, entry.stamp.at)
        if standing and standing in told and not (person := pit.state(stream)).dismissed:
            said, facts = licences.told(person.name, standing), Facts("renew-licence", name=person.name)
            yield CodedWarning("licence", said, facts)


def of_the_clock(now: datetime, previous: str) -> list[CodedWarning]:
    """`previous` is the time of the entry before. Terminals' clocks differ a little, and that is no news."""
    if instant(now) >= previous or not (minutes := (datetime.fromisoformat(previous) - now) // timedelta(minutes=1)):
        return []
    said = f"This terminal's clock is {minutes} minutes behind the entry before."
    return [CodedWarning("clock-behind", f"{said} The log's order holds; check the clock.")]


def _of_the_keying(pit: Pit, table: Table, entry: Entry) -> Iterator[CodedWarning]:
    actor, happened = entry.stamp.actor, entry.stamp.happened
    is_elsewhere = actor != table.dealer and not table.closer
    if is_elsewhere and pit.person(actor).may_be("dealer") and not pit.person(actor).may_be("boss"):
        said = (
            f"{table.name} is dealt by {table.dealer}, not {actor}. Is this the right table, or was a rotation missed?"
        )
        yield CodedWarning("other-dealer", said, Facts(table=table.name, name=table.dealer))
    if happened and table.counts[0].came_after(happened):
        when = Calendar.of(pit.casino).local(happened)
        said = f"This is recorded as of {when:%Y-%m-%d %H:%M}, which is before {table.name}'s opener. Check the time."
        yield CodedWarning("before-the-opener", said, Facts(table=table.name))


def _at_a_table(pit: Pit, table: Table, entry: Entry, event: Event) -> Iterator[CodedWarning]:
    name, show = table.name, table.game.currency.show
    match event:
        case e.TableClosed() if table.flags:
            said = f"No boss had looked at flagged round {listed(table.flags)}. The auditor will see that."
            yield CodedWarning("flag-unseen", said, Facts(table=name))
        case e.LimitOverridden(seat=seat):
            said = f"Seat {spots.name(seat)}'s bet of {show(event.amount)} stands by override, as an exception."
            yield CodedWarning("limit-overridden", said, Facts(table=name, seat=seat, given=event.amount))
        case e.LargeCashAlerted() if event.player == ANYONE:
            said = f"{show(event.total)} is past the reporting threshold, and is counted for nobody."
            yield CodedWarning("large-cash", said, Facts("name-who-paid", table=name, position=entry.position))
        case e.LargeCashAlerted():
            said = f"{tell(event, pit.casino)} Identify the player, and tell a manager."
            yield CodedWarning("large-cash", said, Facts(table=name, position=entry.position))
        case e.PlayerPaid(player=id) if not is_guest(id) and pit.patron(id).excluded:
            yield CodedWarning("excluded-paid", f"{id} is excluded. Check that they may be paid.", Facts(patron=id))
        case e.SittingReassigned(really=id) if table.seats_of(id) and not is_guest(id) and pit.patron(id).excluded:
            seat = table.seats_of(id)[0]
            said = f"{id} is excluded, is still in seat {spots.name(seat)}, and cannot bet again."
            yield CodedWarning("excluded-seated", said, Facts(table=name, seat=seat, patron=id))
        case e.ColouredUp(player=player) if table.logged and (short := _beyond_their_chips(table, event)):
            said = f"That is {show(short)} more than {player} has by the log. Check the chips and the seat."
            yield CodedWarning("over-their-chips", said, Facts(table=name, position=entry.position))
        case e.VisitMended() | e.PlayerRated(paused=False):
            yield from _of_a_rating(pit, table, event)
        case e.TableOpened(shift=shift, game_name=game):
            if pit.shift(shift).is_stale(entry.stamp.time, entry.stamp.day):
                yield CodedWarning("shift-stale", left_open(shift), Facts(shift=shift))
            if game != e.BLACKJACK and not event.previous and (hint := _misspelt(pit, game)):
                said = f"Reports will keep {game} apart from a game that is spelt almost the same.{hint}"
                yield CodedWarning("game-misspelt", said, Facts(table=name))


def _of_the_tray(pit: Pit, table: Table, entry: Entry) -> Iterator[CodedWarning]:
    if isinstance(entry.events[0], e.TableOpened) and (gap := opener_variance(pit, table)):
        opener = table.counts[0].total
        yield CodedWarning(
            "opener-variance",
            f"The opener differs from {table.name}'s last closer and the slips since, which left "
            f"{table.game.currency.show(opener - gap)}. That is a finding.",
            Facts("recount-opener", table=table.name, expected=opener - gap, given=opener),
        )
    draws_on_the_tray = not _DRAW_ON_THE_TRAY.isdisjoint(map(type, entry.events))
    if draws_on_the_tray and tray_is_low(table, pit.casino.settings.low_tray_percent):
        yield CodedWarning("tray-low", f"{table.name}'s tray is running low.", Facts("order-fill", table=table.name))


def _beyond_their_chips(table: Table, event: e.ColouredUp) -> int:
    player = table.seating.players[event.player]
    is_known = player.in_for is None and not table.stays.running[event.player].totals.unlogged
    return max(value(event.chips) - max(player.position, 0), 0) if is_known else 0


def _of_a_rating(pit: Pit, table: Table, event: e.PlayerRated | e.VisitMended) -> Iterator[CodedWarning]:
    game, here = table.opened.game_name, Facts(table=table.name)
    if is_guest(event.player):
        said = f"{event.player} is in no report until named."
        yield CodedWarning("guest-rated", said, Facts("name-guest", table=table.name))
    if len(table.seats_of(event.player)) > 1:
        said = f"{event.player} has several seats, and one rating: it is their bet over all of them."
        yield CodedWarning("several-seats", said, here)
    elif (event.average or 0) > table.limits[-1].maximum:
        yield CodedWarning("over-the-maximum", f"That is over {table.name}'s maximum bet. Check it.", here)
    if table.logged:
        said = f"{table.name} logs hands, and where a player's are keyed, those count in place of this estimate."
        yield CodedWarning("hands-logged", said, here)
    if game != e.BLACKJACK and not pit.casino.settings.terms_of(game):
        yield CodedWarning("no-terms", f"{game} has no pace or edge yet.", Facts("set-terms", table=table.name))


def _misspelt(pit: Pit, game: str) -> str:
    open_for = {pit.opening(post.opening).opened.game_name for post in pit.floor.tables.values()}
    return did_you_mean(game, {e.BLACKJACK, *open_for, *(terms.game for terms in pit.casino.settings.games)} - {game})
