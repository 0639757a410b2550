"""A command that was recorded never looks like a failure, whatever becomes of its answer."""

import os
import signal
import subprocess
import sys

import pytest

from cli.main import main
from ledger.service import repeats
from tests.floor import PITBOOK
from tests.served import direct_only

BUY_IN = ["buy-in", "BJ1", "--seat", "1", "--cash", "100"]


@pytest.fixture
def shell(pit, monkeypatch):
    """Runs `pitbook` with a redirection, and answers with its status and standard error."""
    monkeypatch.delenv("PITBOOK_DEBUG")

    def shell(arguments, redirection="", **streams):
        line = [
            "/bin/sh",
            "-c",
            f'exec "$@" {redirection}',
            "sh",
            PITBOOK,
            *arguments,
            "--db",
            pit.database,
            "--as",
            "bob",
        ]
        ended = subprocess.run(line, stderr=subprocess.PIPE, text=True, check=False, timeout=120, **streams)
        assert "Traceback" not in ended.stderr
        assert "Exception" not in ended.stderr
        return ended.returncode, ended.stderr

    return shell


@pytest.fixture
def broken_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


def bought(pit):
    return pit("table show BJ1")["players"][0]["bought"]


@pytest.mark.parametrize("redirection", [">/dev/full", ">&-"])
@pytest.mark.parametrize("form", [[], ["--json"]])
@direct_only
def test_a_record_that_cannot_be_printed_is_done(pit, shell, redirection, form):
    status, said = shell(BUY_IN + form, redirection)
    assert (status, bought(pit)) == (0, "100.00")
    assert f"Recorded as entry {pit.head}" in said


@direct_only
def test_a_record_is_done_when_nothing_at_all_can_be_printed(pit, shell, broken_pipe):
    assert shell(["play", "BJ1", "1=10", "A", "9", "K"], ">/dev/full 2>&1")[0] == 0
    assert shell(BUY_IN, "2>&-", stdout=broken_pipe)[0] == 0
    assert bought(pit) == "100.00"


@direct_only
def test_a_report_that_cannot_be_printed_is_a_failure(shell):
    status, said = shell(["status"], ">/dev/full")
    assert (status, "No space left" in said) == (2, True)


@pytest.mark.parametrize("arguments", [["status"], ["log"], ["log", "--follow"], ["status", "--help"]], ids=" ".join)
@direct_only
def test_a_broken_pipe_ends_quietly_with_the_shells_status_for_it(shell, broken_pipe, arguments):
    assert shell(arguments, stdout=broken_pipe) == (128 + signal.SIGPIPE, "")


def test_a_script_runs_on_over_a_full_disk_and_stops_when_nobody_reads(pit, shell, broken_pipe):
    script = f"{' '.join(BUY_IN)}\n" * 3
    assert (shell(["run", "-"], ">/dev/full", input=script)[0], bought(pit)) == (0, "300.00")
    status, said = shell(["run", "-"], input=script, stdout=broken_pipe)
    assert (status, bought(pit)) == (128 + signal.SIGPIPE, "400.00")
    assert "line 2 and those after it were not run" in said


def test_ctrl_c_during_the_imports_prints_nothing():
    program = (
        "import os, signal, sys; from cli.main import start\n"
        "sys.addaudithook(lambda event, said: event == 'import' and said[0] == 'typer' and os.kill(os.getpid(), 2))\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler); start()"
    )
    ended = subprocess.run([sys.executable, "-c", program, "status"], capture_output=True, check=False)
    assert (ended.returncode, ended.stderr) == (-signal.SIGINT, b"")


def interrupt(*arguments, **options):
    raise KeyboardInterrupt


@direct_only
def test_ctrl_c_before_the_commit_records_nothing(pit, monkeypatch):
    head = pit.head
    monkeypatch.setattr(repeats, "keep", interrupt)
    assert (main([*BUY_IN, "--db", pit.database, "--as", "bob"]), pit.head) == (130, head)


@direct_only
def test_ctrl_c_after_the_commit_says_that_it_is_recorded(pit, monkeypatch, capsys):
    monkeypatch.setattr("cli.app.delivery.show", interrupt)
    assert main([*BUY_IN, "--db", pit.database, "--as", "bob"]) == 0
    assert f"recorded as entry {pit.head}" in capsys.readouterr().err
