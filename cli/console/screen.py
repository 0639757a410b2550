"""The worker's side of the terminal: it shows the scene, and waits for a key."""

import time
from collections.abc import Callable

from textual.strip import Strip

from cli.console.draw.frame import draw
from cli.console.keys import READER, Keys
from cli.console.scene import Scene

POLL = 0.5
LONGEST_UNDRAWN = 0.1


class Quit(BaseException):
    """Not an Exception, so that it passes through a command that is waiting in a dialog."""


class Idle(BaseException):
    """Nobody has pressed a key for too long."""


class Screen:
    def __init__(
        self,
        scene: Scene,
        keys: Keys,
        show: Callable[[list[Strip]], object],
        ring: Callable[[], object],
        lock_after: float,
    ) -> None:
        self.scene, self.keys, self.ring, self.lock_after = scene, keys, ring, lock_after
        self._show = show
        self._pressed = self._drawn = time.monotonic()
        self.unforeseen = False
        """A dialog that opens now is a surprise, so what was typed ahead is not meant for it."""
        self.set_aside = ""

    def paint(self) -> None:
        now = self._drawn = time.monotonic()
        self.scene.warnings = {text: until for text, until in self.scene.warnings.items() if until > now}
        self._show(draw(self.scene))

    def key(self, meanwhile: Callable[[], None] = lambda: None, *, or_a_card: bool = False) -> str:
        while True:
            if not self.keys or time.monotonic() - self._drawn > LONGEST_UNDRAWN:
                self.paint()
            key = self.keys.take(POLL)
            if key == "ctrl+q":
                raise Quit
            if key == READER and self.scene.reader:
                self.scene.reader.receive()
                if or_a_card:
                    return key
            elif key:
                self._pressed = time.monotonic()
                return key
            if self.scene.operator and not self.scene.locked and 0 < self.lock_after < time.monotonic() - self._pressed:
                raise Idle
            meanwhile()
            if or_a_card and self.scene.reader:
                return READER

    def pause(self) -> None:
        """Let a moment pass, and leave the keys waiting."""
        self.paint()
        time.sleep(POLL)
