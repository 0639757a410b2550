"""A session that stays open all shift. It asks in dialogs, locks, and outlives its database."""

import io
import secrets
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr, redirect_stdout, suppress
from datetime import datetime
from functools import partial

from cli.app.dispatch import execute
from cli.app.reply import Reply
from cli.app.signing import gather_signers
from cli.app.verbs import Call
from cli.client.connecting import connect
from cli.client.credentials import LoginFile
from cli.client.dialog import Cancelled
from cli.client.session import Options, Session
from cli.commands.login import LoginReceipt
from cli.console import dialogs
from cli.console.follower import Follower
from cli.console.screen import Screen
from cli.render.ways_on import worded
from engine.commands.command import Command
from engine.commands.play import Play
from engine.refusal import Refusal, Status
from engine.text import key
from ledger.api.credentials import Pin
from ledger.api.requests import Private
from ledger.api.results.receipts import Answer
from ledger.api.wire import is_a_server
from ledger.reports.live import WatchTable
from ledger.reports.overview import GetOverview
from ledger.reports.rotations import ShowRotations
from ledger.reports.status import ShowFloor

ROUNDS_SHOWN = 13

# The console shows an outage and mends it by itself, so it does not wait long for a server.
_connect = partial(connect, patience=0.5)


class ConsoleSession(Session):
    def __init__(self, screen: Screen, options: Options, now: Callable[[], datetime]) -> None:
        super().__init__(lambda what, variable: dialogs.secret(screen, what), now=now, connect=_connect)
        self.screen, self.scene, self.nested, self.options = screen, screen.scene, True, options
        self.options = self.defaults = Options(db=self.address, actor=options.actor)
        self._moment: object = None
        self._login: LoginFile | None = None
        self.follower = Follower(self.address, screen) if is_a_server(self.address) else None

    @property
    def dialog(self) -> dialogs.Dialogs:
        return dialogs.Dialogs(self.screen, lambda: self.ask(GetOverview()))

    def run(self, arguments: Sequence[str] | Call) -> Reply:
        """Whatever the command prints, such as its help, comes back as the reply's text."""
        try:
            with redirect_stdout(io.StringIO()) as printed, redirect_stderr(io.StringIO()):
                reply = execute(self, arguments, self.defaults)
            if reply.refusal and reply.refusal.code == "outcome-unknown" and self.options.key:
                reply = self._find_out(self.options.key)
        finally:
            self.options = self.defaults
            self._forget_other_people()
        if isinstance(reply.data, LoginReceipt):
            self._hand_over(reply.data.name)
        return reply if reply.data is not None else Reply(None, printed.getvalue())

    def _send(self, command: Command, private: Private, new_pin: Sequence[str]) -> Answer:
        if self.options.key is None:
            if not isinstance(command, Play) or command.override:
                gather_signers(self, self.dialog, command, private)
            if "://" in self.address:
                # Only a server can lose the answer to a commit, so only there does every write pay for a key.
                self.options = self.options.under(
                    {"key": f"console-{secrets.token_hex(12)}", "key_is_temporary": is_a_server(self.address)}
                )
        return super()._send(command, private, new_pin)

    # The database

    def glance(self) -> None:
        """While nothing is keyed. A server says when there is something new, and a database has to be asked."""
        if self.follower is None or self.scene.lost or self.follower.take_news():
            self.look()

    def look(self) -> None:
        try:
            self._read()
        except Refusal as refusal:
            self.scene.lost = worded(refusal)
            self._reconnect()
            return
        if self.scene.lost:
            self.scene.lost = ""
            kept = " Enter sends what was kept." if self.scene.line.text else ""
            self.scene.say(f"The database is back.{kept}", "good")

    def _read(self) -> None:
        """The floor or the table is read again only when the log or the minute has moved on."""
        scene, overview = self.scene, self.ask(GetOverview())
        # A server shows patrons' names only to someone who is signed in.
        moment = scene.table, overview.head, overview.time.replace(second=0, microsecond=0), set(self._tickets)
        if moment != self._moment or not (scene.floor or scene.live):
            if scene.table is None:
                scene.floor, scene.board = self.ask(ShowFloor()).figures, self.ask(ShowRotations()).figures
            else:
                self._read_the_table(scene.table, overview.head.position)
        self._moment, scene.overview = moment, overview

    def _read_the_table(self, table: str, head: int) -> None:
        scene, before = self.scene, self.scene.live
        since = before.position if before and self._moment and before.position <= head else 0
        live = scene.live = self.ask(WatchTable(table, since))
        if before and before.line.dealer != live.line.dealer:
            scene.warnings = {}
            if live.line.dealer and before.line.dealer == scene.operator:
                scene.say(f"{live.line.dealer} has this table now, and takes over with F6.", "warn")
        known = scene.recent if since and before and before.opening == live.opening else {}
        scene.recent = dict(sorted((known | {each.round: each for each in live.rounds}).items())[-ROUNDS_SHOWN:])

    def _reconnect(self) -> None:
        self.close()
        self._moment = None

    def _find_out(self, request: str) -> Reply:
        """No key can be judged until it is known whether the one before it was recorded."""
        while True:
            try:
                recorded = self.client.withdraw(request, self.terminal)
            except Refusal:
                self.scene.lost = "The last entry may or may not be recorded. Keys wait until that is known."
                self._reconnect()
                self.screen.pause()
                continue
            self.scene.lost = ""
            if recorded:
                return Reply({}, "The connection was lost for a time, and that was recorded.")
            return Reply.refused(Refusal("database-unreachable", "The connection was lost. Nothing was recorded."))

    # Who is at the console

    def greet(self) -> None:
        """Ask for the PIN now, rather than in the middle of the first deal."""
        with suppress(Refusal):
            self._login = self.login_file
            self._hand_over(name := super().actor)
            if not self._needs_no_asking(name):
                self._sign_in("Sign in")
            elif self.follower:
                self.ticket(name)

    @property
    def actor(self) -> str:
        try:
            return super().actor
        except Refusal as refusal:
            if refusal.code != "no-actor":
                raise
        typed = self.options
        self._sign_in("Who is doing this?")
        self.options = typed.under({"actor": self.scene.operator})
        return super().actor

    def lock(self, next_up: str | None = None) -> None:
        """The terminal's login ends too, or quitting and starting again would open the lock."""
        self.forget_pins()
        with suppress(Refusal, OSError):
            (self._login or self.login_file).remove()
        self.scene.locked = True
        while self.scene.locked:
            with suppress(Cancelled):
                self._sign_in("Take over" if next_up else "Locked", next_up)
                self.scene.locked = False

    def _sign_in(self, title: str, likely: str | None = None) -> None:
        """By a PIN that is typed now: neither a login nor the environment will do."""
        error = ""
        while True:
            name, pin = dialogs.name_and_pin(self.screen, title, likely or self.scene.operator, error)
            try:
                if pin:
                    self._prove_typed(name, pin)
                    return
            except Refusal as refusal:
                error = worded(refusal)
                if refusal.status == Status.UNAVAILABLE:
                    self._reconnect()

    def _prove_typed(self, name: str, pin: str) -> None:
        ticket = self.client.authenticate(Pin(name, pin), self.terminal)
        self._hand_over(ticket.name)
        self._tickets[self.address, key(name)] = ticket

    def _hand_over(self, name: str | None) -> None:
        if name != self.scene.operator:
            # They were said to someone else. What still holds is among the table's alerts.
            self.scene.warnings = {}
        self.scene.operator = name
        self.options = self.defaults = Options(db=self.defaults.db, actor=name)
        self._forget_other_people()

    def _resumed(self, name: str) -> bool:
        """A login that someone else left on this terminal is no signature."""
        return key(name) == key(self.scene.operator or "") and super()._resumed(name)

    def _forget_other_people(self) -> None:
        """Only the operator's PIN is remembered. So is a wrong one in the environment, or it would lock the name."""
        own = self.defaults.db, key(self.scene.operator or "")
        self._tickets = {who: kept for who, kept in self._tickets.items() if who == own or isinstance(kept, Refusal)}
