"""The installed console, on a real pseudo-terminal."""

import os
import pty
import select
import subprocess
from contextlib import ExitStack

import pytest

from tests.floor import PITBOOK


class Terminal:
    def __init__(self):
        self.ours, self.theirs = pty.openpty()

    def send(self, data):
        os.write(self.ours, data)

    def wait_for(self, text):
        seen = b""
        while text not in seen:
            assert select.select([self.ours], [], [], 60)[0], seen
            seen += os.read(self.ours, 65536)

    def close(self):
        os.close(self.ours)
        os.close(self.theirs)


@pytest.fixture
def console(pit):
    with ExitStack() as stack:

        def console(*options):
            terminal = Terminal()
            stack.callback(terminal.close)
            line = [PITBOOK, "console", "BJ1", "--db", pit.database, "--as", "dan", *options]
            streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal.theirs)
            stack.callback(
                stack.enter_context(subprocess.Popen(line, env=os.environ | {"TERM": "xterm"}, **streams)).kill
            )
            return terminal

        yield console


def test_a_byte_that_is_not_text_is_refused_and_the_console_goes_on(pit, console):
    terminal = console()
    terminal.wait_for(b"BJ1")
    terminal.send(b"1=1\xe90\r")
    terminal.wait_for(b"not text")
    terminal.send(b"\x151=10 A 9 K\r")
    terminal.wait_for(b"+15")
    assert pit("table show BJ1")["net"] == {"1": "15.00"}


def test_a_reader_that_is_plugged_in_later_deals_the_round(pit, console, tmp_path):
    terminal, shoe = console("--reader", tmp_path / "shoe"), Terminal()
    terminal.wait_for(b"NO READER")
    (tmp_path / "shoe").symlink_to(os.ttyname(shoe.theirs))
    terminal.wait_for(b"ready")
    shoe.send(b"1010\r\n9D\r\n[Game]<Card:KH>\r\n")
    terminal.send(b"1=10\r")
    terminal.wait_for(b"+15")
    shoe.close()
    assert pit("replay BJ1 1")["words"] == ["1=10", "AS", "9D", "KH"]
