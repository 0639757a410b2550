"""Sends what was keyed, and shows what came of it."""

from cli.app.registry import verb
from cli.app.verbs import Call
from cli.client.dialog import Cancelled
from cli.console import grammar, quick
from cli.console.notices import present, warn
from cli.console.screen import Screen
from cli.console.session import ConsoleSession
from cli.reader.signals import CardRead
from cli.render.ways_on import worded
from engine.refusal import Refusal
from ledger.api.results.receipts import Played


class Sender:
    def __init__(self, screen: Screen, session: ConsoleSession) -> None:
        self.screen, self.session, self.scene = screen, session, screen.scene
        self.typed = ""
        """What to put back in the line, if the work in hand is refused."""
        self.made_21: int | None = None
        """The seat that the last card took to 21."""

    def run(self, call: list[str] | Call, first_word: str = "") -> None:
        before, reply = self.scene.felt, self.session.run(call)
        self.session.look()
        warn(self.scene, reply)
        if reply.refusal:
            refusal, felt = grammar.as_a_misspelt_command(reply.refusal, first_word), self.scene.felt
            records = self.session.doing.records and refusal is reply.refusal
            text = worded(refusal, records=records, prompt_in_view=felt.prompt if felt else None)
            raise Cancelled(text) if isinstance(refusal, Cancelled) else Refusal(refusal.code, text)
        present(self.scene, reply)
        if isinstance(reply.data, Played):
            self.made_21 = quick.hit_to_21(before, self.scene.felt)
            if (queue := self.scene.cards) and self.scene.felt:
                queue.follow(self.scene.felt, fed=isinstance(call, Call) and bool(call.own.get("read")))
                queue.paused = queue.paused and self.session.doing.command == "pitbook undo"
        if self.screen.set_aside:
            self.scene.line.set(self.screen.set_aside)
            self.screen.set_aside = ""
            self.scene.say("These keys were typed before the dialog opened. Enter sends them.", "warn")

    def play(self, *words: str) -> None:
        """A burn takes the card that waits, if one does."""
        queue = self.scene.cards
        waiting = queue.waiting[0] if queue and queue.waiting and words == ("burn",) else None
        if isinstance(waiting, CardRead):
            self.pressed("play", words=[f"burn={waiting.card}"], read=True)
        else:
            self.pressed("play", words=list(words))
        if queue and waiting:
            queue.drop()

    def pressed(self, name: str, **own: object) -> None:
        self.screen.unforeseen = True
        self.run(Call(f"pitbook {name}", verb(name), own | {"table": self.scene.table}, {}))
