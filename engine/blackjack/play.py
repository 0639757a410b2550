"""Decide one call's words. They are all accepted or all refused."""

from collections.abc import Callable, Sequence
from typing import cast

from msgspec.structs import replace

from engine.blackjack import betting, results, riders, settlement
from engine.blackjack import round_events as e
from engine.blackjack.call import CallSoFar
from engine.blackjack.turn import (
    BETS,
    DEALER,
    INSURANCE,
    MOVES,
    OVER,
    PEEK,
    Move,
    Turn,
    hand_name,
    next_in_the_deal,
    shown,
    takes_one_card,
    whose_turn,
    why_not,
    why_not_split,
)
from engine.blackjack.virtual import Draw
from engine.blackjack.words import BETTING, CHECKS, RESULTS, Word
from engine.cards import Card, count, face, make_blackjack
from engine.refusal import Facts, Refusal

_OF_A_LIVE_SHOE = ("card", "clear", "burn", "draw", *RESULTS)
_LEAVE_INSURANCE_OPEN = ("insure", "even", "go", "burn", "shuffle", *RESULTS)
_ANSWER_BEHIND = ("follow", "decline", "go", "burn", "shuffle")
_AMONG_RESULTS = ("burn", "shuffle", *RESULTS)


class Call(CallSoFar):
    """Plays words on a copy of the round. `events` is what they caused, and `round` where they led."""

    def play(self, words: Sequence[Word], draw: Draw, *, draws_on: bool = False) -> None:
        """`draws_on` says that a card for the dealer will follow these words."""
        checks, self._words, self._draws_on = [], words, draws_on
        for number, word in enumerate(words, 1):
            self._taken = number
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
        if verb == "card" and self.turn.awaits == "card" and not word.seat and not self.game.virtual:
            # Most words are the card that is due, and nothing below concerns it.
            self._deal(word.card, self.turn)
            if self.round.dealt <= 2 * len(self.round.boxes):
                self.turn = next_in_the_deal(self.round)
            else:
                self._move_on()
            return
        if self.turn is OVER and not (verb == "net" and self.round.by_result):
            raise Refusal("round-over", "The round is already settled. Key the next round in a call of its own.")
        if self.game.virtual:
            self._let_the_shoe_deal(verb)
        if self.round.by_result and verb not in _AMONG_RESULTS:
            raise self.refuse("out-of-order", "This round is being settled by its results.")
        if self.turn is INSURANCE and verb not in _LEAVE_INSURANCE_OPEN:
            self.emit(e.InsuranceClosed())
            self.turn = whose_turn(self.round, self.rules)
        if self.turn.awaits == "follow" and verb not in _ANSWER_BEHIND:
            if self.game.virtual:
                raise self.refuse("out-of-order", "The bet behind has yet to answer.")
            riders.answer(self, follows=True)
            self.turn = whose_turn(self.round, self.rules)
        if verb == "card" and not word.seat:
            self._card(word.card)
        elif verb in MOVES:
            self._decide(verb, word)
        else:
            _VERBS[verb](self, word)
        self._move_on()

    def _move_on(self) -> None:
        """Once the dealer has finished, the hands that still stand are paid, and then what rides on any hand."""
        round = self.round
        self.turn = whose_turn(round, self.rules)
        if self.turn is not OVER:
            return
        payouts = [] if round.by_result else list(settlement.showdown(round))
        if payouts and self.waiver and round.dealer_total <= 21 and not round.dealer_told and self._a_card_follows():
            self.emit(e.RuleWaived(0, "dealer-draws", self.waiver))
            self.turn = DEALER
            return
        self.pay(payouts)
        if round.riders:
            self.pay(list(riders.payouts(round, self.game, self.revision)))

    def _a_card_follows(self) -> bool:
        return self._draws_on or any(word.verb in ("card", "draw") and not word.seat for word in self.later_words[:1])

    def _waive(self, seat: int, breach: e.Breach, refusal: Refusal) -> None:
        if not self.waiver:
            refusal.facts = replace(refusal.facts, remedy="waive")
            raise refusal
        self.emit(e.RuleWaived(seat, breach, self.waiver))

    # Cards

    def _card(self, card: Card) -> None:
        turn = self._card_due()
        if turn is None:
            raise self.refuse("out-of-order", f"No card is due, so {face(card)} has nowhere to go.")
        self._deal(card, turn)

    def _card_due(self) -> Turn | None:
        turn = next_in_the_deal(self.round) if self.turn is BETS and self.round.boxes else self.turn
        return turn if turn.awaits in ("card", "peek") else None

    def _card_to(self, word: Word) -> None:
        """A card with its place named, which may be out of turn. Seat 0 is the dealer."""
        round, turn, who = self.round, self._card_due(), f"seat {word.seat}" if word.seat else "the dealer"
        if turn is None or turn.seat != word.seat:
            in_the_deal = round.dealt <= 2 * len(round.boxes)
            if word.seat:
                takers = [
                    number
                    for number, hand in enumerate(self.box(word.seat).hands)
                    if not (hand.settled or hand.surrendered or (in_the_deal and len(hand.cards) == 2))
                ]
            else:
                takers = [0] if round.boxes and not (in_the_deal and round.dealer) and round.dealer_total < 21 else []
            if not takers:
                raise self.refuse("out-of-order", f"There is no hand of {who} that could take {face(word.card)}.")
            self._waive(word.seat, "card", self.refuse("out-of-turn", f"No card is due to {who}."))
            turn = Turn("card", word.seat, self._meant(word.seat, takers))
        self._deal(word.card, turn)

    def _meant(self, seat: int, hands: list[int]) -> int:
        """Of a split box's hands, the one whose turn it is, or else the nearest to it."""
        if self.turn.seat == seat and self.turn.hand in hands:
            return self.turn.hand
        return hands[0] if 0 < self.turn.seat < seat else hands[-1]

    def _deal(self, card: Card, turn: Turn) -> None:
        round = self.round
        in_the_deal = round.dealt <= 2 * len(round.boxes)
        if in_the_deal and len(card) == 1:
            self._need_no_suit(card, turn.seat)
        impossible = not round.shoe.holds(card, self.rules.decks)
        if turn.seat:
            self._card_to_a_box(card, turn.seat, turn.hand, impossible)
        else:
            self._card_to_the_dealer(card, impossible)
        if in_the_deal and round.dealt > 2 * len(round.boxes):
            self.pay(settlement.after_the_deal(round, self.game))

    def _need_no_suit(self, card: Card, seat: int) -> None:
        boxes = self.round.boxes
        if boxes[seat].sides if seat else any("three" in box.sides for box in boxes.values()):
            raise Refusal("suit-needed", f"A side bet looks at this {card}. Key it with its suit, such as {card}H.")

    def _card_to_a_box(self, card: Card, seat: int, number: int, impossible: bool) -> None:
        box = self.round.boxes[seat]
        hand = box.hands[number]
        cards = (*hand.cards, card)
        total = count(cards)[0]
        last = total >= 21 or hand.doubled or hand.done
        if len(cards) == 2 and not last and takes_one_card(box, hand, self.rules):
            last = why_not_split(box, cards, self.rules) is not None
        self.emit(e.CardDealt(card, total, seat, number, last, impossible, self.read))
        if total > 21:
            self.emit(e.HandSettled(seat, -hand.stake, "bust", number))

    def _card_to_the_dealer(self, card: Card, impossible: bool) -> None:
        round = self.round
        if len(round.dealer) == 1:
            blackjack = make_blackjack(round.dealer[0], card)
            if self.turn is PEEK and not blackjack:
                raise self.refuse("contradicts-peek", f"{face(card)} makes no blackjack, so it stays face down.")
            if round.cleared and blackjack:
                raise Refusal(
                    "contradicts-peek",
                    f"The peek was clear, yet {face(card)} makes a blackjack. Check the card, or undo to the peek.",
                )
        self.emit(e.CardDealt(card, count((*round.dealer, card))[0], impossible=impossible, read=self.read))
        if len(round.dealer) == 2:
            self.pay(settlement.after_the_dealers_second_card(round, self.game))

    def _clear(self, word: Word | None = None) -> None:
        if self.turn is not PEEK:
            raise self.refuse("out-of-order", "No peek is due.")
        self.emit(e.PeekCleared())
        self.pay(settlement.after_no_blackjack(self.round, self.game))

    def _shuffle(self, word: Word) -> None:
        if self.game.virtual and self.round.betting_closed:
            raise self.refuse("virtual-shoe", "A virtual shoe is shuffled between rounds.")
        in_mid_round = self.round.dealt and self.revision.shuffles_only_discards
        self.emit(e.DiscardsShuffled() if in_mid_round else e.ShoeShuffled())

    def _burn(self, word: Word) -> None:
        impossible = bool(word.card) and not self.round.shoe.holds(word.card, self.rules.decks)
        self.emit(e.CardBurned(word.card or None, impossible, self.read))

    # Decisions

    def _decide(self, move: Move, word: Word) -> None:
        if self.turn.awaits != "decision":
            refusal = self.refuse("out-of-order", f"Nobody can {move} now.")
            if move == "stand" and not word.seat and self.turn is DEALER and len(self.round.dealer) > 1:
                self._waive(0, "dealer-stands", refusal)
                return
            raise refusal
        seat, number = self.turn.seat, self.turn.hand
        if word.seat and word.seat != seat:
            raise self.refuse("out-of-turn", f"It is seat {seat}'s turn, not seat {word.seat}'s.")
        box = self.round.boxes[seat]
        hand = box.hands[number]
        if why := why_not(move, box, hand, self.round, self.rules):
            who = hand_name(self.round, seat, number)
            refusal = self.refuse(f"cannot-{move}", f"{who} cannot {move} on {shown(hand)}: {why}.")
            if (move == "split" and len(hand.cards) != 2) or (move == "surrender" and len(box.hands) > 1):
                raise refusal
            self._waive(seat, cast(e.Breach, move), refusal)
        match move:
            case "stand":
                self.emit(e.HandStood(seat, number))
            case "hit":
                self.emit(e.HandHit(seat, number))
            case "double":
                self.emit(e.HandDoubled(seat, number, self._added_stake(hand.stake, word.amount)))
            case "split":
                self.emit(e.HandSplit(seat, number, (count(hand.cards[:1])[0], count(hand.cards[1:])[0])))
            case "surrender":
                self.emit(e.HandSurrendered(seat, number))
                self.pay(settlement.after_a_surrender(self.round, self.game, seat))

    def _added_stake(self, stake: int, amount: int | None) -> int:
        if amount is None or amount == stake:
            return stake
        if amount > stake or not self.rules.double_for_less:
            show, bound = self.game.currency.show, "up to" if self.rules.double_for_less else "exactly"
            why = f"A double adds {bound} {show(stake)} here, not {show(amount)}."
            self._waive(self.turn.seat, "double", self.refuse("cannot-double", why))
        return self.in_chips(amount)

    def _dead(self, word: Word) -> None:
        """The stake goes back, even if the hand has bust."""
        hands = self.box(word.seat).hands
        alive = [number for number, hand in enumerate(hands) if not hand.dead]
        if self.round.dealt <= 2 * len(self.round.boxes) or not alive:
            raise self.refuse("out-of-order", f"Seat {word.seat} has no whole hand that could be called dead.")
        self._waive(word.seat, "dead", self.refuse("not-permitted", "Only a boss calls a hand dead."))
        number = self._meant(word.seat, alive)
        paid = hands[number].settled
        self.emit(e.HandSettled(word.seat, -paid.net if paid else 0, "dead", number))

    def _check(self, word: Word) -> None:
        if word.verb == "staked":
            actual = sum(box.staked for box in self.round.boxes.values())
            actual += sum(sum(riding.stakes) for riding in self.round.riders.values())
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
            raise self.refuse("virtual-shoe", "This table's shoe is virtual, and deals its own cards.")
        if self._shoe_must_deal():
            raise Refusal("virtual-shoe", "The word before this one makes the shoe deal, so it must end the call.")
        if self.turn is INSURANCE and self.rules.hole_card == "peek" and verb in MOVES:
            raise self.refuse("out-of-order", "The dealer has yet to peek.")

    def _deal_from_the_shoe(self, draw: Draw) -> None:
        round, rules = self.round, self.rules
        dealt, cards = round.shoe.dealt, 52 * rules.decks
        if not round.dealt and dealt >= rules.penetration * cards:
            self.emit(e.ShoeShuffled())
        elif cards - dealt <= self._held_for_the_hole():
            self.emit(e.DiscardsShuffled())
            if cards - round.shoe.dealt <= self._held_for_the_hole():
                raise Refusal("virtual-shoe", "Every card of the shoe is on the felt. Void the round.")
        card = draw(round, self.turn, rules.decks)
        if card:
            self._card(card)
        else:
            self._clear()
        self._move_on()

    def _held_for_the_hole(self) -> int:
        return int(self.rules.hole_card != "none" and len(self.round.dealer) == 1 and self.turn.seat > 0)


_VERBS: dict[str, Callable[[Call, Word], None]] = {
    **dict.fromkeys(BETTING, betting.bet),
    **dict.fromkeys(RESULTS, results.resolve),
    "same": betting.same,
    "go": betting.go,
    "follow": lambda call, word: riders.answer(call, follows=True),
    "decline": lambda call, word: riders.answer(call, follows=False),
    "insure": betting.insure,
    "even": betting.even_money,
    "clear": Call._clear,
    "shuffle": Call._shuffle,
    "burn": Call._burn,
    "card": Call._card_to,
    "draw": Call._card_to,
    "dead": Call._dead,
}
