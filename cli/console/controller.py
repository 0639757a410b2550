"""What each key does.

A refusal puts what was typed back in the line, and later keys collect behind it. So they are neither lost nor played
on a hand that they were not meant for, however long it takes the dealer to look up.
"""

import os
import shlex

from cli.app import script
from cli.app.reply import Reply
from cli.client.dialog import Cancelled
from cli.console import dialogs, grammar
from cli.console.help import HELP
from cli.console.keys import READER, RETURN, keys_of
from cli.console.line import History
from cli.console.notices import present
from cli.console.quick_mode import QuickMode
from cli.console.replay import step_through
from cli.console.screen import Idle, Quit, Screen
from cli.console.sender import Sender
from cli.console.session import ConsoleSession
from cli.render.ways_on import worded
from engine.refusal import Refusal
from engine.text import key as folded
from ledger.reports.overview import GetOverview, ListNames

_OWN_KEYS = {"f1": "help", "f2": "quick", "f3": "replay", "f4": "floor", "f5": "lock", "f6": "take-over"}
_HISTORY = {"up": 1, "ctrl+p": 1, "down": -1, "ctrl+n": -1}
_PAGES = {"pageup": -1, "pagedown": 1}


class Controller:
    def __init__(self, screen: Screen, session: ConsoleSession) -> None:
        self.screen, self.session, self.scene, self.line = screen, session, screen.scene, screen.scene.line
        self.history = History()
        self.sender = Sender(screen, session)
        self.quick_mode = QuickMode(self.sender)

    def attend(self) -> None:
        """Until Quit is raised."""
        self.session.look()
        step = self.session.greet
        while True:
            try:
                step()
            except Refusal as refusal:
                self._keep(refusal)
            except Idle:
                self._keep(Cancelled())
                self._own("lock")
            step = self._next_key

    def _next_key(self) -> None:
        self.sender.typed, self.screen.unforeseen = "", False
        if self._deal_from_the_reader():
            return
        key, scene, line = self.screen.key(self.session.glance, or_a_card=True), self.scene, self.line
        if key == READER:
            return
        if key in _OWN_KEYS:
            self._own(_OWN_KEYS[key])
        elif key == "enter":
            self._enter()
        elif key in ("escape", "ctrl+c"):
            self._escape()
        elif key == "delete" and scene.cards and not line.text:
            scene.cards.drop()
        elif key == "tab":
            self._complete()
        elif key in _PAGES and scene.pager:
            scene.pager.top += _PAGES[key] * max(1, scene.size[1] - 6)
        elif key in ("up", "down") and scene.table is None and not line.text:
            scene.chosen = max(0, min(scene.chosen - _HISTORY[key], len(scene.open_tables) - 1))
        elif key in _HISTORY:
            line.set(self.history.step(_HISTORY[key], line.text, scene.slash))
        elif key == "left" and scene.table and not line.text:
            self._own("replay")
        elif len(key) == 1 and scene.in_quick and not line.text:
            self._wipe()
            self.quick_mode.press(key)
        else:
            line.edit(key)

    def _escape(self) -> None:
        if not self.scene.pager:
            self.line.set("")
            self.history.rewind()
            self.scene.warnings = {}
        self._wipe()

    def _wipe(self) -> None:
        self.scene.pager = None
        self.scene.say("")

    # Lines

    def _enter(self) -> None:
        scene, text, holding = self.scene, self.line.text, self.scene.holding
        self.line.set("")
        if holding:
            self.screen.keys.put_first(*keys_of(text + RETURN if "/" in text.rpartition(RETURN)[2] else text))
        elif text:
            first, _, later = text.partition(RETURN)
            self.screen.keys.put_first(*keys_of(later.removesuffix(RETURN) + RETURN if later.strip() else ""))
            self._line(first.removeprefix("/").strip())
        elif scene.pager:
            self._wipe()
        elif scene.cards:
            scene.cards.paused = False
        elif scene.table is None and (tables := scene.open_tables):
            self._go_to(tables[min(scene.chosen, len(tables) - 1)].table)

    def _line(self, text: str) -> None:
        slash = self.scene.slash
        self._wipe()
        self.sender.typed = f"{slash}{text} "
        if "\ufffd" in text:
            raise Refusal("bad-text", "The line has bytes that are not text. Check that the terminal is set to UTF-8.")
        words = script.split(text)
        if words and not self._without_a_command(words):
            arguments = grammar.command_line(words, self.scene.table, self.scene.table_names)
            if grammar.lacks_chips(arguments):
                chips = dialogs.chips(
                    self.screen, f"Chips: {grammar.title(arguments)}", self.session.ask(GetOverview())
                )
                arguments += ["--chips", chips]
                self.sender.typed = f"{slash}{shlex.join(words)} --chips {chips} "
            self._command(arguments, words[0])
        if words:
            self.history.add(text)

    def _without_a_command(self, words: list[str]) -> bool:
        """Do it, if it is something that the console does by itself."""
        tables = {folded(name): name for name in self.scene.table_names}
        match [folded(word) for word in words]:
            case [word] if word in (*grammar.OWN, "replay"):
                self.sender.typed = ""
                self._own(word)
            case ["burn"] if self.scene.cards:
                self.sender.play("burn")
            case ["console", name] if name in tables:
                self._go_to(tables[name])
            case [name] if self.scene.table is None and name in tables:
                self._go_to(tables[name])
            case ["replay", number] if self.scene.table and _is_a_number(number):
                step_through(self.session, self.screen, self.scene.table, int(number))
            case ["replay", name, number] if name in tables and _is_a_number(number):
                step_through(self.session, self.screen, tables[name], int(number))
            case _:
                return False
        return True

    def _command(self, arguments: list[str], first_word: str) -> None:
        self.screen.unforeseen = not grammar.is_command(first_word) and "--sign" not in arguments
        if arguments[0] != "play":
            # It may be slow, and keys that were typed ahead of it have not been drawn yet.
            self.screen.paint()
        self.sender.run(arguments, first_word)

    def _keep(self, refusal: Refusal) -> None:
        cancelled = isinstance(refusal, Cancelled)
        later, self.screen.set_aside, message = self.screen.set_aside, "", worded(refusal)
        if cancelled and self.scene.in_quick and not self.sender.typed.startswith("/"):
            self.sender.typed = ""
            self.line.set(later)
        if self.sender.typed and not cancelled:
            ahead = self.screen.keys.take_text()
            if ahead and (refusal.code == "wrong-pin" or "--sign" in self.sender.typed):
                message += f" {len(ahead)} keys typed ahead were dropped, because they may hold a PIN."
            else:
                later += ahead
        if self.sender.typed:
            is_a_line = not self.scene.in_quick or self.sender.typed.startswith("/")
            self.line.set(
                self.sender.typed.rstrip() + RETURN + later if later and is_a_line else self.sender.typed + later
            )
        self.scene.say(message, "warn" if cancelled else "bad")
        if not cancelled:
            self.screen.ring()

    def _complete(self) -> None:
        line = self.line
        if self.scene.holding or (self.scene.in_quick and not line.text):
            return
        before = line.text[: line.cursor].removeprefix("/")
        found = grammar.completions(
            before, lambda kind: self.session.ask(ListNames(kind)), at_a_table=self.scene.table is not None
        )
        started = before.rpartition(" ")[2]
        shared = f"{found[0]} " if len(found) == 1 else os.path.commonprefix(found)  # noqa: RUF071
        if len(shared) >= len(started):
            for key in ["backspace"] * len(started) + list(shared):
                line.edit(key)
        self.scene.say("  ".join(found) if len(found) > 1 else "")

    # The reader

    def _deal_from_the_reader(self) -> bool:
        """Not while a line is being typed or held, because that may be a bet or a decision that comes first."""
        queue, felt = self.scene.cards, self.scene.felt
        if not (queue and felt) or self.scene.lost:
            return False
        queue.follow(felt)
        word = None if self.line.text else queue.next_word(felt)
        if word is None:
            return False
        queue.paused = True
        self.sender.pressed("play", words=[word], read=True)
        if word.startswith("burn"):
            queue.drop()
        return True

    # The console's own

    def _own(self, word: str) -> None:
        scene = self.scene
        if word in ("quick", "floor") and self.line.text:
            raise Refusal("usage", "First send the line with Enter, or drop it with Esc.")
        self._wipe()
        match word:
            case "help":
                present(scene, Reply({}, HELP))
            case "quick":
                scene.quick = not scene.quick
            case "floor":
                self._go_to(None)
            case "replay" if scene.table and scene.live and scene.live.last_number:
                last = scene.last_rounds[0].round if scene.last_rounds else scene.live.last_number
                step_through(self.session, self.screen, scene.table, last)
            case "replay":
                scene.say("There is no round to replay here. `replay TABLE ROUND` finds any.")
            case "lock":
                self.session.lock()
            case "take-over":
                self.session.lock(scene.live.line.dealer if scene.live else None)
            case "quit":
                raise Quit

    def _go_to(self, table: str | None) -> None:
        self.scene.table, self.scene.floor, self.scene.live = table, None, None
        self._wipe()
        self.session.look()


def _is_a_number(word: str) -> bool:
    return word.isascii() and word.isdigit() and len(word) < 10
