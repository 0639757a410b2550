"""A port's bytes, in whatever pieces they come, as signals."""

from collections.abc import Iterator

from cli.reader.formats import Format
from cli.reader.signals import Signal, Unread, phrase

MAX_LINE = 256
GARBLED = "\0"
"""What the port gives for a byte whose parity or framing is wrong."""


class Lines:
    def __init__(self, format: Format) -> None:
        self._format = format
        self._line = bytearray()
        self._too_long = False

    def feed(self, data: bytes) -> Iterator[Signal]:
        for byte in data:
            # CRLF ends a line and then a blank one, which means nothing. So a CR never waits to see what follows.
            if byte in b"\r\n":
                if GARBLED in (line := self._take()):
                    yield Unread("a line was garbled on the wire")
                elif signal := self._format.read(line):
                    yield signal
            elif len(self._line) == MAX_LINE:
                # Said at once, because at the wrong baud rate the line may never end.
                self._line.clear()
                self._too_long = True
                yield Unread(f"a line of more than {MAX_LINE} bytes")
            elif not self._too_long:
                self._line.append(byte)

    def cut_off(self) -> Iterator[Signal]:
        """Half a line is never read as a card: `10` may be the start of the barcode `1020`."""
        if half := self._take().strip(" \t"):
            yield Unread(phrase(f"a line was cut off: {half}"))

    def _take(self) -> str:
        line = self._line.decode(errors="backslashreplace")
        self._line.clear()
        self._too_long = False
        return line
