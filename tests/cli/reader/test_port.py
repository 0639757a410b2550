import os
import subprocess
import sys
import termios
import threading
from contextlib import ExitStack
from pathlib import Path
from queue import SimpleQueue

import pytest
import serial

from cli.reader import port
from cli.reader.formats import Format, Settings, load_format
from cli.reader.port import Reader
from cli.reader.signals import BurnRead, CardRead, Link, Unread
from engine.refusal import Refusal
from ledger.api import live_files

ALL = load_format(None)
GIVE_UP_SECONDS = 60


class Shoe:
    """A pseudo-terminal behind a symlink, as a device is behind its name in /dev/serial/by-id."""

    def __init__(self, path):
        self.path = path
        self.ends = ()

    def plug(self):
        self.ends = os.openpty()
        self.path.symlink_to(os.ttyname(self.ends[1]))

    def unplug(self):
        self.path.unlink(missing_ok=True)
        for end in self.ends:
            os.close(end)
        self.ends = ()

    def send(self, data):
        assert os.write(self.ends[0], data) == len(data)


@pytest.fixture
def shoe(tmp_path, monkeypatch):
    monkeypatch.setattr(port, "RETRY_SECONDS", 0.01)
    shoe = Shoe(tmp_path / "shoe")
    shoe.plug()
    yield shoe
    shoe.unplug()


@pytest.fixture
def listen(shoe):
    """Starts a reader, and gives a function that waits for its next signals."""
    with ExitStack() as readers:

        def start(format=ALL):
            signals = SimpleQueue()
            readers.enter_context(Reader(str(shoe.path), format, signals.put))
            return lambda count=1: [signals.get(timeout=GIVE_UP_SECONDS) for _ in range(count)]

        yield start


@pytest.fixture
def heard(listen):
    heard = listen()
    assert heard() == [Link(True)]
    return heard


def test_a_line_ends_at_cr_lf_or_both(shoe, heard):
    shoe.send("K♠\r2070\n [Game]<Card:10D> \r\n\r\nburn\r".encode())
    assert heard(4) == [CardRead("KS"), CardRead("7H"), CardRead("TD"), BurnRead(None)]


def test_noise_is_an_unread_card_and_the_next_line_is_read(shoe, heard):
    shoe.send(b"\xff\x03\x13K\n" + b"\x00K\n" + b"x" * 1000 + b"\nAS\n")
    assert heard(4) == [
        Unread(r"not understood: \xff\x03\x13K"),
        Unread("a line was garbled on the wire"),
        Unread("a line of more than 256 bytes"),
        CardRead("AS"),
    ]


def test_eight_decks_come_in_order(shoe, heard):
    cards = [rank + suit for rank in "A23456789TJQK" for suit in "SHDC"] * 8
    shoe.send("".join(f"{card}\r\n" for card in cards).encode())
    assert heard(416) == [CardRead(card) for card in cards]


def test_half_a_line_at_an_unplugging_is_unread_and_is_not_joined_to_the_next(shoe, heard):
    shoe.send(b"KS\n10")
    assert heard() == [CardRead("KS")]
    shoe.unplug()
    assert heard(2) == [Unread("a line was cut off: 10"), Link(False, "the port was lost")]
    shoe.plug()
    assert heard() == [Link(True)]
    shoe.send(b"2H\n")
    assert heard() == [CardRead("2H")]


def test_a_missing_port_is_reported_once_however_often_it_is_tried(shoe, listen, monkeypatch):
    tries, real = threading.Semaphore(0), serial.Serial
    monkeypatch.setattr(serial, "Serial", lambda *given, **named: tries.release() or real(*given, **named))
    shoe.unplug()
    heard = listen()
    assert all(tries.acquire(timeout=GIVE_UP_SECONDS) for _ in range(3))
    shoe.plug()
    assert heard(2) == [Link(False, "the port is not there"), Link(True)]


def test_a_second_reader_has_the_port_only_when_the_first_has_left(shoe, listen):
    first = SimpleQueue()
    with Reader(str(shoe.path), ALL, first.put):
        assert first.get(timeout=GIVE_UP_SECONDS) == Link(True)
        second = listen()
        assert second() == [Link(False, "another program has the port")]
        shoe.send(b"KS\n")
        assert first.get(timeout=GIVE_UP_SECONDS) == CardRead("KS")
    assert second() == [Link(True)]
    assert first.empty()


def test_leaving_does_not_wait_for_the_next_try(tmp_path, monkeypatch):
    monkeypatch.setattr(port, "RETRY_SECONDS", 3600)
    monkeypatch.setattr(port, "STOP_SECONDS", GIVE_UP_SECONDS)
    threads = SimpleQueue()
    with Reader(str(tmp_path / "none"), ALL, lambda _: threads.put(threading.current_thread())):
        thread = threads.get(timeout=GIVE_UP_SECONDS)
    assert thread.daemon
    assert not thread.is_alive()


def test_the_port_takes_the_formats_settings(shoe, listen):
    assert listen(Format(Settings(baud=19200, stop_bits=2), ALL.patterns))() == [Link(True)]
    _, _, control, _, speed, _, _ = termios.tcgetattr(shoe.ends[1])
    assert speed == termios.B19200
    assert control & termios.CSTOPB


def test_a_garbled_byte_is_neither_believed_nor_dropped(shoe, listen):
    """A pseudo-terminal garbles nothing, so this can see only what the driver is asked to do."""
    incoming, *others = termios.tcgetattr(shoe.ends[1])
    termios.tcsetattr(shoe.ends[1], termios.TCSANOW, [incoming | termios.IGNPAR, *others])
    assert listen()() == [Link(True)]
    assert termios.tcgetattr(shoe.ends[1])[0] & (termios.INPCK | termios.IGNPAR) == termios.INPCK


@pytest.mark.parametrize("named", ["", "loop://", "a\0b"])
def test_a_port_is_a_path(named):
    with pytest.raises(Refusal, match="is not the path of a device"):
        Reader(named, ALL, print)


@pytest.mark.parametrize("make", [Path.touch, Path.mkdir, os.mkfifo])
def test_what_is_not_a_device_is_refused(tmp_path, make):
    make(tmp_path / "thing")
    with pytest.raises(Refusal, match="is not a serial port"):
        Reader(str(tmp_path / "thing"), ALL, print)


def test_the_database_is_refused_and_is_not_opened_if_it_appears_later(shoe, tmp_path, monkeypatch):
    database, signals, opened = tmp_path / "pit.db", SimpleQueue(), []
    database.touch()
    monkeypatch.setattr(live_files, "_databases", set())
    live_files.note(database)
    monkeypatch.setattr(serial, "Serial", lambda *given, **_: opened.append(given))
    reader = Reader(str(shoe.path), ALL, signals.put)
    shoe.unplug()
    shoe.path.symlink_to(database)
    with pytest.raises(Refusal, match="is a Pitbook database"):
        Reader(str(shoe.path), ALL, print)
    with reader:
        assert not signals.get(timeout=GIVE_UP_SECONDS).up
    assert opened == []


def python(code, **options):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True, **options)


def test_the_consoles_own_terminal_is_refused(shoe):
    ran = python(f"from cli.reader.port import Reader; Reader({str(shoe.path)!r}, None, print)", stdin=shoe.ends[1])
    assert "is this terminal" in ran.stderr


def test_signals_do_not_load_pyserial():
    assert python("import sys, cli.reader.signals; print('serial' in sys.modules)").stdout == "False\n"
