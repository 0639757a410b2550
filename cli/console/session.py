"""A podium that stays open all shift. It asks in dialogs, locks, and outlives its database."""

import io
import secrets
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr, redirect_stdout, suppress
from datetime import datetime

from cli.app.dispatch import execute
from cli.app.reply import Reply
from cli.client import credentials as terminal
from cli.client.session import Options, Podium
from cli.console import dialogs
from cli.console.screen import Booth
from cli.console.signing import gather_signers
from engine.commands.command import Command
from engine.commands.play import Play
from engine.refusal import Refusal, Status
from engine.text import key
from ledger.auth import identity
from ledger.auth.private import Private
from ledger.reports import live
from ledger.service.receipts import Answer


class ConsolePodium(Podium):
    def __init__(self, booth: Booth, options: Options, now: Callable[[], datetime]) -> None:
        super().__init__(lambda what, variable: dialogs.secret(booth, what), now=now)
        self.booth, self.scene, self.nested, self.options = booth, booth.scene, True, options
        self.options = self.defaults = Options(db=self.address, actor=options.actor)
        self._watch = live.Watch()
        self._login: terminal.Login | None = None

    def run(self, arguments: Sequence[str]) -> Reply:
        """Whatever the command prints, such as its help, comes back as the reply's text."""
        try:
            with redirect_stdout(io.StringIO()) as printed, redirect_stderr(io.StringIO()):
                reply = execute(self, arguments, self.defaults)
            if reply.error and reply.error["code"] == "outcome-unknown" and self.options.key:
                reply = self._find_out(self.options.key)
        finally:
            self.options = self.defaults
            self._forget_other_people()
        if not reply.error and reply.data and arguments[0] in ("login", "logout"):
            self._hand_over(reply.data.get("name"))
        return reply if reply.data is not None else Reply(None, printed.getvalue())

    def record(self, command: Command, private: Private | Callable[[], Private] | None = None) -> Answer:
        if self.options.key is None:
            if not isinstance(command, Play) or command.override:
                gather_signers(self, self.booth, command)
            if "://" in self.address:
                # Only a server can lose the answer to a commit, so only there does every write pay for a key.
                self.options = self.options.under({"key": f"console-{secrets.token_hex(12)}"})
        return super().record(command, private)

    # The database

    def look(self) -> None:
        try:
            with self.clerk() as clerk:
                self.scene.seen = self._watch.look(clerk, self.scene.table)
        except Refusal as refusal:
            self.scene.lost = refusal.message
            self._reconnect()
            return
        if self.scene.lost:
            self.scene.lost = ""
            self.scene.say("The database is back." + " Enter sends what was kept." * bool(self.scene.line.text), "good")

    def _reconnect(self) -> None:
        self.close()
        self._watch = live.Watch()

    def _find_out(self, request: str) -> Reply:
        """No key can be judged until it is known whether the one before it was recorded."""
        while True:
            try:
                recorded = self.ledger.was_recorded(request)
            except Refusal:
                self.scene.lost = "The last entry may or may not be recorded. Keys wait until that is known."
                self._reconnect()
                self.booth.pause()
                continue
            self.scene.lost = ""
            if recorded:
                return Reply({}, "The connection was lost for a time, and that was recorded.")
            return Reply.refused(Refusal("database-unreachable", "The connection was lost. Nothing was recorded."))

    # Who is at the console

    def greet(self) -> None:
        """Ask for the PIN now, rather than in the middle of the first deal."""
        with suppress(Refusal):
            self._login = self.login
            self._hand_over(name := super().actor)
            if not self._needs_no_asking(name):
                self._sign_in("Sign in")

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

    def lock(self) -> None:
        """The terminal's login ends too, or quitting and starting again would open the lock."""
        self.forget_pins()
        with suppress(Refusal, OSError):
            (self._login or self.login).remove()
        self.scene.locked = True
        while self.scene.locked:
            with suppress(dialogs.Cancelled):
                self._sign_in("Locked")
                self.scene.locked = False

    def _sign_in(self, title: str) -> None:
        """By a PIN that is typed now: neither a login nor the environment will do."""
        error = ""
        while True:
            name, pin = dialogs.name_and_pin(self.booth, title, self.scene.operator, error)
            try:
                if pin:
                    self._prove_typed(name, pin)
                    return
            except Refusal as refusal:
                error = refusal.message
                if refusal.status == Status.UNAVAILABLE:
                    self._reconnect()

    def _prove_typed(self, name: str, pin: str) -> None:
        proof = identity.prove(self.ledger, name, lambda _: pin)
        self._hand_over(proof.name)
        self._proofs[self.address, key(name)] = proof

    def _hand_over(self, name: str | None) -> None:
        self.scene.operator = name
        self.options = self.defaults = Options(db=self.defaults.db, actor=name)
        self._forget_other_people()

    def _resumed(self, name: str) -> bool:
        """A login that someone else left on this terminal is no signature."""
        return key(name) == key(self.scene.operator or "") and super()._resumed(name)

    def _forget_other_people(self) -> None:
        """Only the operator's PIN is remembered. So is a wrong one in the environment, or it would lock the name."""
        own = self.defaults.db, key(self.scene.operator or "")
        self._proofs = {who: kept for who, kept in self._proofs.items() if who == own or isinstance(kept, Refusal)}
