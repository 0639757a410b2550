"""The installed console, on a real pseudo-terminal."""

import os
import pty
import select
import subprocess

from tests.floor import PITBOOK


def test_a_byte_that_is_not_text_is_refused_and_the_console_goes_on(pit):
    ours, theirs = pty.openpty()

    def wait_for(text):
        seen = b""
        while text not in seen:
            assert select.select([ours], [], [], 60)[0], seen
            seen += os.read(ours, 65536)

    line = [PITBOOK, "console", "BJ1", "--db", pit.database, "--as", "dan"]
    with subprocess.Popen(
        line, stdin=theirs, stdout=theirs, stderr=theirs, env=os.environ | {"TERM": "xterm"}
    ) as console:
        try:
            wait_for(b"BJ1")
            os.write(ours, b"1=1\xe90\r")
            wait_for(b"not text")
            os.write(ours, b"\x151=10 A 9 K\r")
            wait_for(b"+15")
        finally:
            console.kill()
            os.close(ours)
            os.close(theirs)
    assert pit("table show BJ1")["net"] == {"1": "15.00"}
