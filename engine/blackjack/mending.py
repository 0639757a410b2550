"""A round played again with one fact changed. Every other card stays with the hand that it went to."""

from collections.abc import Sequence

from msgspec.structs import replace

from engine.blackjack import round_events as e
from engine.blackjack import spots
from engine.blackjack.play import Call
from engine.blackjack.round import fold
from engine.blackjack.turn import INSURANCE, PEEK
from engine.blackjack.virtual import NO_DRAW
from engine.blackjack.words import Word, read_word, spell
from engine.cards import Card, face
from engine.refusal import Facts, Refusal


def with_a_stake(call: Call, events: Sequence[e.AnyRoundEvent], seat: int, stake: int) -> None:
    """A full double and full insurance follow the stake, and so does a result that was given as a word."""
    box = fold(events).spots.get(seat)
    if box is None:
        raise Refusal("no-bet", f"Seat {spots.name(seat)} has no bet in that round.", Facts("amend-whole", seat=seat))
    was, full_insurance = box.bet, call.game.full_insurance

    def changed(event: e.AnyRoundEvent) -> e.AnyRoundEvent:
        if isinstance(event, e.BetPlaced | e.HandDoubled) and (event.seat, event.amount) == (seat, was):
            return replace(event, amount=call.in_chips(stake))
        if isinstance(event, e.InsuranceTaken) and (event.seat, event.amount) == (seat, full_insurance(was)):
            return replace(event, amount=full_insurance(stake))
        return event

    again(call, list(map(changed, events)))


def with_a_card(
    call: Call, events: Sequence[e.AnyRoundEvent], keyed: Card, real: Card, seat: int | None, nth: int | None
) -> None:
    """A bare rank stands for any suit. Seat 0 is the dealer."""
    found = [
        (index, event)
        for index, event in enumerate(events)
        if isinstance(event, e.CardDealt) and event.card.startswith(keyed) and seat in (None, event.seat)
    ]
    chosen = found if nth is None else found[max(nth, 1) - 1 : nth]
    who = "The round" if seat is None else f"Seat {spots.name(seat)}" if seat else "The dealer"
    if not chosen:
        raise Refusal("bad-word", f"{who} has no such {face(keyed)}.", Facts("show-round"))
    if len(chosen) > 1:
        raise Refusal("usage", f"{who} has {face(keyed)} {len(chosen)} times.", Facts("name-card"))
    ((index, dealt),) = chosen
    again(call, [*events[:index], replace(dealt, card=real), *events[index + 1 :]])


def again(call: Call, events: Sequence[e.AnyRoundEvent]) -> None:
    currency, waived, given = call.game.currency, list[e.RuleWaived](), call.waiver
    standing = fold(events).bets
    for index, event in enumerate(events):
        if isinstance(event, e.Bet | e.BetWithdrawn):
            placed, standing = standing, []
            call.play([read_word(word, currency) for word in spell(placed, currency)], NO_DRAW)
        elif isinstance(event, e.RuleWaived) and event.breach not in ("dead", "dealer-stands"):
            waived.append(event)
        elif words := _words(call, event, waived):
            # What a boss let stand still stands, and nothing else does.
            following = [each for each in events[index + 1 : index + 9] if not isinstance(each, e.Payout)][:1]
            draws = [each for each in following if isinstance(each, e.RuleWaived) and each.breach == "dealer-draws"]
            earlier = [each for each in (*waived, event, *draws) if isinstance(each, e.RuleWaived)]
            call.waiver, waived = earlier[-1].reason if earlier else given, []
            _take(call, event, words, draws_on=bool(draws))


def _words(call: Call, event: e.AnyRoundEvent, waived: list[e.RuleWaived]) -> list[Word]:
    currency = call.game.currency
    if isinstance(event, e.InsuranceClosed | e.BettingClosed):
        is_open = call.turn is INSURANCE if isinstance(event, e.InsuranceClosed) else not call.round.betting_closed
        return [read_word("go", currency)] if is_open else []
    if isinstance(event, e.PeekCleared):
        _past_the_peek(call)
        return []
    return [read_word(word, currency) for word in spell([*waived, event], currency)]


def _take(call: Call, event: e.AnyRoundEvent, words: list[Word], *, draws_on: bool) -> None:
    """Whether a hand stands by itself depends on its total, so a stand may come or go with the changed card."""
    in_turn = isinstance(event, e.Decision) or (isinstance(event, e.CardDealt) and words[0].text == event.card)
    try:
        if in_turn and isinstance(event, e.Decision | e.CardDealt):
            place = event.seat, event.hand
            if isinstance(event, e.Decision):
                _past_the_peek(call)
            while call.turn.awaits == "decision" and (not event.seat or (call.turn.seat, call.turn.hand) < place):
                call.play([Word("stand", "stand")], NO_DRAW)
            astray = call.round.dealt > 2 * len(call.round.boxes) and call.turn is not INSURANCE
            if astray and ((call.turn.seat, call.turn.hand) != place or call.settled):
                if isinstance(event, e.HandStood):
                    return
                raise Refusal("out-of-order", "")
        call.play(words, NO_DRAW, draws_on=draws_on)
    except Refusal as refusal:
        if refusal.code in ("suit-needed", "impossible-result"):
            raise Refusal(refusal.code, refusal.message) from None
        whose = f"seat {seat}" if (seat := getattr(event, "seat", 0)) else "the dealer"
        raise Refusal(
            "round-unfinished",
            f"With that change, there is no place for what came later: {whose}'s `{words[0].text}`.",
            Facts("amend-whole"),
        ) from None


def _past_the_peek(call: Call) -> None:
    """The players went on to play, so whatever the up card really was, there was no blackjack under it."""
    for due, word in ((INSURANCE, "go"), (PEEK, "clear")):
        if call.turn is due:
            call.play([Word(word, word)], NO_DRAW)
