"""Enrolling terminals, and the server's keys. The service checks the secrets; these commands record what came of it."""

from datetime import timedelta

from msgspec.structs import replace

from engine import text
from engine.any_event import AnyEvent
from engine.commands.command import Command
from engine.commands.fields import Digest, Position
from engine.log import Stamp, Write
from engine.pit import Pit
from engine.refusal import Facts, Refusal
from engine.streams import casino, terminal
from engine.streams.casino import ServerKeys
from engine.streams.staff import ROLES
from engine.streams.terminal import Terminal

TOKEN_LASTS = timedelta(hours=1)


def server_keys(pit: Pit) -> ServerKeys:
    if pit.casino.server is None:
        raise Refusal("no-server", "This casino has no server yet.", Facts("serve"))
    return pit.casino.server


def _server_only(pit: Pit) -> list[Write]:
    was = pit.settings
    if was.writers == "server" or pit.casino.any_writer_by_choice or not pit.revision.server_only_once_joined:
        return []
    return [Write(casino.STREAM, [casino.SettingsChanged(replace(was, writers="server"), was)])]


def _bad_token(why: str) -> Refusal:
    return Refusal("bad-token", f"The token {why}.", Facts("add-terminal"))


class AddTerminal(Command, frozen=True, tag="AddTerminal"):
    """`token` is the SHA-256 of a random secret. `server` is used only where the casino has no server yet."""

    roles = ("manager",)
    name: str
    token: Digest
    read_only: bool = False
    server: ServerKeys | None = None

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        name = text.name(self.name, "a terminal's name")
        first = RegisterServer(self.server).decide(pit, stamp) if self.server and not pit.casino.server else []
        keys = self.server if self.server and first else server_keys(pit)
        known: Terminal | None = pit.state(terminal.stream(name))
        if known and known.joined and not known.revoked and known.joined.server == keys.tls:
            raise Refusal("terminal-exists", f"{known.name} is already enrolled.", Facts("revoke", name=known.name))
        added = terminal.TerminalAdded(
            known.name if known else name, self.token, stamp.at + TOKEN_LASTS, self.read_only
        )
        return [*first, Write(terminal.stream(name), [added])]


class JoinTerminal(Command, frozen=True, tag="JoinTerminal"):
    """The service has hashed the token that was shown, and the secret that the terminal chose."""

    roles = ()
    name: str
    token: Digest
    secret: Digest

    def invited(self, pit: Pit) -> Terminal:
        known: Terminal | None = pit.state(terminal.stream(self.name))
        if known is None or known.added.token != self.token or known.revoked:
            raise _bad_token("is not one that this casino has given, or it was withdrawn")
        return known

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        known = self.invited(pit)
        if known.secret == self.secret:
            return []
        if known.joined:
            raise _bad_token("has already been used")
        if stamp.at > known.added.until:
            raise _bad_token("has expired")
        joined = terminal.TerminalJoined(known.name, self.secret, server_keys(pit).tls)
        return [*([] if known.added.read_only else _server_only(pit)), Write(terminal.stream(known.name), [joined])]


class RevokeTerminal(Command, frozen=True, tag="RevokeTerminal"):
    roles = ("manager",)
    name: str
    reason: str | None = None

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        known = pit.terminal(self.name)
        if known.revoked:
            raise Refusal("no-change", f"{known.name} is already revoked.")
        return [Write(terminal.stream(known.name), [terminal.TerminalRevoked(known.name, text.reason(self.reason))])]


class RegisterServer(Command, frozen=True, tag="RegisterServer"):
    """A server gives it as it starts. `terminal` is one that has joined it, and can record."""

    roles = ()
    keys: ServerKeys
    terminal: str | None = None

    def is_due(self, pit: Pit) -> bool:
        return bool(self._writes(pit))

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        return self._writes(pit)

    def _writes(self, pit: Pit) -> list[Write]:
        if pit.casino.server not in (None, self.keys):
            raise Refusal("other-keys", "These are not the keys of this casino's server.", Facts("rekey"))
        if pit.casino.server is None:
            return [Write(casino.STREAM, [casino.ServerKeysSet(self.keys)])]
        return _server_only(pit) if self.terminal and pit.terminal(self.terminal).records_at(self.keys.tls) else []


class ReplaceServerKeys(Command, frozen=True, tag="ReplaceServerKeys"):
    """It also lets anyone write again, because the terminals may have to be added anew."""

    roles = ("manager",)
    keys: ServerKeys
    reason: str

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        was = pit.settings
        if not stamp.signers:
            raise Refusal("signature-needed", "New keys need a second signature.", Facts("add-signer", roles=ROLES))
        if self.keys == server_keys(pit) and was.writers == "any":
            raise Refusal("no-change", "The server already has these keys.")
        events: list[AnyEvent] = [casino.ServerKeysSet(self.keys, text.prose(self.reason, "The reason"))]
        if was.writers == "server":
            events.append(casino.SettingsChanged(replace(was, writers="any"), was))
        return [Write(casino.STREAM, events)]


class NoteStrays(Command, frozen=True, tag="NoteStrays"):
    roles = ()
    first: Position
    last: Position

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        return [Write(casino.STREAM, [casino.StrayEntriesFound(self.first, self.last)])]
