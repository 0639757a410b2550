"""What a terminal should be told of an entry, though it is recorded all the same."""

from collections.abc import Iterator, Sequence

from engine.accounting.reconcile import tray_is_low
from engine.blackjack import spots
from engine.blackjack.round_events import CardBurned, CardDealt, RoundEvent, RuleWaived
from engine.cards import face
from engine.commands.command import Command
from engine.commands.patrons import ImportPatrons, Register, twins, why_to_keep
from engine.controls.findings import opener_variance
from engine.controls.signatures import a
from engine.log import Entry, stream_kind
from engine.pit import Pit
from engine.refusal import did_you_mean, listed
from engine.streams import day, patron, slip, terminal
from engine.table import table_events as e
from engine.table.positions import ANYONE, is_guest
from engine.table.state import Table
from ledger.narration.phrases import left_open, off_by
from ledger.narration.telling import tell
from ledger.state.clock import Calendar

_MOST_NAMED = 50
_A_LONG_IMPORT = 1000


def warnings(pit: Pit, entry: Entry, *, blind: bool) -> Iterator[str]:
    """`blind` is for a preview, by which anyone could try figures until the warning goes."""
    if stream_kind(entry.stream) == "table":
        yield from _at_a_table(pit, pit.opening(entry.stream), entry)
        if not blind:
            yield from _of_the_tray(pit, pit.opening(entry.stream), entry)
    for event in entry.events:
        if isinstance(event, patron.PatronExcluded):
            for table in pit.open_tables():
                if seats := table.seats_of(event.patron):
                    seat = spots.name(seats[0])
                    yield f"{event.patron} is still in seat {seat} at {table.name}, and cannot bet again."
        elif isinstance(event, patron.DetailsErased) and (why := why_to_keep(pit, pit.patron(event.patron))):
            yield f"{why} From now on they are known only by this id."
        elif isinstance(event, day.ShiftOpened) and any(
            shift.signed_off for shift in pit.day(entry.stamp.day).shifts.values()
        ):
            yield f"Gaming day {entry.stamp.day} was signed off. With this shift it needs signing off again."
        elif isinstance(event, slip.SlipFinished) and (variance := pit.slip(event.serial).variance):
            yield (
                f"Slip {event.serial} arrived {off_by(variance, pit.casino.currency)}. "
                f"If that is mis-keyed: pitbook slip recount {event.serial}"
            )
        elif (
            isinstance(event, terminal.TerminalRevoked) and pit.casino.server_only_since and not _a_terminal_writes(pit)
        ):
            yield "No terminal is left that can record. To add one, first `pitbook terminal rekey` on the server."
        elif isinstance(event, day.ShiftClosed):
            for paper in map(pit.slip, pit.shift(event.shift).slips):
                if paper.awaits:
                    yield f"Slip {paper.serial} is not finished: it waits for {a(paper.awaits[0])}."


def _a_terminal_writes(pit: Pit) -> bool:
    return any(each.secret and not each.added.read_only for each in map(pit.terminal, pit.names("terminal")))


def of_new_patrons(pit: Pit, command: Command, unknown: Sequence[str]) -> Iterator[str]:
    """An exclusion is worth nothing if the person plays under another id."""
    if unknown:
        more = f", and {len(unknown) - _MOST_NAMED:,} more" if len(unknown) > _MOST_NAMED else ""
        yield (
            f"These ids were not known, and are now registered as excluded: {', '.join(unknown[:_MOST_NAMED])}{more}. "
            "Check that none of them is a patron under another id."
        )
    if isinstance(command, ImportPatrons) and len(command.listings) > _A_LONG_IMPORT and pit.open_tables():
        yield (
            f"Tables are open, and every terminal waits while {len(command.listings):,} rows are recorded. "
            "Import long sheets while the pit is closed, or in parts."
        )
    if isinstance(command, Register):
        for twin in map(pit.patron, twins(pit, [command.patron]).get(command.patron, ())):
            if twin.excluded:
                yield f"{twin.id} is excluded, and differs from this id only by leading zeros. Is it the same person?"


