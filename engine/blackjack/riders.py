"""What rides on a box's hand: a bet behind, a bet for the dealer, and a match-play coupon.

Each lies on the box's first hand, and is settled once the round is over. Only a bet behind follows a double or a split.
"""

from collections.abc import Iterator

from engine.blackjack import round_events as e
from engine.blackjack import spots
from engine.blackjack.call import CallSoFar
from engine.blackjack.possible import ways_to_pay
from engine.blackjack.round import Box, Riding, Round
from engine.blackjack.settlement import Game
from engine.blackjack.words import Word
from engine.refusal import Facts, Refusal
from engine.revisions import Revision

_SIGNS: dict[str, int] = {
    **dict.fromkeys(("win", "dealer-bust", "even-money", "double-win"), 1),
    **dict.fromkeys(("push", "dead", "double-push"), 0),
    **dict.fromkeys(("lose", "bust", "dealer-blackjack", "double-lose"), -1),
}


def answer(call: CallSoFar, *, follows: bool) -> None:
    if call.turn.awaits != "follow":
        raise call.refuse("out-of-order", "No bet behind has a double or a split to answer.")
    spot, hand = call.turn.seat, call.turn.hand
    call.emit(e.BetFollowed(spot, hand, call.round.riders[spot].bet) if follows else e.BetDeclined(spot))


def _gain(spot: int, stake: int, outcome: str, game: Game) -> int:
    """A coupon wins even money, and losing it costs no chips."""
    if spots.RIDER_AT[spot] == "match":
        return stake if outcome == "blackjack" or _SIGNS.get(outcome) == 1 else 0
    if outcome == "blackjack":
        return game.share(stake, *game.rules.blackjack_ratio)
    return game.share(stake, 1, 2) - stake if outcome == "surrender" else stake * _SIGNS[outcome]


def toked(stake: int, net: int) -> int:
    """What a bet for the dealer puts into the toke box. What it does not win or lose goes back to the player."""
    return stake + net if net > 0 else 0


def _settled(spot: int, riding: Riding, net: int, *, pushed: bool) -> e.RiderSettled:
    boxed = {"behind": 0, "toke": toked(riding.bet, net), "match": 0 if pushed else riding.bet}
    return e.RiderSettled(spot, net, boxed[spots.RIDER_AT[spot]])


def payouts(round: Round, game: Game, revision: Revision) -> Iterator[e.RiderSettled]:
    for spot, riding in round.riders.items():
        hands = list(_outcomes(spot, riding, round.boxes[spots.box_of(spot)]))
        net = sum(_gain(spot, stake, outcome, game) for stake, outcome in hands)
        if riding.settled:
            if len(hands) == len(riding.stakes) == 1 and riding.net not in (
                net,
                _gain(spot, riding.bet, hands[0][1], game),
            ):
                raise Refusal(
                    "impossible-result",
                    f"Seat {spots.box_of(spot)}'s hand ended as {hands[0][1]}, "
                    f"so {spots.name(spot)} cannot end at {game.currency.signed(riding.net)}.",
                    Facts("mispay", seat=spot),
                )
            if len(hands) < len(riding.stakes) and revision.holds_riders_to_a_net:
                _check_against_the_net(spot, riding, round, game)
        else:
            if round.dealer_total == 21 and len(round.dealer) == 2 and game.rules.late_blackjack_takes == "original":
                net = max(net, -riding.bet)
            yield _settled(spot, riding, net, pushed=_SIGNS.get(hands[0][1]) == 0)


def _check_against_the_net(spot: int, riding: Riding, round: Round, game: Game) -> None:
    box = round.boxes[spots.box_of(spot)]
    gains = [
        _gain(spot, stake, hand.settled.outcome, game)
        for stake, hand in zip(riding.stakes, box.hands, strict=True)
        if hand.settled
    ]
    lies_on = [stake for stake, hand in zip(riding.stakes, box.hands, strict=True) if stake and not hand.settled]
    possible = {0}
    if lies_on:
        ways = ways_to_pay(box.net, box, round, game)
        possible = {gain for won in ways for gain in _beside(spot, riding, won, box, game)}
    if riding.net - sum(gains) not in possible:
        raise Refusal(
            "impossible-result",
            f"Seat {spots.box_of(spot)} ended at {game.currency.signed(box.net)}, so {spots.name(spot)}, which follows "
            f"its hand, cannot end at {game.currency.signed(riding.net)}. If a split made it so, key the cards.",
            Facts("mispay", seat=spot),
        )


def _beside(spot: int, riding: Riding, won: int, box: Box, game: Game) -> Iterator[int]:
    """What a rider can have gained where its box's hands gained `won`. Only a split that shows can go both ways."""
    if len(box.hands) == 1 and won == game.share(box.bet, *game.rules.blackjack_ratio):
        yield _gain(spot, riding.bet, "blackjack", game)
        if won != box.bet and not game.rules.double_for_less:
            return
    if len(box.hands) == 1 and won == game.share(box.bet, 1, 2) - box.bet and game.rules.surrender != "none":
        yield _gain(spot, riding.bet, "surrender", game)
        return
    outcomes = ["win" if won > 0 else "lose" if won else "push"]
    if len(box.hands) > 1 or won == box.net == 0:
        outcomes = ["win", "push", "lose"]
    most = 2 * len(box.hands) if len(box.hands) > 1 else max(-(-abs(won) // box.bet), 1)
    for times in range(1, 1 + (most if spots.RIDER_AT[spot] == "behind" else 1)):
        yield from (_gain(spot, times * riding.bet, outcome, game) for outcome in outcomes)


def _outcomes(spot: int, riding: Riding, box: Box) -> Iterator[tuple[int, str]]:
    for stake, hand in zip(riding.stakes, box.hands, strict=True):
        if hand.settled:
            yield stake, hand.settled.outcome
        elif box.resolved and (called := box.resolved.called):
            follows = called.startswith("double") and not hand.doubled and spots.RIDER_AT[spot] == "behind"
            yield 2 * stake if follows else stake, called


def resolve(call: CallSoFar, spot: int, word: Word) -> None:
    """A result of its own, where the box's does not tell it."""
    game, riding, name = call.game, call.riding(spot), spots.name(spot)
    if riding.settled:
        raise call.refuse("out-of-order", f"{name} is already settled, at {game.currency.signed(riding.net)}.")
    behind, doubles = spots.RIDER_AT[spot] == "behind", word.verb.startswith("double")
    if word.amount is None:
        net = _gain(spot, riding.bet * (2 if doubles else 1), word.verb, game)
        fits = behind or not doubles
    elif not word.amount and spots.RIDER_AT[spot] == "match":
        raise Refusal(
            "impossible-result",
            f"A coupon drops if it loses, and not on a push. Say which: {name}.lose or {name}.push.",
        )
    else:
        net, most = word.amount, game.rules.max_hands * 2 if behind else 0
        plain = ("win", "lose", "push", "blackjack", *(["surrender"] if game.rules.surrender != "none" else []))
        fits = net in {_gain(spot, riding.bet, each, game) for each in plain} or (
            not net % riding.bet and abs(net) <= most * riding.bet
        )
    if not fits:
        raise Refusal(
            "impossible-result",
            f"{name} is {game.currency.show(riding.bet)}, and cannot end as {word.text}. "
            "Check the stake and the result.",
            Facts(seat=spot),
        )
    settled = _settled(spot, riding, net, pushed=_SIGNS.get(word.verb) == 0)
    call.emit(e.RiderSettled(spot, net, settled.boxed, word.verb))
