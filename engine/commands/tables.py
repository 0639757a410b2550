"""Opening, counting, rolling and closing a table, and its limits."""

from datetime import datetime
from string import digits
from typing import Literal

from msgspec.structs import replace

from engine import text
from engine.blackjack.rules import PRESETS, Rules, sound
from engine.blackjack.settlement import Game, ShoeKind
from engine.commands.command import Command, between_rounds
from engine.commands.dealers import a_dealer
from engine.commands.fields import Amount, Stacks
from engine.controls.signatures import FLOOR_STAFF, need, need_boss_and_dealer
from engine.log import MAX_POSITION, Stamp, Write
from engine.pit import Pit
from engine.refusal import Facts, Refusal, did_you_mean, quoted
from engine.streams import day
from engine.table import state
from engine.table import table_events as e
from engine.table.history import histories
from engine.table.state import Table

Log = Literal["hands", "none", "money"]


class OpenTable(Command, frozen=True, tag="OpenTable"):
    roles = FLOOR_STAFF
    table: str
    rules_name: str
    rules: Rules
    minimum: Amount
    maximum: Amount
    dealer: str
    chips: Stacks
    virtual: bool = False
    logged: bool = True
    continuous: bool = False
    game: str = e.BLACKJACK
    money_only: bool = False

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        name = text.name(self.table, "the name of a table")
        last = pit.table(name) if text.key(name) in pit.floor.tables else None
        if last and not last.closer:
            raise Refusal("table-open", f"{last.name} is already open, in {last.opened.shift}.")
        if not pit.shifts.open:
            raise Refusal("no-open-shift", "No shift is open.", Facts("open-shift"))
        game_name = text.game(self.game)
        money_only = self.money_only or game_name != e.BLACKJACK
        if self.virtual and (money_only or not self.logged):
            raise Refusal("virtual-shoe", "A virtual shoe logs every hand, so its hand log cannot be off.")
        dealer = a_dealer(pit, self.dealer)
        if busy := pit.floor.table_dealt_by(dealer):
            raise Refusal("dealer-busy", f"{dealer} is dealing {busy}. Name another dealer, or rotate first.")
        game = Game(
            sound(self.rules),
            pit.casino.currency,
            pit.casino.settings.chips[0],
            self.virtual,
            self.continuous and not self.virtual,
        )
        _check_limits(game, self.minimum, self.maximum)
        need_boss_and_dealer(pit, stamp, name, dealer)
        opening = e.TableOpened(
            _spelt(pit, name, last),
            _shift_of_the_time(pit, stamp),
            text.prose(self.rules_name, "The rules' name") if game_name == e.BLACKJACK else game_name,
            game,
            pit.revision.number,
            self.logged and not money_only,
            self.minimum,
            self.maximum,
            dealer,
            self.chips,
            game_name=game_name,
            money_only=money_only,
            float_moved=pit.floor.tables[text.key(name)].float_moved if last else 0,
        )
        return _opened(pit, _following(last, opening) if last else opening)


class ReopenTable(Command, frozen=True, tag="ReopenTable"):
    """Whatever it does not give is as the table last was. A new table, or a new game, needs both limits."""

    roles = FLOOR_STAFF
    table: str
    dealer: str
    chips: Stacks
    minimum: Amount | None = None
    maximum: Amount | None = None
    rules: tuple[str, Rules] | None = None
    shoe: ShoeKind | None = None
    log: Log | None = None
    game: str | None = None

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        last = pit.table(self.table) if text.key(self.table) in pit.floor.tables else None
        usual = last.opened.game_name if last else e.BLACKJACK
        game = usual if self.game is None else text.game(self.game)
        if game != e.BLACKJACK and (self.rules or self.shoe or self.log == "hands"):
            raise not_blackjack(game)
        minimum, maximum = self._limits(pit, last, game)
        rules, shoe, log = usual_terms(pit, last, game)
        shoe, log = self.shoe or shoe, self.log or log
        return OpenTable(
            self.table,
            *(self.rules or rules),
            minimum,
            maximum,
            self.dealer,
            self.chips,
            virtual=shoe == "virtual",
            logged=log == "hands",
            continuous=shoe == "continuous",
            game=game,
            money_only=log == "money",
        ).decide(pit, stamp)

    def _limits(self, pit: Pit, last: Table | None, game: str) -> tuple[int, int]:
        if self.minimum is not None and self.maximum is not None:
            return self.minimum, self.maximum
        if last is None:
            hint = did_you_mean(self.table, pit.floor.table_names)
            said = f"{quoted(self.table)} has never been open, so it has no limits to remember.{hint}"
            raise Refusal("usage", said, Facts("give-both-limits"))
        if game != last.opened.game_name:
            said = f"{last.name} was last open for {last.opened.game_name}, and another game has its own limits."
            raise Refusal("usage", said, Facts("give-both-limits"))
        was = last.limits[-1]
        return (
            was.minimum if self.minimum is None else self.minimum,
            was.maximum if self.maximum is None else self.maximum,
        )