def _at_a_table(pit: Pit, table: Table, entry: Entry) -> Iterator[str]:
    actor, show = entry.stamp.actor, table.game.currency.show
    if (
        actor != table.dealer
        and not table.closer
        and not pit.person(actor).may_be("boss")
        and pit.person(actor).may_be("dealer")
    ):
        yield (
            f"{table.name} is dealt by {table.dealer}, not {actor}. Is this the right table, or was a rotation missed?"
        )
    if entry.stamp.happened and table.counts[0].came_after(entry.stamp.happened):
        when = Calendar.of(pit.casino).local(entry.stamp.happened)
        yield f"This is recorded as of {when:%Y-%m-%d %H:%M}, which is before {table.name}'s opener. Check the time."
    first = entry.events[0]
    for event in (*entry.events, *first.events) if isinstance(first, e.RoundAmended) else entry.events:
        if isinstance(event, RoundEvent):
            if isinstance(event, CardDealt | CardBurned) and event.impossible:
                yield (
                    f"The shoe cannot hold another {face(str(event.card))}. "
                    "It is recorded, and the auditor will see it. "
                    "Check the card, or key `shuffle` if the shoe was shuffled."
                )
            elif isinstance(event, RuleWaived):
                yield tell(event, pit.casino)
        elif isinstance(event, e.TableClosed) and table.flags:
            yield f"No boss had looked at flagged round {listed(table.flags)}. The auditor will see that."
        elif isinstance(event, e.LimitOverridden):
            yield f"Seat {spots.name(event.seat)}'s bet of {show(event.amount)} stands by override, as an exception."
        elif isinstance(event, e.LargeCashAlerted) and event.player == ANYONE:
            yield (
                f"{show(event.total)} is past the reporting threshold, and is counted for nobody. "
                f"If one person brought it: pitbook reverse {entry.position}, and key it with --patron or --seat."
            )
        elif isinstance(event, e.LargeCashAlerted):
            yield tell(event, pit.casino) + " Identify the player, and tell a manager."
        elif isinstance(event, e.PlayerPaid) and not is_guest(event.player) and pit.patron(event.player).excluded:
            yield f"{event.player} is excluded. Check that they may be paid."
        elif isinstance(event, e.VisitMended) or (isinstance(event, e.PlayerRated) and not event.paused):
            yield from _of_a_rating(pit, table, event)
        elif isinstance(event, e.TableOpened):
            if pit.shift(event.shift).is_stale(entry.stamp.time, entry.stamp.day):
                yield left_open(event.shift)
            if event.game_name != e.BLACKJACK and not event.previous and (hint := _misspelt(pit, event.game_name)):
                yield f"Reports will keep {event.game_name} apart from a game that is spelt almost the same.{hint}"


def _of_the_tray(pit: Pit, table: Table, entry: Entry) -> Iterator[str]:
    if isinstance(entry.events[0], e.TableOpened) and (gap := opener_variance(pit, table)):
        left = table.game.currency.show(table.counts[0].total - gap)
        yield (
            f"The opener differs from {table.name}'s last closer and the slips since, which left {left}. "
            f"That is a finding. If it is a miscount: pitbook table recount {table.name} --opener"
        )
    draws_on_the_tray = any(
        isinstance(event, e.RoundSettled | e.ChipsBought | e.MarkerIssued | e.PlayerPaid) for event in entry.events
    )
    if draws_on_the_tray and tray_is_low(table, pit.casino.settings.low_tray_percent):
        yield f"{table.name}'s tray is running low. `pitbook fill {table.name} --chips …` asks for more."


def _of_a_rating(pit: Pit, table: Table, event: e.PlayerRated | e.VisitMended) -> Iterator[str]:
    game = table.opened.game_name
    if is_guest(event.player):
        yield f"{event.player} is in no report until named: pitbook seat {table.name} SEAT --patron ID"
    if len(table.seats_of(event.player)) > 1:
        yield f"{event.player} has several seats, and one rating: it is their bet over all of them."
    elif (event.average or 0) > table.limits[-1].maximum:
        yield f"That is over {table.name}'s maximum bet. Check it."
    if table.logged:
        yield f"{table.name} logs hands, and where a player's are keyed, those count in place of this estimate."
    if game != e.BLACKJACK and not pit.casino.settings.terms_of(game):
        yield f"{game} has no pace or edge yet. A manager gives them: pitbook settings set --game --pace --edge"


def _misspelt(pit: Pit, game: str) -> str:
    open_for = {pit.opening(post.opening).opened.game_name for post in pit.floor.tables.values()}
    return did_you_mean(game, {e.BLACKJACK, *open_for, *(terms.game for terms in pit.casino.settings.games)} - {game})
