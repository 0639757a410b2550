"""Closing any descriptor of a SQLite file drops the process's locks on it, so nothing but SQLite may open one."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.floor import PITBOOK, process
from tests.served import direct_only

USES = [
    "patron import {} --as mia",
    "drop import {} --as cora --sign cole",
    "rules show {}",
    "table open BJ2 --rules {} --min 5 --max 500 --dealer eve --chips 100x10 --sign eve",
    "run {}",
    "audit verify --seal {}",
    "audit verify --since {}",
    "audit verify --bundle {}",
    "audit seal --key {} --out sealed",
    "audit export --key {} --out day.zip",
    "audit export --out {}",
    "report shift --out {}",
    "replay BJ1 1 --out {}",
    "backup {}",
]
# Only another process can tell whether this one still has its lock.
TRY_THE_LOCK = "import fcntl, sys; fcntl.lockf(open(sys.argv[1], 'r+b'), fcntl.LOCK_EX | fcntl.LOCK_NB)"


def is_locked(path):
    return (
        b"BlockingIOError"
        in subprocess.run([sys.executable, "-c", TRY_THE_LOCK, path], capture_output=True, check=False).stderr
    )


@pytest.mark.parametrize("part", ["", "-wal", "-shm"])
@pytest.mark.parametrize("alias", ["itself", "symlink", "hard link"])
@direct_only
def test_no_path_opens_a_part_of_the_database_under_any_name(pit, tmp_path, monkeypatch, part, alias):
    monkeypatch.chdir(tmp_path)
    pit("play BJ1 1=10 A 9 K")
    real, head = Path(pit.database + part), pit.head
    for number, use in enumerate(USES):
        suffix = ".zip" if "export --out" in use else ".html" if "--out {}" in use else ".toml"
        path = real if alias == "itself" else tmp_path / f"{number}{suffix}"
        if alias != "itself":
            (path.symlink_to if alias == "symlink" else path.hardlink_to)(real)
        status, answer = pit.attempt(use.format(path))
        if alias != "itself":
            path.unlink()
        assert status in (2, 3) or answer["error"]["code"] == "unsafe-place", (use, answer)
        assert alias == "itself" or re.search("in use|already there|hard link", answer["error"]["message"]), use
    assert is_locked(pit.database)
    assert is_locked(f"{pit.database}-shm")
    assert pit.head == head


@direct_only
def test_the_test_sees_a_lock_that_was_dropped(pit):
    Path(pit.database).read_bytes()
    assert not is_locked(pit.database)


@direct_only
def test_a_script_that_names_its_own_database_loses_no_entry(pit):
    pit.session.close()
    shared = ["--db", pit.database, "--as", "bob", "--json"]
    with subprocess.Popen(
        [PITBOOK, "run", "-", "--keep-going", *shared], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as script:

        def say(line):
            print(line, file=script.stdin, flush=True)
            script.stdout.readline()

        say("buy-in BJ1 --seat 1 --cash 100")
        say(f"patron import {pit.database} --as mia")
        process("status", *shared)
        say("buy-in BJ1 --seat 1 --cash 200")
        process("buy-in", "BJ1", "--seat", 1, "--cash", 777, *shared)
        script.stdin.close()
    assert pit("table show BJ1")["players"][0]["bought"] == "1077.00"
