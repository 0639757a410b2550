"""The felt as data: what `play` answers, and what the terminal, the console and the replay page draw."""

from decimal import Decimal
from typing import Any

from engine.accounting.money import Currency
from engine.blackjack import events as e
from engine.blackjack.cards import count
from engine.blackjack.round import Box, Round
from engine.blackjack.settlement import Game
from engine.blackjack.turn import legal_moves, prompt, whose_turn
from engine.table.state import Table

Felt = dict[str, Any]


def table_felt(table: Table) -> Felt:
    deal, game = table.deal, table.game
    players = {seat: table.known_as(player) for seat, player in deal.bettors.items()}
    net = dict.fromkeys(deal.round.boxes, 0) if deal.void else deal.net or deal.round.net
    return {
        "table": table.name,
        "round": deal.number,
        "settled": deal.settled and not deal.void,
        "void": deal.void,
        "net": nets(net, game.currency) if deal.over else None,
        **round_felt(deal.round, game, players, deal.dealer or table.dealer, over=deal.over),
        "shoe": {"dealt": deal.round.shoe.dealt, "cards": 52 * game.rules.decks, "virtual": game.virtual},
    }


def nets(net: dict[int, int], currency: Currency) -> dict[str, Decimal]:
    return {str(seat): currency.decimal(amount) for seat, amount in net.items()}


def round_felt(round: Round, game: Game, players: dict[int, str], dealer: str | None, *, over: bool) -> Felt:
    awaited = Round() if over else round
    turn = whose_turn(awaited, game.rules)
    face_down = game.rules.hole_card != "none" and len(round.dealer) == 1 and round.dealt > 2 * len(round.boxes)
    return {
        "awaiting": "bets" if turn.awaits == "nothing" else turn.awaits,
        "turn": {"seat": turn.seat, "hand": turn.hand + 1} if turn.seat else None,
        "moves": legal_moves(awaited, game.rules),
        "prompt": prompt(awaited, game.rules, virtual=game.virtual),
        "dealer": {"name": dealer, "cards": round.dealer, "total": round.dealer_total, "hole_card": face_down},
        "boxes": [_box(seat, box, players.get(seat), game.currency) for seat, box in round.boxes.items()],
    }


def _box(seat: int, box: Box, player: str | None, currency: Currency) -> Felt:
    money = currency.decimal
    hands = [
        {
            "cards": hand.cards,
            "total": hand.total,
            "soft": count(hand.cards)[1],
            "stake": money(hand.stake),
            "doubled": hand.doubled,
            "outcome": hand.settled.outcome if hand.settled else None,
            "net": money(hand.settled.net) if hand.settled else None,
        }
        for hand in box.hands
    ]
    stakes: dict[str, int] = {str(side): stake for side, stake in box.sides.items()}
    if box.insurance:
        stakes["insurance"] = box.insurance
    extras = {bet: {"bet": bet, "stake": money(stake), "outcome": None, "net": None} for bet, stake in stakes.items()}
    for payout in box.payouts:
        match payout:
            case e.SideBetSettled():
                extras[payout.side] |= {"outcome": payout.category or "lose", "net": money(payout.net)}
            case e.InsuranceSettled():
                extras["insurance"] |= {"outcome": "win" if payout.net > 0 else "lose", "net": money(payout.net)}
            case e.StakesReturned():
                extras["added"] = {
                    "bet": "added",
                    "stake": money(payout.net),
                    "outcome": "returned",
                    "net": money(payout.net),
                }
    return {"seat": seat, "player": player, "hands": hands, "extras": list(extras.values())}
