"""What holds for every command."""

import ast
import json
import os
import re
from pathlib import Path

import pytest

from cli.app import dispatch as shell
from cli.app import registry as menu
from cli.app import script
from cli.commands.demo import YOUR_TURN
from cli.main import main
from engine.refusal import CODES
from ledger.simulation.demo import PLAN
from tests.floor import Floor, process
from tests.served import direct_only

ROOT = Path(__file__).parents[2]
INIT = "init --casino Example --currency EUR --timezone UTC --chips 1,5 --manager mia"


def command(path):
    found = shell.commands()[path.split()[0]]
    return found.commands[path.split()[1]] if " " in path else found


@pytest.mark.parametrize("path", menu.paths())
def test_every_command_has_help_and_an_example_that_parses(path, capsys):
    assert main([*path.split(), "--help"]) == 0
    printed = capsys.readouterr().out
    assert f"pitbook {path}" in printed.partition("Example:")[2]
    assert not re.search(r"<(bool|str|int|path|list)", printed)
    assert all(parameter.help for parameter in command(path).params)
    for example in menu.verb(path).examples:
        command(path).make_context(path, script.split(example)[len(path.split()) :])


def test_every_refusal_code_is_listed_and_every_listed_one_is_used():
    listed = {code for codes in CODES.values() for code in codes}
    trees = [
        ast.parse(path.read_text())
        for package in ("cli", "engine", "ledger")
        for path in (ROOT / package).rglob("*.py")
        if path.name != "refusal.py"
    ]
    nodes = [node for tree in trees for node in ast.walk(tree)]
    raised = {
        node.args[0].value
        for node in nodes
        if isinstance(node, ast.Call)
        and ast.unparse(node.func) in ("Refusal", "Recorded", "self.refuse", "call.refuse")
        and node.args
        and isinstance(node.args[0], ast.Constant)
    }
    assert raised <= listed
    spelled = {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}
    assert listed - spelled == {"cannot-hit", "cannot-split", "cannot-surrender"}  # made from the move's name


