"""What could have been wrong with a round or an entry, in the floor's words, and what mends it."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from engine.blackjack import spots
from engine.blackjack.round_events import CardDealt
from engine.blackjack.rules import PRESETS
from engine.blackjack.words import spell
from engine.cards import face
from engine.catalogue import COMMANDS, stored_name
from engine.commands.amendments import Amend
from engine.commands.command import Command
from engine.commands.corrections import Flag, Mispay, Undo, Void
from engine.commands.drop import RecountBox
from engine.commands.markers import IssueMarker, RepayMarker
from engine.commands.mended_openings import MendTerms, UndoClose, since_the_close
from engine.commands.mended_rotations import MendRotation
from engine.commands.pit_log import Pay
from engine.commands.ratings import MendVisit
from engine.commands.recounts import CancelSlip, RecountSlip, RecountTray
from engine.commands.reversals import Reverse
from engine.commands.seating import BuyIn, Leave, Move, Seat, Toke
from engine.commands.tables import ChangeLimits
from engine.log import Entry
from engine.refusal import listed
from engine.table import table_events as e
from engine.table.history import History
from engine.table.positions import ANYONE, is_guest
from engine.table.state import Table, opening_of
from ledger.api.results.mistakes import Ask, Choice, MendStep, Mistake, MistakeKind
from ledger.state.snapshot import Snapshot

_PAID = Ask(
    "paid",
    "By which rules did the dealer pay?",
    "choice",
    [Choice("By the right rules", {"paid": "right"}), Choice("As it was keyed", {"paid": "keyed"})],
    only_for="say-what-was-paid",
)
_SHOES = {"live": "A shoe, dealt by hand", "continuous": "A shuffling machine", "virtual": "Pitbook's own cards"}


def _step(command: type[Command], *asks: Ask, **given: object) -> MendStep:
    return MendStep(stored_name(command), given, list(asks))


def _mistake(kind: MistakeKind, said: str, first: MendStep, *then: MendStep) -> Mistake:
    """Its own words will do as the reason, unless someone has better."""
    if "reason" in COMMANDS[first.command].__struct_fields__:
        first.asks.append(Ask("reason", "What shall the log give as the reason?", "text", default=said))
    return Mistake(kind, said, [first, *then])


def with_a_round(pit: Snapshot, table: Table, history: History) -> Iterator[Mistake]:
    if history.void:
        return
    if table.closer:
        yield from _after_the_close(pit, table, history)
        return
    deal, keyed, here = table.deal, not table.game.virtual, {"table": table.name, "round": history.number}
    if keyed and history.number == deal.number and len(deal.calls) > deal.fixed:
        words = " ".join(spell(deal.calls[-1].events, pit.currency)) or "go"
        yield _mistake("last-call", f"The last keys were wrong: {words}", _step(Undo, table=table.name))
    if not history.round.boxes:
        return
    seat = _which_seat(pit, history)
    if keyed:
        stake = Ask("stake", "What did they really bet?", "amount")
        yield _mistake("stake", "A bet was keyed wrong", _step(Amend, seat, stake, words="", **here))
    if keyed and (cards := list(_cards(history))):
        asks = Ask("card", "Which card?", "choice", cards), Ask("card", "What was it really?", "card")
        yield _mistake("card", "A card was keyed wrong", _step(Amend, *asks, words="", **here))
    if keyed and history.settled:
        again = Ask("words", "How did it really go?", "text", default=" ".join(spell(history.events, pit.currency)))
        yield _mistake("words", "More than one thing was keyed wrong", _step(Amend, again, **here))
    if history.settled:
        net = Ask("net", "What did they really win? Put a minus before a loss.", "net")
        yield _mistake("payout", "The dealer paid or took the wrong amount", _step(Mispay, seat, net, **here))
    yield _mistake("misdeal", "It was a misdeal, or was never dealt here", _step(Void, **here))
    note = Ask("note", "What should the boss look at?", "text")
    yield _mistake("doubt", "I am not sure: a boss should look", _step(Flag, note, **here))


def _after_the_close(pit: Snapshot, table: Table, history: History) -> Iterator[Mistake]:
    names = sorted((each.name for each in pit.open_tables()), key=lambda name: name != table.name)
    if history.settled and names:
        tray = Ask("table", "From which open tray?", "choice", [Choice(name, {"table": name}) for name in names])
        asks = _which_seat(pit, history), Ask("amount", "How much?", "amount"), tray
        yield _mistake("owed", "A player is still owed", _step(Pay, *asks, dealt_at=table.name, round=history.number))


def _which_seat(pit: Snapshot, history: History) -> Ask:
    choices = []
    for spot, box in history.round.spots.items():
        result = f", at {pit.currency.signed(history.paid[spot])}" if history.settled else ""
        choices.append(Choice(f"Seat {spots.name(spot)}, who bet {pit.currency.show(box.bet)}{result}", {"seat": spot}))
    return Ask("seat", "Which seat?", "choice", choices)


def _cards(history: History) -> Iterator[Choice]:
    dealt, so_far = [each for each in history.events if isinstance(each, CardDealt)], Counter[int]()
    for at, event in sorted(enumerate(dealt), key=lambda each: (not each[1].seat, each[1].seat)):
        so_far[event.seat] += 1
        nth = sum(each.seat == event.seat and each.card.startswith(event.card) for each in dealt[: at + 1])
        whose = f"Seat {spots.name(event.seat)}" if event.seat else "The dealer"
        given = {"seat": event.seat, "nth": nth, "card": [event.card]}
        yield Choice(f"{whose}, card {so_far[event.seat]}: {face(event.card)}", given)


def chief_event(entry: Entry) -> e.TableEvent:
    """A buy-in may have seated its guest first."""
    event: e.TableEvent = next((each for each in entry.events if isinstance(each, e.Movement)), entry.events[0])
    return event


def with_an_entry(pit: Snapshot, table: Table, entry: Entry, *, is_latest_turn: bool) -> Iterator[Mistake]:
    event, name = chief_event(entry), table.name
    if not table.closer:
        yield from _while_it_is_open(table, entry, event, is_latest_turn)
    if table.closer and table.closer.position == entry.position and _may_resume(pit, table):
        dealer = Ask("dealer", "Who deals it now?", "text", only_for="name-dealer")
        yield _mistake("wrong-table", "The wrong table was closed", _step(UndoClose, dealer, table=name))
    if any(count.position == entry.position for count in table.counts):
        chips = Ask("chips", "What did the tray really hold?", "chips")
        yield _mistake(
            "miscount", "The tray was miscounted", _step(RecountTray, chips, table=name, position=entry.position)
        )
    match event:
        case e.BoxCounted():
            cash = Ask("cash", "What did the box really hold?", "amount")
            box = _step(RecountBox, cash, table=name, shift=table.opened.shift, opening=opening_of(table.stream))
            yield _mistake("box-miscount", "The box was miscounted", box)
        case e.FillReceived() | e.CreditSent() if pit.slip(event.serial).received is not None:
            came = Ask("received", "Which chips really came?", "chips")
            yield _mistake(
                "received", "Other chips came than were keyed", _step(RecountSlip, came, serial=event.serial)
            )
            yield _mistake("never-moved", "It was keyed twice", _step(CancelSlip, serial=event.serial))
        case e.PlayerLeft(to=None, player=player) if not is_guest(player) and _was_rated(table, entry, player):
            seen = Ask("seen", "How much did they leave with?", "amount")
            yield _mistake(
                "chips-seen", "They left with other chips", _step(MendVisit, seen, table=name, patron=event.player)
            )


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
        case e.TableOpened():
            yield from _with_the_terms(table)
        case e.LimitsChanged() if entry.position == table.limits[-1].position:
            yield _with_the_limits(table)
        case e.DealerChanged() if is_latest_turn:
            yield _mistake("too-soon", f"{event.dealer} has not taken over yet", _step(MendRotation, table=name))
            if table.deal.number > table.opened.next_round or table.deal.round.boxes:
                first = Ask("first_round", f"Which round was, or will be, {event.dealer}'s first?", "number")
                said = f"{event.dealer} took over earlier or later"
                yield _mistake("other-time", said, _step(MendRotation, first, table=name))
        case e.PlayerSeated() | e.PlayerMoved() if seats.get(event.seat) == table.known_as(event.player):
            other = Ask("to_seat", "Which seat are they in?", "seat")
            yield _mistake("seat", "They are in another seat", _step(Move, other, table=name, seat=event.seat))
            yield _mistake("never-sat", "Nobody is there", _step(Leave, table=name, seat=event.seat, box_only=True))
        case e.PlayerLeft(to=None) if event.seats[0] not in seats and _is_their_last(table, entry, event.player):
            patron, chips = None if is_guest(event.player) else event.player, max(event.position, 0)
            again = _step(Seat, table=name, seat=event.seats[0], patron=patron, brought=chips if table.logged else 0)
            yield _mistake("still-there", "They have not left", again)


def _with_money(table: Table, entry: Entry, event: e.Movement) -> Iterator[Mistake]:
    def taken_out() -> MendStep:
        return _step(Reverse, position=entry.position)

    # Keyed again now, it would fall on the wrong side of the count.
    if table.stretch_of(entry) == len(table.stretches) - 1:
        if again := _for_the_right_amount(table, event):
            yield _mistake("amount", "The amount was wrong", taken_out(), again)
        if isinstance(event, e.ChipsBought):
            again = _step(BuyIn, Ask("seat", "Which seat bought in?", "seat"), table=table.name, cash=event.amount)
            yield _mistake("buyer", "Another seat bought in", taken_out(), again)
    yield _mistake("never-happened", "It did not happen as keyed, or was keyed twice", taken_out())


def _for_the_right_amount(table: Table, event: e.Movement) -> MendStep | None:
    """Only while it would still be the same player's."""
    player, name, amount = table.known_as(event.player), table.name, Ask("amount", "How much was it really?", "amount")
    seat, cash = min(table.seats_of(player), default=0), replace(amount, field="cash")
    match event:
        case e.ChipsBought() if seat or player == ANYONE:
            return _step(BuyIn, cash, table=name, seat=seat)
        case e.ChipsBought() if table.money_only and not is_guest(player):
            return _step(BuyIn, cash, table=name, seat=0, patron=player)
        case e.TokeGiven() if seat or player == ANYONE:
            return _step(Toke, amount, table=name, seat=seat)
        case e.MarkerIssued():
            return _step(IssueMarker, amount, table=name, patron=player)
        case e.MarkerRepaid():
            return _step(RepayMarker, amount, table=name, patron=player, paid_in=event.paid_in)
    return None


def _with_the_terms(table: Table) -> Iterator[Mistake]:
    name = table.name
    game = Ask("game", "Which game is it?", "text")
    yield _mistake("game", f"It is not {table.opened.game_name}", _step(MendTerms, game, table=name))
    if table.opened.game_name == e.BLACKJACK:
        rules = Ask("rules", f"Which rules? {listed(PRESETS, 'or')}, or a file.", "rules")
        yield _mistake("rules", "The rules are wrong", _step(MendTerms, rules, _PAID, table=name))
        shoes = [Choice(said, {"shoe": shoe}) for shoe, said in _SHOES.items() if shoe != table.game.shoe]
        shoe = Ask("shoe", "What are the cards dealt from?", "choice", shoes)
        yield _mistake("shoe", "The shoe is wrong", _step(MendTerms, shoe, table=name))
    yield _with_the_limits(table)


def _with_the_limits(table: Table) -> Mistake:
    now, word = table.limits[-1], table.game.currency.word
    least = Ask("minimum", "What is the minimum?", "amount", default=word(now.minimum))
    most = Ask("maximum", "What is the maximum?", "amount", default=word(now.maximum))
    return _mistake("limits", "The limits are wrong", _step(ChangeLimits, least, most, table=table.name))
