"""What could have been wrong with an entry outside the rounds, in the floor's words, and what mends it."""

from collections.abc import Iterator

from msgspec.structs import replace

from engine.blackjack.rules import PRESETS
from engine.commands.drop import RecountBox
from engine.commands.markers import IssueMarker, RepayMarker
from engine.commands.mended_openings import MendTerms, UndoClose, since_the_close
from engine.commands.mended_rotations import MendRotation
from engine.commands.ratings import MendVisit, Rate
from engine.commands.reassigning import Reassign
from engine.commands.recounts import CancelSlip, RecountSlip, RecountTray
from engine.commands.reversals import Reverse
from engine.commands.seating import BuyIn, Leave, Move, Seat, Toke
from engine.commands.tables import ChangeLimits
from engine.log import Entry
from engine.refusal import listed
from engine.table import table_events as e
from engine.table.positions import ANYONE, is_guest
from engine.table.state import Table, opening_of
from ledger.api.results.mistakes import Ask, Choice, MendStep, Mistake, mistake, step
from ledger.state.snapshot import Snapshot

_PAID = Ask(
    "paid",
    "By which rules did the dealer pay?",
    "choice",
    [Choice("By the right rules", {"paid": "right"}), Choice("As it was keyed", {"paid": "keyed"})],
    only_for="say-what-was-paid",
)
_MARKERS = Ask(
    "markers",
    "Who owes on the markers?",
    "choice",
    [
        Choice("Whoever it really was", {"markers": "move"}),
        Choice("The patron who is named on them", {"markers": "keep"}),
    ],
    only_for="say-whose-marker",
)
_PATRON = Ask("to", "Which patron was it? Give their id.", "text")
_SHOES = {"live": "A shoe, dealt by hand", "continuous": "A shuffling machine", "virtual": "Pitbook's own cards"}


def chief_event(entry: Entry) -> e.TableEvent:
    """A buy-in may have seated its guest first."""
    event: e.TableEvent = next((each for each in entry.events if isinstance(each, e.Movement)), entry.events[0])
    return event


def with_an_entry(pit: Snapshot, table: Table, entry: Entry, *, is_latest_turn: bool) -> Iterator[Mistake]:
    event, name = chief_event(entry), table.name
    if not table.closer:
        yield from _while_it_is_open(table, entry, event, is_latest_turn)
    yield from _with_the_player(table, entry, event)
    if table.closer and table.closer.position == entry.position and _may_resume(pit, table):
        dealer = Ask("dealer", "Who deals it now?", "text", only_for="name-dealer")
        yield mistake("wrong-table", "The wrong table was closed", step(UndoClose, dealer, table=name))
    if any(count.position == entry.position for count in table.counts):
        chips = Ask("chips", "What did the tray really hold?", "chips")
        yield mistake(
            "miscount", "The tray was miscounted", step(RecountTray, chips, table=name, position=entry.position)
        )
    match event:
        case e.BoxCounted():
            cash = Ask("cash", "What did the box really hold?", "amount")
            box = step(RecountBox, cash, table=name, shift=table.opened.shift, opening=opening_of(table.stream))
            yield mistake("box-miscount", "The box was miscounted", box)
        case e.FillReceived() | e.CreditSent() if pit.slip(event.serial).received is not None:
            came = Ask("received", "Which chips really came?", "chips")
            yield mistake("received", "Other chips came than were keyed", step(RecountSlip, came, serial=event.serial))
            yield mistake("never-moved", "It was keyed twice", step(CancelSlip, serial=event.serial))
        case e.PlayerLeft(to=None, player=player) if not is_guest(player) and _was_rated(table, entry, player):
            seen = Ask("seen", "How much did they leave with?", "amount")
            yield mistake(
                "chips-seen", "They left with other chips", step(MendVisit, seen, table=name, patron=event.player)
            )
            average = Ask("average", "What was their average bet?", "amount")
            yield mistake("average", "Their rating was wrong", step(MendVisit, average, table=name, patron=player))


