"""A serial port, read on a thread of its own, and opened again whenever it is lost."""

import errno
import os
import stat
import termios
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Self

import serial

from cli.reader.formats import Format
from cli.reader.lines import Lines
from cli.reader.signals import Link, Signal, phrase
from engine.refusal import Refusal, quoted
from ledger.api import live_files

RETRY_SECONDS = 1.0
POLL_SECONDS = 0.1
STOP_SECONDS = 2.0

_PARITIES = {"none": serial.PARITY_NONE, "even": serial.PARITY_EVEN, "odd": serial.PARITY_ODD}
_CAUSES: dict[int | None, str] = {
    errno.ENOENT: "the port is not there",
    errno.EACCES: "this user may not open the port",
    errno.EAGAIN: "another program has the port",
    errno.EBUSY: "another program has the port",
}
_NO_SERIAL_PORT = "not a serial port, or not at these settings"
_WAY_ON = "Name the reader's device, such as /dev/ttyUSB0."


class Reader:
    """`deliver` is called on the reader's thread, and must not wait for the thread that leaves the `with`."""

    def __init__(self, port: str, format: Format, deliver: Callable[[Signal], None]) -> None:
        _check(port)
        self._port = port
        self._format = format
        self._deliver = deliver
        self._up: bool | None = None
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="card reader", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *raised: object) -> None:
        self._stopping.set()
        self._thread.join(STOP_SECONDS)

    def _run(self) -> None:
        while not self._stopping.is_set():
            for signal in self._connection():
                if self._stopping.is_set():
                    break
                if isinstance(signal, Link):
                    if signal.up == self._up:
                        continue
                    self._up = signal.up
                self._deliver(signal)
            self._stopping.wait(RETRY_SECONDS)

    def _connection(self) -> Iterator[Signal]:
        try:
            device = self._open()
        except (Refusal, ValueError, termios.error):
            yield Link(False, _NO_SERIAL_PORT)
            return
        except OSError as error:
            yield Link(False, _cause(error))
            return
        lines = Lines(self._format)
        with suppress(OSError), closing(device):
            yield Link(True)
            while not self._stopping.is_set():
                yield from lines.feed(device.read(device.in_waiting or 1))
        yield from lines.cut_off()
        yield Link(False, "the port was lost")

    def _open(self) -> serial.Serial:
        # Each time, because something else may have appeared at the path.
        _check(self._port)
        settings = self._format.settings
        device = serial.Serial(
            self._port,
            baudrate=settings.baud,
            bytesize=settings.data_bits,
            parity=_PARITIES[settings.parity],
            stopbits=settings.stop_bits,
            timeout=POLL_SECONDS,
            exclusive=True,
        )
        try:
            _check_each_byte(device.fileno())
        except termios.error:
            device.close()
            raise
        return device


def _check_each_byte(port: int) -> None:
    """pyserial sends parity and leaves it unchecked. From here on, a byte that was garbled arrives as NUL."""
    incoming, *others = termios.tcgetattr(port)
    incoming = (incoming | termios.INPCK) & ~(termios.IGNPAR | termios.PARMRK)
    termios.tcsetattr(port, termios.TCSANOW, [incoming, *others])


def _cause(error: OSError) -> str:
    if error.errno is None:
        return _NO_SERIAL_PORT
    return _CAUSES.get(error.errno) or phrase(f"the port cannot be opened: {os.strerror(error.errno)}")


def _check(port: str) -> None:
    named = quoted(port, 200)
    if not port or "://" in port or "\0" in port:
        raise Refusal("usage", f"{named} is not the path of a device. {_WAY_ON}")
    live_files.check(port, "usage")
    try:
        found = Path(port).stat()
    except OSError:
        return  # It may be plugged in later.
    if not stat.S_ISCHR(found.st_mode):
        raise Refusal("usage", f"{named} is not a serial port. {_WAY_ON}")
    if found.st_rdev in _own_terminals():
        raise Refusal("usage", f"{named} is this terminal, and its keys would be taken for cards. {_WAY_ON}")


def _own_terminals() -> Iterator[int]:
    yield from (os.fstat(descriptor).st_rdev for descriptor in range(3) if os.isatty(descriptor))
    with suppress(OSError):
        yield Path(os.ctermid()).stat().st_rdev
