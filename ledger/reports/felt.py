"""A round as it lies on the felt."""

from collections.abc import Mapping
from decimal import Decimal

from msgspec.structs import asdict

from engine.blackjack import round_events as e
from engine.blackjack import spots
from engine.blackjack.round import Box, Riding, Round
from engine.blackjack.settlement import Game
from engine.blackjack.turn import legal_moves, prompt, whose_turn
from engine.cards import count
from engine.money import Currency
from engine.table.state import Table
from ledger.api.results.felt import Extra, Felt, Nets, RoundFelt, ShoeDepth, ShownBox, ShownDealer, ShownHand, WhoseTurn

_NOT_BEGUN = Round()


def table_felt(table: Table) -> Felt:
    deal, game = table.deal, table.game
    players = {seat: table.known_as(player) for seat, player in deal.bettors.items()}
    net = dict.fromkeys(deal.round.spots, 0) if deal.void else deal.net or deal.round.net
    return Felt(
        **asdict(
            round_felt(deal.round, game, players, deal.dealer or table.dealer, {} if deal.void else net, over=deal.over)
        ),
        table=table.name,
        round=deal.number,
        settled=deal.settled and not deal.void,
        void=deal.void,
        net=nets(net, game.currency) if deal.over else None,
        shoe=ShoeDepth(deal.round.shoe.dealt, 52 * game.rules.decks, game.virtual, game.shoe),
    )


def felt_between_calls(table: Table) -> Felt:
    """Once a round is over, the felt is the next dealer's, though its cards still lie there."""
    felt = table_felt(table)
    if table.deal.over:
        felt.dealer.name = table.dealer
    return felt


def nets(net: dict[int, int], currency: Currency) -> Nets:
    return {spots.name(seat): currency.decimal(amount) for seat, amount in net.items()}


def round_felt(
    round: Round, game: Game, players: dict[int, str], dealer: str | None, paid: Mapping[int, int], *, over: bool
) -> RoundFelt:
    awaited = _NOT_BEGUN if over else round
    turn = whose_turn(awaited, game.rules)
    face_down = game.rules.hole_card != "none" and len(round.dealer) == 1 and round.dealt > 2 * len(round.boxes)
    boxes = {
        seat: _box(seat, box, players.get(seat), paid.get(seat, box.net), game.currency)
        for seat, box in round.boxes.items()
    }
    for spot in sorted(round.riders):
        boxes[spots.box_of(spot)].extras.append(_rider(spot, round.riders[spot], players.get(spot), game.currency))
    return RoundFelt(
        awaiting="bets" if turn.awaits == "nothing" else turn.awaits,
        turn=WhoseTurn(spots.box_of(turn.seat), turn.hand + 1) if turn.seat else None,
        moves=legal_moves(awaited, game.rules),
        prompt=prompt(awaited, game.rules, virtual=game.virtual),
        dealer=ShownDealer(dealer, round.dealer, round.dealer_total, face_down),
        boxes=list(boxes.values()),
    )


def _rider(spot: int, riding: Riding, player: str | None, currency: Currency) -> Extra:
    rider, settled = spots.RIDER_AT[spot], riding.settled
    shown = Extra(rider, currency.decimal(sum(riding.stakes)), player=player if rider == "behind" else None)
    if settled:
        lost = settled.net < 0 or (rider == "match" and settled.boxed)
        shown.outcome, shown.net = (
            "win" if settled.net > 0 else "lose" if lost else "push",
            currency.decimal(settled.net),
        )
    return shown


def _box(seat: int, box: Box, player: str | None, paid: int, currency: Currency) -> ShownBox:
    money = currency.decimal
    hands = [
        ShownHand(
            hand.cards,
            hand.total,
            soft=count(hand.cards)[1],
            stake=money(hand.stake),
            doubled=hand.doubled,
            outcome=hand.settled.outcome if hand.settled else None,
            net=money(0 if hand.dead else hand.settled.net) if hand.settled else None,
        )
        for hand in box.hands
    ]
    extras: dict[str, Extra] = {side: Extra(side, money(stake)) for side, stake in box.sides.items()}
    if box.insurance:
        extras["insurance"] = Extra("insurance", money(box.insurance))
    for payout in box.payouts:
        net = money(payout.net)
        match payout:
            case e.SideBetSettled():
                extras[payout.side] = Extra(payout.side, money(box.sides[payout.side]), payout.category or "lose", net)
            case e.InsuranceSettled():
                extras["insurance"] = Extra("insurance", money(box.insurance), "win" if net > 0 else "lose", net)
            case e.StakesReturned():
                extras["added"] = Extra("added", net, "returned", net)
    if box.resolved:
        _show_the_result(box.resolved, hands, extras, money(box.resolved.net))
    return ShownBox(seat, player, hands, list(extras.values()), None if paid == box.net else money(paid))


def _show_the_result(result: e.BoxResolved, hands: list[ShownHand], extras: dict[str, Extra], net: Decimal) -> None:
    """It is one figure for all that was still open, and stands beside the first of that."""
    shown: ShownHand | Extra = next((hand for hand in hands if hand.outcome is None), None) or extras.setdefault(
        "insurance" if "insurance" in extras else "added", Extra("added", net)
    )
    shown.outcome = "blackjack" if result.called == "blackjack" else "win" if net > 0 else "lose" if net else "push"
    shown.net = net
    if isinstance(shown, ShownHand) and "double" in (result.called or "") and not shown.doubled:
        shown.doubled, shown.stake = True, 2 * shown.stake