def _with_the_player(table: Table, entry: Entry, event: e.TableEvent) -> Iterator[Mistake]:
    match event:
        case e.ChipsBought() | e.TokeGiven() | e.ColouredUp() | e.PlayerRated() if entry.position not in table.reversed:
            # A buy-in that can be keyed again may go to an empty seat too.
            if not (table.closer or (isinstance(event, e.ChipsBought) and _may_be_keyed_again(table, entry))):
                seat = Ask("to_seat", "Which seat's?", "seat")
                yield mistake("other-seat", "It was another seat's", step(Reassign, seat, position=entry.position))
            yield mistake("other-patron", "It was another patron's", step(Reassign, _PATRON, position=entry.position))
        case (
            e.GuestIdentified(patron=name)
            | e.PlayerSeated(player=name)
            | e.PlayerLeft(player=name)
            | e.MarkerIssued(player=name)
        ):
            if not is_guest(name := table.sitter(name, entry.position)):
                yield from _someone_else(name, position=entry.position)
        case e.TableOpened(carried=e.CarriedOver()):
            for stay in table.stays.running.values():
                if stay.first == entry.position and not is_guest(stay.player):
                    yield from _someone_else(stay.player, table=table.name, patron=stay.player)


def _someone_else(patron: str, /, **sitting: object) -> Iterator[Mistake]:
    yield mistake("patron", f"It was not {patron}, but another patron", step(Reassign, _PATRON, _MARKERS, **sitting))
    look = Ask("described", "How would you know them again?", "description")
    yield mistake("guest", f"It was not {patron}, but a guest", step(Reassign, look, _MARKERS, **sitting))


def _may_be_keyed_again(table: Table, entry: Entry) -> bool:
    """After a count, it would fall on the wrong side of that."""
    return table.stretch_of(entry) == len(table.stretches) - 1


def _may_resume(pit: Snapshot, table: Table) -> bool:
    return pit.table(table.name).stream == table.stream and since_the_close(pit, table) is None


def _was_rated(table: Table, entry: Entry, player: str) -> bool:
    return _is_their_last(table, entry, player) and bool(table.stays.of(player)[-1].totals.averages)


def _is_their_last(table: Table, entry: Entry, player: str) -> bool:
    return [stay.last for stay in table.stays.of(player)][-1:] == [entry.position]


def _while_it_is_open(table: Table, entry: Entry, event: e.TableEvent, is_latest_turn: bool) -> Iterator[Mistake]:
    name, seats = table.name, table.seating.seats
    match event:
        case e.ChipsBought() | e.TokeGiven() | e.MarkerIssued() | e.MarkerRepaid() | e.PlayerPaid():
            if entry.position not in table.reversed:
                yield from _with_money(table, entry, event)
        case e.ColouredUp() if entry.position not in table.reversed:
            yield _never_happened(entry)
        case e.PlayerRated() if rated := table.seats_of(table.known_as(table.whose(event.player, entry.position))):
            average = Ask("average", "What has their average bet been, for the whole sitting?", "amount")
            yield mistake("rating", "The amount was wrong", step(Rate, average, table=name, seat=rated[0]))
        case e.TableOpened():
            yield from _with_the_terms(table)
        case e.LimitsChanged() if entry.position == table.limits[-1].position:
            yield _with_the_limits(table)
        case e.DealerChanged() if is_latest_turn:
            yield mistake("too-soon", f"{event.dealer} has not taken over yet", step(MendRotation, table=name))
            if table.deal.number > table.opened.next_round or table.deal.round.boxes:
                first = Ask("first_round", f"Which round was, or will be, {event.dealer}'s first?", "number")
                said = f"{event.dealer} took over earlier or later"
                yield mistake("other-time", said, step(MendRotation, first, table=name))
        case e.PlayerSeated() | e.PlayerMoved() if seats.get(event.seat) == table.known_as(
            table.sitter(event.player, entry.position)
        ):
            other = Ask("to_seat", "Which seat are they in?", "seat")
            yield mistake("seat", "They are in another seat", step(Move, other, table=name, seat=event.seat))
            yield mistake("never-sat", "Nobody is there", step(Leave, table=name, seat=event.seat, box_only=True))
        case e.PlayerLeft(to=None) if event.seats[0] not in seats and _is_their_last(table, entry, event.player):
            patron, chips = None if is_guest(event.player) else event.player, max(event.position, 0)
            again = step(Seat, table=name, seat=event.seats[0], patron=patron, brought=chips if table.logged else 0)
            yield mistake("still-there", "They have not left", again)


