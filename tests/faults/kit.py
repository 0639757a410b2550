"""Terminals in processes of their own, small disks, and the check that ends every fault."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager, suppress

import pytest

from tests.floor import PITBOOK, Floor
from tests.postgres import sql

PUSH = "1=10 T 9 9 stand T"


def buy_in(table="BJ1"):
    return f"buy-in {table} --seat 3 --cash 5"


def nothing_lost_or_doubled(database, since, answers):
    """The commands in the log after the position `since` are those that were acknowledged, each once."""
    recorded = sql(database, f"SELECT position FROM entries WHERE part = parts AND position > {since} ORDER BY 1")
    acknowledged = sorted(answer["position"] for answer in answers if "error" not in answer)
    assert [position for (position,) in recorded] == acknowledged
    with Floor(database) as auditor:
        auditor("audit verify")


def open_tables(pit, count):
    """BJ1 is open already."""
    for number in range(2, count + 1):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv(f"PITBOOK_PIN_D{number}", "730195")
            pit(f"staff add d{number} --role dealer --as mia")
            pit.open(f"BJ{number}", f"d{number}")
    return [f"BJ{number}" for number in range(1, count + 1)]


class Terminal:
    """`pitbook run`, on a pipe."""

    def __init__(self, database, *options):
        command = [PITBOOK, "run", "-", "--json", "--keep-going", "--db", database, "--as", "bob", *options]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.kill()
        with suppress(BrokenPipeError):
            self.process.stdin.close()
        self.process.stdout.close()

    def send(self, *lines):
        self.process.stdin.write("".join(f"{line}\n" for line in lines))
        self.process.stdin.flush()

    def answers(self, count):
        return [json.loads(self.process.stdout.readline()) for _ in range(count)]

    def kill(self):
        """Answers with what it had acknowledged, and nobody had read yet."""
        self.process.kill()
        self.process.wait()
        return [json.loads(line) for line in self.process.stdout if line.endswith("\n")]


@contextmanager
def small_disk(folder, size):
    """Yields whether one could be mounted there."""
    may_mount = os.geteuid() == 0 and all(map(shutil.which, ("mount", "umount")))
    command = ["mount", "-t", "tmpfs", "-o", f"size={size}", "tmpfs", folder]
    mounted = may_mount and subprocess.run(command, capture_output=True).returncode == 0
    try:
        yield mounted
    finally:
        if mounted:
            subprocess.run(["umount", "--lazy", folder], check=True)


def fill_up(folder, leaving=0):
    """Only for a small disk. Answers with the file to remove."""
    ballast = folder / "ballast"
    ballast.write_bytes(bytes(shutil.disk_usage(folder).free - leaving))
    return ballast


def bound_by_file_modes(*arguments):
    """The command's status and JSON, in a process that has given up root's right to ignore a file's mode."""
    if os.geteuid() == 0 and not shutil.which("setpriv"):
        pytest.skip("Root ignores file modes, and setpriv is not installed.")
    humbled = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] * (os.geteuid() == 0)
    ended = subprocess.run([*humbled, PITBOOK, *map(str, arguments), "--json"], capture_output=True, timeout=120)
    assert ended.stdout, ended.stderr
    return ended.returncode, json.loads(ended.stdout)
