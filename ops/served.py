"""`pitbook serve` in a process of its own, on loopback, for the tests and the benchmarks."""

import json
import signal
import subprocess
import sys
from pathlib import Path
from typing import Self


class Served:
    def __init__(self, database: str) -> None:
        self._database, self.url = database, "https://127.0.0.1:0"

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *error: object) -> None:
        self.end(signal.SIGKILL)

    def start(self) -> None:
        """After the first time, on the same port."""
        pitbook, listen = Path(sys.executable).with_name("pitbook"), self.url.removeprefix("https://")
        command = [str(pitbook), "serve", "--db", self._database, "--listen", listen, "--json", "--logs", "json"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        assert self.process.stdout
        with self.process.stdout as said:
            answer = json.loads(said.readline())
        if "error" in answer:
            raise RuntimeError(answer["error"]["message"])
        self.url = answer["url"]

    def end(self, how: signal.Signals) -> int:
        self.process.send_signal(how)
        return self.process.wait(60)
