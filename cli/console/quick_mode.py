"""What a key does in quick mode, and the one or two more that some keys ask for."""

from cli.client.dialog import Cancelled
from cli.console import quick
from cli.console.sender import Sender
from engine.blackjack.turn import MOVES
from engine.refusal import Refusal
from ledger.api.results.felt import Felt

_BACK = ("escape", "backspace", "ctrl+c")


class QuickMode:
    def __init__(self, sender: Sender) -> None:
        self.sender, self.scene, self.screen = sender, sender.scene, sender.screen

    def press(self, key: str) -> None:
        sender, felt = self.sender, self.scene.felt
        sender.typed, key = key, key.lower()
        if key == "/" or (felt and quick.starts_a_line(key, felt)):
            self.scene.line.set("/" + key.removeprefix("/"))
        elif felt is None:
            raise Refusal("database-unreachable", "The table cannot be read. Nothing was recorded.")
        elif key == quick.UNDO:
            sender.pressed("undo", reason=quick.UNDO_REASON)
        elif key == quick.RESULTS:
            sender.play(*self._results(felt))
        elif key == quick.FLAG:
            self.scene.line.set(f"/flag --round {self._latest_round} ")
        elif key in quick.LINES:
            what, line = quick.LINES[key]
            self.scene.line.set("/" + line.format(seat=self._seat(what), round=self._latest_round))
        elif key in quick.FOR_A_SEAT:
            sender.play(f"{self._seat(f'`{quick.FOR_A_SEAT[key]}`')}.{quick.FOR_A_SEAT[key]}")
        elif quick.is_a_seat_or_a_card(key, felt) and self._begins_a_bet(key):
            self.scene.line.set(f"/{key}")
        elif word := quick.word(key, felt):
            self._word(word, felt)
        else:
            raise quick.unknown(key)

    @property
    def _latest_round(self) -> int:
        return self.scene.live.last_number if self.scene.live else 0

    def _word(self, word: str, felt: Felt) -> None:
        sender = self.sender
        if word == "stand" and felt.turn and (seat := sender.made_21):
            sender.made_21 = None
            raise Refusal(
                "out-of-turn",
                f"Seat {seat} has 21, and stands by itself. If that s was for it, press Esc. "
                f"If seat {felt.turn.seat} stands too, press Enter.",
            )
        if word in MOVES and self.scene.cards and felt.awaiting == "insurance" and felt.dealer.hole_card:
            # The reader has the hole card, and answers any peek between these two.
            sender.play("go")
            self.screen.keys.put_first(sender.typed)
            return
        try:
            sender.play(word)
        except Refusal as refusal:
            if refusal.code != "suit-needed":
                raise
            suit = self._another_key(f"A side bet looks at this {word}. Its suit: s, h, d or c.", quick.SUITS)
            sender.play(word + suit.upper())

    def _begins_a_bet(self, digit: str) -> bool:
        """Only the next key can tell. A deal has at least three cards, so a first card never waits for long."""
        key = self._asked(f"{digit}: the first card, or with = next, seat {digit}'s bet.")
        if key != "enter":
            self.screen.keys.put_first(key)
        return key in ("=", ".")

    def _seat(self, what: str) -> str:
        return self._another_key(f"Which seat? It is for {what}: 1 to 7.", quick.SEATS)

    def _results(self, felt: Felt) -> list[str]:
        """They are sent together, so that one undo takes them all back."""
        if quick.no_bets_yet(felt):
            raise Refusal("no-bet", "No bet is waiting for a result. First the bets, or Space for the same.")
        words: list[str] = []
        for seat in quick.without_a_result(felt):
            so_far, keys = "".join(f"{word.replace('.', ' ')}, " for word in words), "".join(quick.CALLED)
            key = self._another_key(f"{so_far}seat {seat}: w l p b, or d first if doubled.", keys + quick.DOUBLED)
            if key == quick.DOUBLED:
                key = self._another_key(f"{so_far}seat {seat} doubled: w, l or p.", keys.replace("b", ""))
                words.append(f"{seat}.double-{quick.CALLED[key]}")
            else:
                words.append(f"{seat}.{quick.CALLED[key]}")
        return words

    def _another_key(self, question: str, allowed: str) -> str:
        key = self._asked(question)
        if len(key) > 1 or key.lower() not in allowed:
            self.screen.keys.put_first(key)
            raise Refusal("bad-word", f"{question} Nothing was recorded.")
        self.sender.typed += key
        return key.lower()

    def _asked(self, question: str) -> str:
        self.scene.question = question
        try:
            key = self.screen.key(self.sender.session.glance)
        finally:
            self.scene.question = ""
        if key in _BACK:
            raise Cancelled
        return key