def _spelt(pit: Pit, typed: str, last: Table | None) -> str:
    """People leave out capitals in a hurry. So more of them respell a name, and `bj2` follows a BJ1."""
    if not pit.revision.respells_tables:
        return last.name if last else typed
    letters = typed.rstrip(digits)
    families = (name.rstrip(digits) for name in pit.floor.table_names)
    alike = [each + typed[len(letters) :] for each in families if text.key(each) == text.key(letters)]
    return max([last.name, typed] if last else [typed, *alike], key=lambda name: sum(map(str.isupper, name)))


def usual_terms(pit: Pit, table: Table | None, game: str) -> tuple[tuple[str, Rules], ShoeKind, Log]:
    """As the table last dealt this game."""
    openings = pit.openings_backwards(table.name) if table else ()
    last = next((each for each in openings if each.opened.game_name == game), None)
    if last is None:
        return ("house", PRESETS["house"]), "live", "hands"
    # A log that was only switched off for a time is on again.
    was_logged = any(stretch.logged for stretch in last.stretches)
    log: Log = "money" if last.money_only else "hands" if was_logged else "none"
    return (last.opened.rules_name, last.game.rules), last.game.shoe, log


def not_blackjack(game: str) -> Refusal:
    return Refusal(
        "usage",
        f"A table of {game} has no blackjack rules, shoe or hand log. Leave those out, or name blackjack as its game.",
    )


def no_hands(table: Table) -> Refusal:
    return Refusal(
        "no-hand-log",
        f"{table.name} is open for its money only ({table.opened.game_name}), and logs no hands.",
        Facts("rate", table=table.name),
    )


def _shift_of_the_time(pit: Pit, stamp: Stamp) -> str:
    """The newest that is open, unless the opener is keyed late and that shift's gaming day had not yet come."""
    shifts = pit.shifts.open
    if pit.revision.orders_shifts_by_time and stamp.happened and stamp.day < day.day_of(shifts[-1]):
        return shifts[0]
    if pit.revision.refuses_stale_shifts and pit.shift(shifts[-1]).is_stale(stamp.time, stamp.day):
        said = f"{shifts[-1]} has run on past its gaming day, and today's play would be booked to that day."
        raise Refusal("shift-stale", said, Facts("open-next-shift"))
    return shifts[-1]


def _following(last: Table, opening: e.TableOpened) -> e.TableOpened:
    return replace(
        opening,
        next_round=last.deal.number + (last.deal.over or last.deal.reopened),
        guests=last.seating.guests,
        previous=last.stream,
    )


def _opened(pit: Pit, opening: e.TableOpened) -> list[Write]:
    earlier = sum(state.is_of(stream, opening.table) for stream in pit.shift(opening.shift).openings)
    stream = state.stream(opening.table, opening.shift, earlier + 1)
    return [
        Write(day.stream(opening.shift), [day.TableJoined(opening.shift, stream)]),
        Write(stream, [opening]),
    ]


