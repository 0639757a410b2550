"""Keeping the server the only writer. It signs the head in each commit, and records what it finds past its last."""

from datetime import datetime
from typing import TYPE_CHECKING

from engine.commands.command import Command
from engine.commands.terminals import NoteStrays, ReplaceServerKeys
from engine.log import SERVER, Stamp
from engine.pit import Pit
from engine.refusal import Facts, Refusal
from ledger.api import telemetry
from ledger.api.results.report import Head
from ledger.log.codec import to_json
from ledger.log.signing import sign
from ledger.state.clock import Calendar
from ledger.state.writer import Writer

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey


class OnlyWriter:
    def __init__(self, key: "Ed25519PrivateKey | None" = None) -> None:
        self._key, self._public = key, key.public_key().public_bytes_raw().hex() if key else None
        self._signed: Head | None = None
        self._began, self._stretches = 0, set[int | None]()

    def _signs_for(self, pit: Pit) -> int | None:
        """Since when this key has been the only writer, if it is now."""
        casino = pit.casino
        return casino.server_only_since if casino and casino.server and casino.server.signing == self._public else None

    def may_write(self, pit: Pit) -> bool:
        return not (pit.casino and pit.casino.server_only_since) or bool(self._signs_for(pit))

    def check(self, pit: Pit, command: Command) -> None:
        """Replacing a lost key is the way back. Nothing signs that entry, so the audit finds it."""
        if not self.may_write(pit) and not isinstance(command, ReplaceServerKeys):
            raise Refusal("server-only", "In this casino only the server may record.", Facts("use-server"))

    def begin(self, pit: Writer, now: datetime) -> None:
        """Before the commands of one transaction."""
        since = self._signs_for(pit)
        self._began, self._stretches = pit.position, {since}
        if since and pit.tip.head != self._signed:
            self._note_strays(pit, since, now)

    def follow(self, pit: Writer) -> None:
        """After each of them, because it may have begun a stretch."""
        self._stretches.add(self._signs_for(pit))

    def sign(self, pit: Writer) -> None:
        if self._key and pit.position > self._began and (stretches := sorted(filter(None, self._stretches))):
            pit.store.save_signed_heads([sign(self._key, since, pit.tip.head) for since in stretches])
            self._signed = pit.tip.head

    def _note_strays(self, pit: Writer, since: int, now: datetime) -> None:
        vouched = pit.store.vouched(since, str(self._public))
        if vouched < pit.position:
            command = NoteStrays(vouched + 1, pit.position)
            telemetry.warn("stray-entries", first=command.first, last=command.last)
            record_in_passing(pit, command, now)


def record_in_passing(pit: Writer, command: Command, now: datetime) -> None:
    """In the service's own name, within another command's transaction."""
    stamp = Stamp(SERVER, (), now, Calendar.of(pit.casino).gaming_day(now))
    pit.append(command.decide(pit, stamp), stamp, to_json(command), SERVER)
