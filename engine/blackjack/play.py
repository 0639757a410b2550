"""Decide one call's words. They are all accepted or all refused."""

from collections.abc import Callable, Iterable, Sequence

from msgspec.structs import replace

from engine.blackjack import events as e
from engine.blackjack import settlement, side_bets
from engine.blackjack.cards import Card, count, face, make_blackjack
from engine.blackjack.round import Box, Round, evolve
from engine.blackjack.settlement import Game
from engine.blackjack.turn import (
    BETS,
    INSURANCE,
    MOVES,
    OVER,
    PEEK,
    Move,
    hand_name,
    legal_moves,
    next_in_the_deal,
    prompt,
    shown,
    takes_one_card,
    whose_turn,
    why_not,
    why_not_split,
)
from engine.blackjack.virtual import Draw
from engine.blackjack.words import CHECKS, Word
from engine.log import REVISION
from engine.refusal import Facts, Refusal

Bet = e.BetPlaced | e.SideBetPlaced

_OF_A_LIVE_SHOE = ("card", "clear", "burn")


class Call:
    """Plays words on a copy of the round. `events` is what they caused, and `round` where they led."""

    def __init__(
        self,
        round: Round,
        game: Game,
        last_bets: Sequence[Bet],
        check_bet: Callable[[Bet], None],
        revision: int = REVISION,
    ) -> None:
        self.revision = revision
        self.round = round.copy()
        self.game = game
        self.rules = game.rules
        self.last_bets = last_bets
        self.check_bet = check_bet
        self.events: list[e.AnyRoundEvent] = []
        self.turn = whose_turn(self.round, self.rules)

    @property
    def settled(self) -> bool:
        return self.turn is OVER

    def play(self, words: Sequence[Word], draw: Draw) -> None:
        checks = []
        for number, word in enumerate(words, 1):
            if word.verb in CHECKS:
                checks.append(word)
                continue
            try:
                self._take(word)
            except Refusal as refusal:
                refusal.facts = replace(refusal.facts, words_lost=bool(self.events))
                raise (refusal.at(f"At word {number}, {word.text}") if len(words) > 1 else refusal) from None
        for check in checks:
            self._check(check)
        while self._shoe_must_deal():
            self._deal_from_the_shoe(draw)

    def _take(self, word: Word) -> None:
        verb = word.verb
        if self.turn is OVER:
            raise Refusal("round-over", "The round is already settled. Key the next round in a call of its own.")
        if self.game.virtual:
            self._let_the_shoe_deal(verb)
        if self.turn is INSURANCE and verb not in ("insure", "even", "go", "burn", "shuffle"):
            self._emit(e.InsuranceClosed())
            self.turn = whose_turn(self.round, self.rules)
        if verb == "card":
            self._card(word.card)
        elif verb in MOVES:
            self._decide(verb, word)
        else:
            _VERBS[verb](self, word)
        self.turn = whose_turn(self.round, self.rules)

    def _emit(self, event: e.AnyRoundEvent) -> None:
        evolve(self.round, event)
        self.events.append(event)

    def _pay(self, payouts: Iterable[e.AnyPayout]) -> None:
        for payout in payouts:
            self._emit(payout)

    def _refuse(self, code: str, why: str) -> Refusal:
        awaited = prompt(self.round, self.rules, virtual=self.game.virtual)
        moves = tuple(legal_moves(self.round, self.rules))
        return Refusal(code, why, Facts(seat=self.turn.seat or None, moves=moves, prompt=awaited))

    def _in_chips(self, amount: int) -> int:
        if amount <= 0 or amount % self.game.chip:
            show = self.game.currency.show
            raise Refusal(
                "not-in-chips",
                f"{show(amount)} cannot be staked: stakes go in steps of {show(self.game.chip)}.",
            )
        return amount

    def _box(self, seat: int) -> Box:
        if seat not in self.round.boxes:
            raise self._refuse("no-bet", f"Seat {seat} has no main bet.")
        return self.round.boxes[seat]

    # Bets

    def _bet(self, word: Word) -> None:
        amount = word.amount or 0
        if word.verb == "bet":
            self._place(e.BetPlaced(word.seat, amount))
        else:
            self._place(e.SideBetPlaced(word.seat, "pairs" if word.verb == "pairs" else "three", amount))

    def _same(self, word: Word) -> None:
        if self.round.boxes:
            raise self._refuse("no-last-bets", "`same` is a round's first word, and this round has begun.")
        if not self.last_bets:
            raise Refusal("no-last-bets", "There are no bets to repeat. Key each one, such as 3=50.")
        for bet in self.last_bets:
            self._place(bet)

    def _place(self, bet: Bet) -> None:
        if self.round.betting_closed:
            raise self._refuse("out-of-order", "The betting is closed.")
        if isinstance(bet, e.BetPlaced):
            placed = bet.seat in self.round.boxes
        elif side_bets.paytable(self.rules, bet.side):
            placed = bet.side in self._box(bet.seat).sides
        else:
            raise Refusal("not-offered", f"This table's rules do not offer the {bet.side} side bet.")
        if placed:
            raise Refusal("bet-placed", f"Seat {bet.seat} already has that bet. To change it, undo and bet again.")
        self._in_chips(bet.amount)
        self.check_bet(bet)
        self._emit(bet)

    def _go(self, word: Word) -> None:
        if self.turn is INSURANCE:
            self._emit(e.InsuranceClosed())
        elif self.turn is BETS and self.round.boxes:
            self._emit(e.BettingClosed())
        else:
            raise self._refuse("out-of-order", "`go` closes the betting or the insurance, and there is none to close.")

    # Cards

    def _card(self, card: Card) -> None:
        round = self.round
        turn = next_in_the_deal(round) if self.turn is BETS and round.boxes else self.turn
        if turn.awaits not in ("card", "peek"):
            raise self._refuse("out-of-order", f"No card is due, so {face(card)} has nowhere to go.")
        in_the_deal = round.dealt <= 2 * len(round.boxes)
        if in_the_deal and len(card) == 1:
            self._need_no_suit(card, turn.seat)
        impossible = not round.shoe.holds(card, self.rules.decks)
        if turn.seat:
            self._card_to_a_box(card, turn.seat, turn.hand, impossible)
        else:
            self._card_to_the_dealer(card, impossible)
        if in_the_deal and round.dealt > 2 * len(round.boxes):
            self._pay(settlement.after_the_deal(round, self.game))

    def _need_no_suit(self, card: Card, seat: int) -> None:
        boxes = self.round.boxes
        if boxes[seat].sides if seat else any("three" in box.sides for box in boxes.values()):
            raise Refusal("suit-needed", f"A side bet looks at this {card}. Key it with its suit, such as {card}H.")

    def _card_to_a_box(self, card: Card, seat: int, number: int, impossible: bool) -> None:
        box = self.round.boxes[seat]
        hand = box.hands[number]
        cards = (*hand.cards, card)
        total = count(cards)[0]
        last = total >= 21 or hand.doubled
        if takes_one_card(box, hand, self.rules):
            last = why_not_split(box, cards, self.rules) is not None
        self._emit(e.CardDealt(card, total, seat, number, last, impossible))
        if total > 21:
            self._emit(e.HandSettled(seat, -hand.stake, "bust", number))

    def _card_to_the_dealer(self, card: Card, impossible: bool) -> None:
        round = self.round
        if len(round.dealer) == 1:
            blackjack = make_blackjack(round.dealer[0], card)
            if self.turn is PEEK and not blackjack:
                raise self._refuse("contradicts-peek", f"{face(card)} makes no blackjack, so it stays face down.")
            if round.cleared and blackjack:
                raise Refusal(
                    "contradicts-peek",
                    f"The peek was clear, yet {face(card)} makes a blackjack. Check the card, or undo to the peek.",
                )
        self._emit(e.CardDealt(card, count((*round.dealer, card))[0], impossible=impossible))
        if len(round.dealer) > 1:
            self._pay(settlement.after_a_dealers_card(round, self.game))

    def _clear(self, word: Word | None = None) -> None:
        if self.turn is not PEEK:
            raise self._refuse("out-of-order", "No peek is due.")
        self._emit(e.PeekCleared())
        self._pay(settlement.after_no_blackjack(self.round, self.game))

    def _shuffle(self, word: Word) -> None:
        if self.game.virtual and self.round.betting_closed:
            raise self._refuse("virtual-shoe", "A virtual shoe is shuffled between rounds.")
        self._emit(e.DiscardsShuffled() if self.round.dealt and self.revision > 1 else e.ShoeShuffled())

    def _burn(self, word: Word) -> None:
        impossible = bool(word.card) and not self.round.shoe.holds(word.card, self.rules.decks)
        self._emit(e.CardBurned(word.card or None, impossible))

    # Insurance

    def _offered(self, seat: int, code: str) -> Box:
        if self.turn is not INSURANCE:
            raise self._refuse(code, "That is offered against an ace only, before anyone plays.")
        box = self._box(seat)
        if box.insurance or box.hands[0].settled:
            raise self._refuse(code, f"Seat {seat} has already {'insured' if box.insurance else 'taken even money'}.")
        return box

    def _insure(self, word: Word) -> None:
        box = self._offered(word.seat, "cannot-insure")
        half = box.bet // (2 * self.game.chip) * self.game.chip
        amount = half if word.amount is None else self._in_chips(word.amount)
        if not 0 < amount <= half:
            show = self.game.currency.show
            raise self._refuse(
                "cannot-insure",
                f"Seat {word.seat} bet {show(box.bet)}, and may insure for {show(half)} at most.",
            )
        self._emit(e.InsuranceTaken(word.seat, amount))

    def _even_money(self, word: Word) -> None:
        box = self._offered(word.seat, "cannot-take-even-money")
        if not self.rules.offers_even_money:
            raise self._refuse("cannot-take-even-money", "Even money is offered only where blackjack pays 3:2.")
        if not box.natural:
            raise self._refuse(
                "cannot-take-even-money",
                f"Even money is for a natural, and seat {word.seat} has {shown(box.hands[0])}.",
            )
        self._emit(e.EvenMoneyTaken(word.seat))
        self._emit(e.HandSettled(word.seat, box.bet, "even-money"))
        if all(box.hands[0].settled for box in self.round.boxes.values()):
            self._emit(e.InsuranceClosed())

    # Decisions

    def _decide(self, move: Move, word: Word) -> None:
        if self.turn.awaits != "decision":
            raise self._refuse("out-of-order", f"Nobody can {move} now.")
        seat, number = self.turn.seat, self.turn.hand
        if word.seat and word.seat != seat:
            raise self._refuse("out-of-turn", f"It is seat {seat}'s turn, not seat {word.seat}'s.")
        box = self.round.boxes[seat]
        hand = box.hands[number]
        if why := why_not(move, box, hand, self.round, self.rules):
            who = hand_name(self.round, seat, number)
            raise self._refuse(f"cannot-{move}", f"{who} cannot {move} on {shown(hand)}: {why}.")
        match move:
            case "stand":
                self._emit(e.HandStood(seat, number))
            case "hit":
                self._emit(e.HandHit(seat, number))
            case "double":
                self._emit(e.HandDoubled(seat, number, self._added_stake(hand.stake, word.amount)))
            case "split":
                self._emit(e.HandSplit(seat, number, (count(hand.cards[:1])[0], count(hand.cards[1:])[0])))
            case "surrender":
                self._emit(e.HandSurrendered(seat, number))
                self._pay(settlement.after_a_surrender(self.round, self.game, seat))

    def _added_stake(self, stake: int, amount: int | None) -> int:
        if amount is None or amount == stake:
            return stake
        if amount > stake or not self.rules.double_for_less:
            show, bound = self.game.currency.show, "up to" if self.rules.double_for_less else "exactly"
            raise self._refuse("cannot-double", f"A double adds {bound} {show(stake)} here, not {show(amount)}.")
        return self._in_chips(amount)

    def _check(self, word: Word) -> None:
        if word.verb == "staked":
            actual = sum(box.staked for box in self.round.boxes.values())
            found = f"the stakes come to {self.game.currency.show(actual)}"
        elif self._shoe_must_deal():
            # A check that fails after the draw would be a way to refuse a card.
            raise Refusal("virtual-shoe", f"{word.text} cannot check cards that a virtual shoe has yet to deal.")
        else:
            actual = self.round.dealer_total
            found = f"the dealer has {actual}"
        if actual != word.amount:
            raise Refusal(
                "check-failed",
                f"{word.text} does not hold: {found}. Look for a dropped or doubled word.",
                Facts(expected=actual, given=word.amount),
            )

    # The virtual shoe

    def _shoe_must_deal(self) -> bool:
        return self.game.virtual and self.turn.awaits in ("card", "peek")

    def _let_the_shoe_deal(self, verb: str) -> None:
        if verb in _OF_A_LIVE_SHOE:
            raise self._refuse("virtual-shoe", "This table's shoe is virtual, and deals its own cards.")
        if self._shoe_must_deal():
            raise Refusal("virtual-shoe", "The word before this one makes the shoe deal, so it must end the call.")
        if self.turn is INSURANCE and self.rules.hole_card == "peek" and verb in MOVES:
            raise self._refuse("out-of-order", "The dealer has yet to peek.")

    def _deal_from_the_shoe(self, draw: Draw) -> None:
        round, rules = self.round, self.rules
        dealt, cards = round.shoe.dealt, 52 * rules.decks
        if not round.dealt and dealt >= rules.penetration * cards:
            self._emit(e.ShoeShuffled())
        elif cards - dealt <= self._held_for_the_hole():
            self._emit(e.DiscardsShuffled())
            if cards - round.shoe.dealt <= self._held_for_the_hole():
                raise Refusal("virtual-shoe", "Every card of the shoe is on the felt. Void the round.")
        card = draw(round, self.turn, rules.decks)
        if card:
            self._card(card)
        else:
            self._clear()
        self.turn = whose_turn(round, rules)

    def _held_for_the_hole(self) -> int:
        return int(self.rules.hole_card != "none" and len(self.round.dealer) == 1 and self.turn.seat > 0)


_VERBS: dict[str, Callable[[Call, Word], None]] = {
    "bet": Call._bet,
    "pairs": Call._bet,
    "three": Call._bet,
    "same": Call._same,
    "go": Call._go,
    "clear": Call._clear,
    "shuffle": Call._shuffle,
    "burn": Call._burn,
    "insure": Call._insure,
    "even": Call._even_money,
}
