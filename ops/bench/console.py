"""From a key to its durable commit and redraw, in the real console on a pseudo-terminal, against a one-shot command.

The console's last row names the log's newest entry, and is the last to be drawn. So a key's time ends when its own
entry's number comes out of the terminal.
"""

import fcntl
import os
import pty
import select
import statistics
import struct
import subprocess
import termios
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from cli.app.dispatch import execute
from cli.app.script import split
from cli.client.session import Options, Session
from ledger.reports.overview import GetOverview
from ops.bench.rig import PITBOOK
from ops.figures import Figures, at_most

PIN = "730195"
ENVIRONMENT = {"PITBOOK_AS": "dan", "PITBOOK_PIN_DAN": PIN, "TERM": "xterm-256color", "COLUMNS": "80", "LINES": "24"}

# Three seats: one wins, one loses and one pushes, so the tray never runs low.
WORDS = "shuffle 1=25 3=25 5=25 K 5 9 8 9 6 4 stand hit 6 stand hit 5 stand T"
KEYS = "n k598964sh6sh5st"
ROUNDS = 15
PATIENCE = 30


def _shift(database: Path, rounds: int) -> int:
    """Plays so many rounds, and answers with the log's last position."""
    lines = [
        "init --casino Bench --currency EUR --timezone UTC --day-starts 06:00 --chips 0.5,5,25,100 --manager mia",
        "staff add dan --role dealer",
        "shift open day",
        "table open BJ1 --min 5 --max 500 --dealer dan --chips 100x300 --sign dan",
        *[f"play BJ1 {WORDS}"] * rounds,
    ]
    with closing(Session(lambda what, variable: PIN)) as session:
        for line in lines:
            if refusal := execute(session, split(line), Options(db=str(database), actor="mia")).refusal:
                raise refusal
        return session.ask(GetOverview()).head.position


def _environment(database: Path) -> dict[str, str]:
    own = {name: value for name, value in os.environ.items() if not name.startswith("PITBOOK_")}
    return own | ENVIRONMENT | {"PITBOOK_DB": str(database)}


class _Terminal:
    def __init__(self, device: int, position: int) -> None:
        self.device, self.position = device, position

    def await_the_redraw(self) -> None:
        drawn, mark = b"", f"entry {self.position} ".encode()
        while mark not in drawn:
            if not select.select([self.device], [], [], PATIENCE)[0]:
                raise TimeoutError(f"The console did not draw entry {self.position}.")
            drawn += os.read(self.device, 1 << 16)

    def press(self, key: str) -> float:
        started = time.perf_counter()
        os.write(self.device, key.encode())
        self.position += 1
        self.await_the_redraw()
        return 1000 * (time.perf_counter() - started)


@contextmanager
def _console(database: Path, position: int) -> Iterator[_Terminal]:
    ours, theirs = pty.openpty()
    fcntl.ioctl(ours, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    command = [PITBOOK, "console", "BJ1", "--quick"]
    process = subprocess.Popen(
        command, stdin=theirs, stdout=theirs, stderr=theirs, env=_environment(database), start_new_session=True
    )
    os.close(theirs)
    try:
        terminal = _Terminal(ours, position)
        terminal.await_the_redraw()
        # The first write also checks the PIN, which happens once a sitting.
        terminal.press("n")
        yield terminal
    finally:
        process.kill()
        process.wait()
        os.close(ours)


def _one_shot(database: Path) -> float:
    started = time.perf_counter()
    subprocess.run([PITBOOK, "play", "BJ1", "shuffle"], env=_environment(database), check=True, capture_output=True)
    return 1000 * (time.perf_counter() - started)


def measure(folder: Path) -> Figures:
    """The two consoles take each key in turn, so that any noise falls on both."""
    young, old = folder / "young.db", folder / "old.db"
    with _console(young, _shift(young, 4)) as early, _console(old, _shift(old, 999)) as late:
        first, later = zip(*((early.press(key), late.press(key)) for key in KEYS * ROUNDS), strict=True)
    one_shot = statistics.median(_one_shot(young) for _ in range(5))
    return {
        "from a key to its redraw at round 5: median ms": statistics.median(first),
        "the same at round 1,000, x that": at_most(1.2, statistics.median(later) / statistics.median(first)),
        "the 99th percentile, x a one-shot command": at_most(0.1, statistics.quantiles(later, n=100)[98] / one_shot),
    }
