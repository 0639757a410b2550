"""The Textual side: it passes keys to the worker, and shows the rows that come back."""

import codecs
import gc
import re
from collections.abc import Callable
from datetime import datetime
from functools import partial
from itertools import zip_longest
from threading import Thread

from rich.console import RenderableType
from textual import events
from textual.app import App, ComposeResult
from textual.drivers import linux_driver
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from cli.client.session import Options
from cli.console.card_queue import CardQueue
from cli.console.controller import Controller
from cli.console.draw.frame import waiting
from cli.console.keys import READER, Keys
from cli.console.scene import Scene, Setup
from cli.console.screen import Quit, Screen
from cli.console.session import ConsoleSession
from cli.reader.signals import Signal

SLOW = 1.0
# Some terminals report Shift and its kind as keys of their own.
_MODIFIER = re.compile(r"(left|right|iso)_\w+|.*_lock")


# Textual decodes the terminal's bytes strictly, so one stray byte would end the console. It has no setting for that.
vars(linux_driver)["getincrementaldecoder"] = lambda name: partial(codecs.getincrementaldecoder(name), "replace")


class Rows(Widget):
    """Repaints only the rows that changed."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Strip] = []

    def show(self, rows: list[Strip]) -> None:
        changed = [y for y, (old, new) in enumerate(zip_longest(self.rows, rows)) if old is None or old != (new or [])]
        self.rows = rows
        if changed:
            self.refresh(*(Region(0, y, self.size.width, 1) for y in changed))

    def render_line(self, y: int) -> Strip:
        row = self.rows[y] if y < len(self.rows) else Strip([])
        return row.adjust_cell_length(self.size.width, self.rich_style)


class Console(App[None], inherit_bindings=False):
    TITLE = "Pitbook"
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, options: Options, setup: Setup, now: Callable[[], datetime]) -> None:
        super().__init__(ansi_color=True)
        self.keys, self.drawn = Keys(), Rows()
        self.scene = Scene(table=setup.table, quick=setup.quick, letters=setup.letters)
        self.scene.reader = CardQueue(setup.table) if setup.reader and setup.table else None
        # The worker's thread calls these, and `call_later` hands them over to Textual's.
        show, ring = partial(self.call_later, self.drawn.show), partial(self.call_later, self.bell)
        self.worker_screen = Screen(self.scene, self.keys, show, ring, setup.lock_after)
        self.session = ConsoleSession(self.worker_screen, options, now)
        self.failure: Exception | None = None
        # A daemon, so that a database that never answers cannot keep the program from ending.
        self.thread = Thread(target=self._attend, name="console", daemon=True)

    def compose(self) -> ComposeResult:
        yield self.drawn

    def on_mount(self) -> None:
        self.scene.size = self.size.width, self.size.height
        self.thread.start()
        self.set_interval(SLOW / 2, self._show_the_wait)
        # Otherwise some key pays for a collection that walks through all that was imported.
        gc.freeze()

    def on_unmount(self) -> None:
        self.keys.put("ctrl+q")
        self.thread.join(SLOW)

    def panic(self, *renderables: RenderableType) -> None:
        """Textual's own would end with status 0."""
        self.failure = self.failure or RuntimeError("The terminal could not be read.")
        self.exit()

    def on_resize(self, event: events.Resize) -> None:
        self.scene.size = event.size.width, event.size.height
        self.keys.wake()

    async def on_event(self, event: events.Event) -> None:
        """Keys go straight to the queue. By way of focus and bindings, one could overtake another."""
        if isinstance(event, events.Key):
            self._pressed(event)
        elif isinstance(event, events.Paste):
            text = event.text.replace("\r\n", "\n").replace("\r", "\n").replace("\t", " ")
            self.keys.put(*("enter" if each == "\n" else each for each in text if each == "\n" or each.isprintable()))
        else:
            await super().on_event(event)

    def _pressed(self, event: events.Key) -> None:
        key = event.character if event.is_printable and event.character else event.key
        if key == "ctrl+q" and self._is_slow:
            self.exit()
        # A terminal cannot tell Alt and a key from Esc and that key typed fast.
        elif event.key.startswith("alt+"):
            self.keys.put("escape", key.removeprefix("alt+"))
        elif not _MODIFIER.fullmatch(key):
            self.keys.put("enter" if key == "ctrl+j" else key)

    @property
    def _is_slow(self) -> bool:
        return (self.keys.busy_for or 0) > SLOW

    def _show_the_wait(self) -> None:
        if self._is_slow and self.drawn.rows:
            self.drawn.show([*self.drawn.rows[:-1], waiting(len(self.keys), self.size.width)])

    # On the reader's thread

    def read(self, signal: Signal) -> None:
        if self.scene.reader:
            self.scene.reader.inbox.append(signal)
            self.keys.put(READER)

    # On the worker's thread

    def _attend(self) -> None:
        try:
            Controller(self.worker_screen, self.session).attend()
        except Quit:
            pass
        except Exception as error:
            # Textual's own report would print local variables, and one of them may be a PIN.
            self.failure = error
        finally:
            self.session.close()
            if self.session.follower:
                self.session.follower.stop()
            self.call_later(self.exit)
