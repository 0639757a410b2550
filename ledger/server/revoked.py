"""The enrolments that were revoked. They are noted beside the server's keys, where no restore takes them back."""

from collections.abc import Iterator
from pathlib import Path

from engine.streams import terminal
from engine.streams.terminal import Terminal, TerminalAdded, TerminalRevoked
from ledger.api import private_files, telemetry
from ledger.api.credentials import digest
from ledger.log.codec import to_json
from ledger.state.snapshot import Snapshot


class Revoked:
    def __init__(self, keys: Path) -> None:
        self._folder, self._noted = keys / "revoked", 0

    def _file(self, added: TerminalAdded) -> Path:
        return self._folder / digest(to_json([added.name, added.token, added.until]))

    def note(self, pit: Snapshot) -> None:
        """Those since the last time."""
        try:
            for added in _revoked(pit, self._noted):
                if not (file := self._file(added)).exists():
                    self._folder.mkdir(mode=0o700, exist_ok=True)
                    private_files.write(file, f"{added.name}\n".encode(), replace=True)
        except OSError as error:
            telemetry.error("revocation-not-noted", folder=str(self._folder), cause=error.strerror)
        else:
            self._noted = pit.position

    def keeps_out(self, known: Terminal) -> bool:
        """Whether it was revoked, though the log no longer says so."""
        is_back = not known.revoked and self._file(known.added).exists()
        if is_back:
            telemetry.warn("revoked-before-a-restore", terminal=known.name)
        return is_back


def _revoked(pit: Snapshot, since: int) -> Iterator[TerminalAdded]:
    for known in pit.saved_states("terminal/", since):
        added = known.added
        for event in (event for entry in pit.entries(terminal.stream(known.name)) for event in entry.events):
            if isinstance(event, TerminalAdded):
                added = event
            elif isinstance(event, TerminalRevoked):
                yield added