def _with_money(table: Table, entry: Entry, event: e.Movement) -> Iterator[Mistake]:
    def taken_out() -> MendStep:
        return step(Reverse, position=entry.position)

    if _may_be_keyed_again(table, entry):
        if again := _for_the_right_amount(table, event, table.known_as(table.whose(event.player, entry.position))):
            yield mistake("amount", "The amount was wrong", taken_out(), again)
        if isinstance(event, e.ChipsBought):
            again = step(BuyIn, Ask("seat", "Which seat bought in?", "seat"), table=table.name, cash=event.amount)
            yield mistake("buyer", "Another seat bought in", taken_out(), again)
            where = Ask("table", "At which table?", "text"), Ask("seat", "Which seat there?", "seat")
            yield mistake("other-table", "It was at another table", taken_out(), step(BuyIn, *where, cash=event.amount))
    yield _never_happened(entry)


def _never_happened(entry: Entry) -> Mistake:
    said = "It did not happen as keyed, or was keyed twice"
    return mistake("never-happened", said, step(Reverse, position=entry.position))


def _for_the_right_amount(table: Table, event: e.Movement, player: str) -> MendStep | None:
    """Only while it would still be the same player's."""
    name, amount = table.name, Ask("amount", "How much was it really?", "amount")
    seat, cash = min(table.seats_of(player), default=0), replace(amount, field="cash")
    match event:
        case e.ChipsBought() if seat or player == ANYONE:
            return step(BuyIn, cash, table=name, seat=seat)
        case e.ChipsBought() if table.money_only and not is_guest(player):
            return step(BuyIn, cash, table=name, seat=0, patron=player)
        case e.TokeGiven() if seat or player == ANYONE:
            return step(Toke, amount, table=name, seat=seat)
        case e.MarkerIssued():
            return step(IssueMarker, amount, table=name, patron=event.player)
        case e.MarkerRepaid():
            return step(RepayMarker, amount, table=name, patron=event.player, paid_in=event.paid_in)
    return None


def _with_the_terms(table: Table) -> Iterator[Mistake]:
    name = table.name
    game = Ask("game", "Which game is it?", "text")
    yield mistake("game", f"It is not {table.opened.game_name}", step(MendTerms, game, table=name))
    if table.opened.game_name == e.BLACKJACK:
        rules = Ask("rules", f"Which rules? {listed(PRESETS, 'or')}, or a file.", "rules")
        yield mistake("rules", "The rules are wrong", step(MendTerms, rules, _PAID, table=name))
        shoes = [Choice(said, {"shoe": shoe}) for shoe, said in _SHOES.items() if shoe != table.game.shoe]
        shoe = Ask("shoe", "What are the cards dealt from?", "choice", shoes)
        yield mistake("shoe", "The shoe is wrong", step(MendTerms, shoe, table=name))
    yield _with_the_limits(table)


def _with_the_limits(table: Table) -> Mistake:
    now, word = table.limits[-1], table.game.currency.word
    least = Ask("minimum", "What is the minimum?", "amount", default=word(now.minimum))
    most = Ask("maximum", "What is the maximum?", "amount", default=word(now.maximum))
    return mistake("limits", "The limits are wrong", step(ChangeLimits, least, most, table=table.name))
