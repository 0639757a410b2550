"""What could have been wrong with a round, in the floor's words, and what mends it."""

from collections import Counter
from collections.abc import Iterator

from engine.blackjack import spots
from engine.blackjack.round_events import CardDealt
from engine.blackjack.words import spell
from engine.cards import face
from engine.commands.amendments import Amend
from engine.commands.corrections import Flag, Mispay, Undo, Void
from engine.commands.pit_log import Pay
from engine.table.history import History
from engine.table.state import Table
from ledger.api.results.mistakes import Ask, Choice, Mistake, mistake, step
from ledger.state.snapshot import Snapshot


def with_a_round(pit: Snapshot, table: Table, history: History) -> Iterator[Mistake]:
    if history.void:
        return
    if table.closer:
        yield from _after_the_close(pit, table, history)
        return
    deal, keyed, here = table.deal, not table.game.virtual, {"table": table.name, "round": history.number}
    if keyed and history.number == deal.number and len(deal.calls) > deal.fixed:
        words = " ".join(spell(deal.calls[-1].events, pit.currency)) or "go"
        yield mistake("last-call", f"The last keys were wrong: {words}", step(Undo, table=table.name))
    if not history.round.boxes:
        return
    seat = _which_seat(pit, history)
    if keyed:
        stake = Ask("stake", "What did they really bet?", "amount")
        yield mistake("stake", "A bet was keyed wrong", step(Amend, seat, stake, words="", **here))
    if keyed and (cards := list(_cards(history))):
        asks = Ask("card", "Which card?", "choice", cards), Ask("card", "What was it really?", "card")
        yield mistake("card", "A card was keyed wrong", step(Amend, *asks, words="", **here))
    if keyed and history.settled:
        again = Ask("words", "How did it really go?", "text", default=" ".join(spell(history.events, pit.currency)))
        yield mistake("words", "More than one thing was keyed wrong", step(Amend, again, **here))
    if history.settled:
        net = Ask("net", "What did they really win? Put a minus before a loss.", "net")
        yield mistake("payout", "The dealer paid or took the wrong amount", step(Mispay, seat, net, **here))
    yield mistake("misdeal", "It was a misdeal, or was never dealt here", step(Void, **here))
    note = Ask("note", "What should the boss look at?", "text")
    yield mistake("doubt", "I am not sure: a boss should look", step(Flag, note, **here))


def _after_the_close(pit: Snapshot, table: Table, history: History) -> Iterator[Mistake]:
    names = sorted((each.name for each in pit.open_tables()), key=lambda name: name != table.name)
    if history.settled and names:
        tray = Ask("table", "From which open tray?", "choice", [Choice(name, {"table": name}) for name in names])
        asks = _which_seat(pit, history), Ask("amount", "How much?", "amount"), tray
        yield mistake("owed", "A player is still owed", step(Pay, *asks, dealt_at=table.name, round=history.number))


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
