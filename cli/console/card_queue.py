"""The cards that a reader has sent, in the order in which they left the shoe, until the round has a place for each."""

from collections import deque

from cli.reader.signals import Alarm, BurnRead, CardRead, Link, Signal, Unread
from engine.cards import make_blackjack
from ledger.api.results.felt import Felt

Drawn = CardRead | BurnRead | Unread | Alarm


def _on_the_felt(felt: Felt) -> int:
    return len(felt.dealer.cards) + sum(len(hand.cards) for box in felt.boxes for hand in box.hands)


class CardQueue:
    def __init__(self, table: str) -> None:
        self.table = table
        self.inbox: deque[Signal] = deque()
        """The reader's thread appends to this, and touches nothing else."""
        self.waiting: deque[Drawn] = deque()
        self.link = Link(up=False, why="opening the port")
        self.was_lost = False
        self.paused = False
        """After an undo or a refusal, the next card would only go to the same wrong place."""
        self._round = self._cards = 0
        self._dealt: dict[int, Drawn] = {}
        """By how many cards were on the felt before each."""
        self._hole: Drawn | None = None
        self._hole_is_next = self._face_down = False

    def receive(self) -> None:
        signal = self.inbox.popleft()
        if isinstance(signal, Link):
            self.was_lost, self.link = self.was_lost or (self.link.up and not signal.up), signal
        else:
            self.waiting.append(signal)
            self.was_lost = False

    def follow(self, felt: Felt, *, fed: bool = False) -> None:
        """Keep step with the felt, whoever changed it. `fed` says that the word from `next_word` did."""
        if felt.round != self._round:
            self._cards = 0 if self._round else _on_the_felt(felt)
            self._round, self._dealt = felt.round, {}
            self._hole, self._face_down = None, False
        cards, deal = _on_the_felt(felt), 2 * len(felt.boxes) + 1
        if cards < self._cards:
            self._take_back(cards, deal)
        for number in range(self._cards, cards):
            # A card that is keyed by hand takes the place of one that was unread, or that was taken back.
            if self._face_down and not felt.dealer.hole_card:
                self._face_down = False
            elif self.waiting and (fed or self.paused or not isinstance(self.waiting[0], CardRead)):
                self._dealt[number] = self.waiting.popleft()
            self.paused = False
        self._cards, self._face_down = cards, felt.dealer.hole_card
        # The hole card is the one after the deal, but only if the deal came through the reader.
        self._hole_is_next = felt.dealer.hole_card and self._hole is None and deal - 1 in self._dealt
        if self._hole_is_next and self.waiting and not isinstance(self.waiting[0], BurnRead):
            self._hole, self._hole_is_next = self.waiting.popleft(), False

    def _take_back(self, cards: int, deal: int) -> None:
        for number in range(self._cards - 1, cards - 1, -1):
            if number == deal - 1 and self._hole:
                self.waiting.appendleft(self._hole)
                self._hole = None
            if number in self._dealt:
                self.waiting.appendleft(self._dealt.pop(number))
        self.paused = True

    def due(self, felt: Felt) -> Drawn | None:
        """The card whose place has come."""
        head = self.waiting[0] if self.waiting else None
        if felt.dealer.hole_card and not felt.turn and felt.awaiting in ("card", "peek"):
            return self._hole or (None if self._hole_is_next else Unread("the hole card was not seen"))
        begun = felt.awaiting == "bets" and felt.boxes and not (felt.settled or felt.void)
        return head if felt.awaiting == "card" or begun or isinstance(head, BurnRead) else None

    def next_word(self, felt: Felt) -> str | None:
        match None if self.paused else self.due(felt):
            case CardRead(card) if felt.awaiting == "peek" and not make_blackjack(felt.dealer.cards[0], card):
                return "clear"
            case CardRead(card):
                return card
            case BurnRead(card):
                return f"burn={card}" if card else "burn"
        return None

    def drop(self) -> Drawn | None:
        self.paused = False
        return self.waiting.popleft() if self.waiting else None