@pytest.mark.parametrize(
    ("line", "status", "code", "says"),
    [
        ("ply BJ1", 2, "usage", "Did you mean 'play'"),
        ("table opn", 2, "usage", "Did you mean 'open'"),
        ("buy-in BJ1 --seat 1", 2, "usage", "--cash"),
        ("buy-in BJ1 --seat 8 --cash 5", 2, "usage", "1 to 7"),
        ("buy-in BJ1 --seat 1 --cash 1,000", 2, "bad-amount", "thousands"),
        ("buy-in BJ1 --seat 1 --cash 10.25", 3, "not-in-chips", "0.50"),
        ("buy-in BK1 --seat 1 --cash 5", 3, "unknown-table", "Did you mean BJ1"),
        ("buy-in BJ1 --seat 1 --cash 5 --as dann", 3, "unknown-staff", "Did you mean dan"),
        ("seat BJ1 1 --patron P11", 3, "unknown-patron", "Did you mean p1"),
        ("report shift dya", 3, "unknown-shift", "Did you mean day"),
        ("report day 2026-02-30", 2, "bad-time", "2026-06-15"),
        ("play BJ1 stnd", 2, "bad-word", "Did you mean stand"),
        ("play BJ1 3=10 7S 6 5D double", 3, "cannot-double", "--reason.\nSeat 3 may: hit, stand.\nThe words before it"),
        ("table count BJ1 --chips 5x1", 3, "signature-needed", "dealer. Add --sign dan. Nothing was recorded."),
        ("fill BJ1 --chips 20x100", 2, "bad-chips", "denomination comes first"),
        ("replay BJ1 99999999999999999999", 2, "usage", "goes from 1"),
        ("replay BJ1 7", 3, "unknown-round", "pitbook rounds"),
        (f"undo BJ1 --reason {'x' * 1001}", 2, "too-large", "1,000"),
        ("play BJ1 " + "burn " * 501, 2, "too-large", "500 words"),
        ("shift open ../x", 2, "bad-name", "letters"),
        ("report shift --out x.doc", 2, "usage", ".pdf"),
        ("audit verify --head 5", 2, "usage", "POSITION:HASH"),
        ("rules edge nowhere.toml", 2, "unreadable-file", "nowhere.toml"),
        ("status --db /nowhere/pit.db", 5, "no-database", "pitbook init"),
        ('table show "BJ1\'; DROP TABLE entries; --"', 3, "unknown-table", "DROP TABLE"),
        ("table show BJ1 --at 25:00", 2, "bad-time", "23:40"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_refusal_has_a_code_a_status_and_the_way_on_and_stores_nothing(pit, line, status, code, says):
    head = pit.head
    error = pit(line, status)["error"]
    assert (error["code"], says in error["message"], pit.head) == (code, True, head), error


@pytest.mark.parametrize(
    "wrong",
    [
        "--currency XQQ",
        "--timezone Mars/Olympus",
        "--timezone ../etc",
        "--chips 0,5",
        "--chips 5,5",
        "--day-starts 6am",
        "--manager a-b",
        "--manager nopin",
    ],
)
def test_a_refused_init_leaves_nothing_behind(tmp_path, wrong):
    with Floor(str(tmp_path / "new" / "pit.db")) as floor:
        assert floor.attempt(f"{INIT} {wrong}")[0] in (2, 3)
        assert floor.refused("status", status=5) == "no-database"
    assert not list(tmp_path.iterdir())


def test_results_go_to_standard_output_and_all_else_to_standard_error(pit):
    ran = process(
        "buy-in", "BJ1", "--seat", "1", "--cash", "10001", "--db", pit.database, "--as", "dan", "--logs", "json"
    )
    log, warning = ran.stderr.splitlines()
    assert ("buys in for 10,001.00" in ran.stdout, warning.startswith("Warning: Large cash")) == (True, True)
    # The alert follows it.
    logged = {"command": "buy-in", "actor": "dan", "table": "BJ1", "position": pit.head - 1, "outcome": "done"}
    assert json.loads(log).items() >= logged.items()
    assert json.loads(log).keys() >= {"timestamp", "level", "status", "ms", "request", "terminal", "waited_ms"}


def test_a_refusal_is_logged_with_its_code_and_never_a_pin(pit, capsys, monkeypatch):
    monkeypatch.setenv("PITBOOK_PIN_DAN", "opensesame")
    assert main(["play", "BJ1", "1=10", "--db", pit.database, "--as", "dan", "--logs", "plain"]) == 3
    seen = capsys.readouterr()
    assert (seen.out, "outcome='wrong-pin'" in seen.err, "table='BJ1'" in seen.err, "opensesame" in seen.err) == (
        "",
        True,
        True,
        False,
    )


def test_a_usage_error_obeys_json_and_escape_codes_stay_text(capsys):
    assert main(["--json", "play"]) == main(["play", "BJ1", "x", "--\x1b[2J"]) == main(["status", "\udcff"]) == 2
    seen = capsys.readouterr()
    assert (json.loads(seen.out)["error"]["code"], "\x1b" in seen.err) == ("usage", False)


def test_a_usage_error_never_repeats_a_password(pit):
    assert "hunter2" not in pit.screen("status postgresql://u:hunter2@host/x?password=hunter2")


@direct_only
def test_a_bug_is_status_1_and_writes_nothing(pit, monkeypatch):
    head = pit.head
    with monkeypatch.context() as patch:
        patch.delenv("PITBOOK_DEBUG")
        patch.setattr("ledger.service.recording.answer", lambda *given: 1 / 0)
        assert pit.refused("play BJ1 1=10", status=1) == "bug"
    assert (pit.head, pit("play BJ1 1=10")["position"]) == (head, head + 1)


def test_a_terminal_that_knows_only_ascii_gets_letters_for_suits(pit):
    ran = process(
        "play", "BJ1", "1=10", "KS", "--db", pit.database, "--as", "dan", env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    assert (ran.returncode, " KS " in ran.stdout) == (0, True)


def test_table_names_complete_in_the_shell(pit):
    asked = {
        "_PITBOOK_COMPLETE": "complete_bash",
        "COMP_WORDS": "pitbook table show B",
        "COMP_CWORD": "3",
        "PITBOOK_DB": pit.database,
    }
    assert process(env=os.environ | asked).stdout.split() == ["BJ1"]


@direct_only
def test_the_demo_finds_its_shortage_and_its_thief_can_be_run_again_and_its_next_steps_work(
    pit, tmp_path, monkeypatch, request
):
    head, folder = pit.head, tmp_path / "demo"
    monkeypatch.setenv("PITBOOK_DB", pit.database)
    assert "Your turn" in pit.screen(f"demo --out {folder}")
    shown = pit(f"demo --out {folder}")
    (short,) = [table for table in shown["reconciliation"]["tables"] if table["assessment"] == "investigate"]
    assert (short["table"], short["tray_variance"][0]) == (shown["planted"]["table"], "-")
    assert short["suspects"][0]["kind"] == shown["planted"]["kind"]
    assert "ordinary" in [table["assessment"] for table in shown["reconciliation"]["tables"]]
    assert [each["name"] for each in shown["people"]["people"] if each["flagged"]] == [PLAN.thief]
    assert {path.suffix for path in map(Path, shown["files"]) if path.exists()} == {".html", ".pdf"}
    assert pit.head == head
    request.getfixturevalue("published_pins")
    assert [main([*line.split(), "--db", shown["database"]]) for line in YOUR_TURN[:-1]] == [0] * 4


def test_the_demo_leaves_a_real_database_alone(tmp_path):
    with Floor(str(tmp_path / "demo.db")) as real:
        real.found()
        assert real.refused(f"demo --out {tmp_path}") == "already-exists"
        assert len(real("staff list")["staff"]) == 11