def _check_limits(game: Game, minimum: int, maximum: int) -> None:
    show = game.currency.show
    if minimum <= 0 or -(-minimum // game.chip) * game.chip > maximum:
        raise Refusal(
            "bad-limits",
            f"No bet fits limits of {show(minimum)} to {show(maximum)}. "
            "The minimum must be above zero, and no more than the maximum.",
        )


def _counted(pit: Pit, stamp: Stamp, name: str) -> Table:
    table = pit.open_table(name)
    need_boss_and_dealer(pit, stamp, table.name, table.dealer)
    return table


class CountTray(Command, frozen=True, tag="CountTray"):
    """A spot count. With `logged`, it also switches the hand log on or off."""

    roles = FLOOR_STAFF
    table: str
    chips: Stacks
    logged: bool | None = None
    reason: str | None = None

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        table = _counted(pit, stamp, self.table)
        if self.logged is not None and table.money_only:
            raise no_hands(table)
        if self.logged == table.logged:
            raise Refusal("no-change", f"{table.name}'s hand log is already {'on' if table.logged else 'off'}.")
        if self.logged is False:
            if table.game.virtual:
                raise Refusal("virtual-shoe", "A virtual shoe cannot deal without the log, so it stays on.")
            between_rounds(table, "switch its log off")
        logged = table.logged if self.logged is None else self.logged
        flows, won = _keyed_ahead(pit, table, stamp.happened) if stamp.happened else ({}, 0)
        if won and self.logged is False:
            need(
                pit,
                stamp,
                "manager",
                "Rounds are logged after that time, and this would stop them being checked, so it",
            )
        return [Write(table.stream, [e.TrayCounted(self.chips, logged, text.reason(self.reason), flows, won)])]


def _keyed_ahead(pit: Pit, table: Table, counted: datetime) -> tuple[dict[e.Flow, int], int]:
    """The money that is already in the log, and moved after a count that is only now keyed."""
    count = state.Count(MAX_POSITION, counted, (), 0, late=True)
    entries = pit.entries(table.stream)
    flows: dict[e.Flow, int] = {}
    for entry in filter(count.came_before, entries):
        for event in entry.events:
            if isinstance(event, e.Movement | e.SlipMovement) and entry.position not in table.reversed:
                flows[e.flow_of(event)] = flows.get(e.flow_of(event), 0) + e.amount_of(event)
    rounds = [
        history for history in histories(entries).values() if history.calls and count.came_before(history.calls[-1])
    ]
    return flows, -sum(
        sum((history.paid if history.settled or history.void else history.round.net).values()) for history in rounds
    )


class CloseTable(Command, frozen=True, tag="CloseTable"):
    roles = FLOOR_STAFF
    table: str
    chips: Stacks

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        table = _counted(pit, stamp, self.table)
        between_rounds(table, "close")
        return [Write(table.stream, [e.TableClosed(self.chips)])]


class RollTable(Command, frozen=True, tag="RollTable"):
    roles = FLOOR_STAFF
    table: str
    chips: Stacks

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        table = _counted(pit, stamp, self.table)
        between_rounds(table, "roll")
        shift = pit.shifts.open[-1]
        if shift == table.opened.shift:
            raise Refusal(
                "no-open-shift",
                f"{table.name} is in the newest shift, {shift}.",
                Facts("open-next-shift"),
            )
        shoe, limits = table.shoe_after(table.deal), table.limits[-1]
        carried = e.CarriedOver(
            dict(table.seating.seats),
            {name: replace(player) for name, player in table.seating.players.items()},
            {card: seen for card, seen in shoe.seen.items() if seen},
            shoe.unseen,
            tuple(table.last_bets()),
            table.dealer_since,
            dict(table.seating.kept),
        )
        opening = replace(
            table.opened,
            shift=shift,
            revision=pit.revision.number,
            logged=table.logged,
            minimum=limits.minimum,
            maximum=limits.maximum,
            dealer=table.dealer,
            chips=self.chips,
            carried=carried,
            float_moved=0,
        )
        joined, opened = _opened(pit, _following(table, opening))
        return [joined, Write(table.stream, [e.TableClosed(self.chips, rolled_to=opened.stream)]), opened]


class ChangeLimits(Command, frozen=True, tag="ChangeLimits"):
    roles = ("boss",)
    table: str
    minimum: Amount | None = None
    maximum: Amount | None = None
    reason: str | None = None
    seated_keep: bool = False
    """Whoever is seated keeps the minimum of before. It may also be said just after the rise."""

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        table = pit.open_table(self.table)
        was = table.limits[-1]
        minimum = was.minimum if self.minimum is None else self.minimum
        maximum = was.maximum if self.maximum is None else self.maximum
        kept = table.seating.kept if minimum <= was.minimum or self.seated_keep else {}
        if self.seated_keep:
            before = next((each.minimum for each in reversed(table.limits) if each.minimum != minimum), minimum)
            kept = dict.fromkeys(table.seating.players, before) | kept
        kept = {player: least for player, least in kept.items() if least < minimum}
        if (minimum, maximum, kept) == (was.minimum, was.maximum, table.seating.kept):
            raise Refusal("no-change", f"{table.name} already has these limits.", Facts("give-limits"))
        _check_limits(table.game, minimum, maximum)
        return [Write(table.stream, [e.LimitsChanged(minimum, maximum, text.reason(self.reason), kept)])]
