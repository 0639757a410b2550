import io
import json
import subprocess
from pathlib import Path

import pytest

from cli.app.script import lines
from cli.main import main
from tests.floor import PITBOOK, process
from tests.served import direct_only

BUY_IN = "buy-in BJ1 --seat 1 --cash 100"


@pytest.fixture
def run(pit, tmp_path, capsys):
    def run(script, *options, encoding="utf-8"):
        path = tmp_path / "script.pit"
        path.write_bytes(script.encode(encoding))
        status = main(["run", str(path), "--db", pit.database, "--as", "bob", "--json", *options])
        return status, list(map(json.loads, capsys.readouterr().out.splitlines()))

    return run


def bought(pit):
    return pit("table show BJ1")["players"][0]["bought"]


def test_run_stops_at_the_first_failure_with_its_line_and_status(pit, run):
    status, answers = run(f"# a comment\n\n{BUY_IN}\nplay BJ1 hit\n{BUY_IN}\n")
    assert (status, len(answers), answers[1]["error"]["line"], bought(pit)) == (3, 2, 4, "100.00")


def test_keep_going_answers_every_line_and_ends_with_the_first_failure(pit, run):
    status, answers = run(f"table\nplay BJ1 hit\nstatus 'open\nrun -\n{'x' * 30_000}\n{BUY_IN}", "--keep-going")
    codes = [answer.get("error", {}).get("code") for answer in answers]
    assert (status, codes) == (2, ["usage", "out-of-order", "bad-script", "bad-script", "too-large", None])


def test_a_lines_options_do_not_outlast_it(pit, run):
    run(f"{BUY_IN} --as dan --sign bea --happened 2026-06-12T10:00\n{BUY_IN}")
    last = pit("log --limit 1")["events"][0]
    assert (last["actor"], last["signers"], last["happened"]) == ("bob", [], None)


def test_with_an_id_a_script_run_again_does_each_line_once(pit, run):
    _, first = run(f"{BUY_IN}\n{BUY_IN}", "--id", "night")
    _, again = run(f"{BUY_IN}\n{BUY_IN}\n{BUY_IN}", "--id", "night")
    assert (again[:2], bought(pit)) == (first, "300.00")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_scripts_and_rule_files_open_as_windows_saves_them(pit, run, tmp_path, encoding):
    rules = tmp_path / "rules.toml"
    rules.write_bytes('# Tiranë\r\nextends = "vegas"\r\ndecks = 2\r\n'.encode(encoding))
    script = f'patron add P2 --name "Arta Çela"\r\npatron show P2\r\nrules show {rules}\r\n'
    _, answers = run(script, "--encoding", "cp1252", encoding=encoding)
    assert (answers[1]["name"], answers[2]["rules"]["decks"]) == ("Arta Çela", 2)


def test_a_scripts_code_page_matters_only_outside_its_comments(pit, run):
    assert run(f"# Tiranë\n{BUY_IN}  # Muñoz", encoding="cp1252")[0] == 0
    status, [answer] = run(f"{BUY_IN}\npatron add P2 --name Muñoz", encoding="cp1252")
    assert (status, bought(pit)) == (2, "100.00")
    assert "--encoding cp1252" in answer["error"]["message"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_pipe_may_be_in_any_form_of_unicode(monkeypatch, encoding):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("note Çela\r\nstatus".encode(encoding))))
    assert list(lines("-", None)) == ["note Çela", "status"]


def test_a_card_reader_gets_each_answer_before_it_sends_the_next_line(pit):
    command = [PITBOOK, "run", "-", "--json", "--db", pit.database, "--as", "dan"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as reader:
        awaited = []
        for word in ("1=10", "T", "9", "T", "stand", "9"):
            reader.stdin.write(f"play BJ1 {word}\n")
            awaited.append(json.loads(reader.stdout.readline())["awaiting"])
    assert (awaited, reader.returncode) == (["bets", "card", "card", "decision", "card", "bets"], 0)


def test_a_script_on_a_pipe_is_never_read_as_a_pin(pit, monkeypatch):
    monkeypatch.delenv("PITBOOK_PIN_DAN")
    ran = process("run", "-", "--db", pit.database, "--as", "dan", input=f"{BUY_IN}\n730195\n")
    assert (ran.returncode, ran.stdout) == (3, "")
    assert "Set PITBOOK_PIN_DAN" in ran.stderr


def test_follow_prints_what_other_terminals_write(pit):
    command = [PITBOOK, "log", "--follow", "--json", "--limit", "1", "--as", "ada", "--db", pit.database]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as follower:
        try:
            assert json.loads(follower.stdout.readline())["type"] == "TableOpened"
            pit("table limits BJ1 --min 10")
            assert json.loads(follower.stdout.readline())["type"] == "LimitsChanged"
        finally:
            follower.kill()


def test_the_same_key_and_request_gives_the_first_answer(pit):
    first = pit("play BJ1 1=10 T 9 --id a")
    pit("play BJ1 T")
    head = pit.head
    assert (pit("play BJ1 1=10 T 9 --id a"), pit.head) == (first, head)
    assert pit.screen("play BJ1 1=10 T 9 --id a").endswith("Seat 1 is due a card.\n")
    assert pit.refused("play BJ1 stand --id a") == pit.refused("play BJ1 1=10 T 9 --id a --as dan") == "id-reused"


def test_a_refusal_by_the_rules_is_a_first_answer_too(pit):
    refused = pit("play BJ1 stand --id a", status=3)
    pit("play BJ1 1=10 T 9 T")
    assert pit("play BJ1 stand --id a", status=3) == refused


def test_a_wrong_pin_does_not_use_up_the_key(pit, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("PITBOOK_PIN_EVE", "0000")
        assert pit.refused(f"{BUY_IN} --as eve --id a") == "wrong-pin"
    pit.session.forget_pins()
    pit(f"{BUY_IN} --as eve --id a")


def test_init_can_be_repeated_with_its_key_but_shows_the_recovery_code_once(database, capsys):
    line = f"init --casino Example --currency EUR --timezone UTC --chips 1 --manager mia --db {database} --json".split()
    assert [main([*line, "--id", "a"]), main([*line, "--id", "a"]), main(line)] == [0, 0, 3]
    first, again, _ = map(json.loads, capsys.readouterr().out.splitlines())
    assert first["recovery_code"]
    assert again == first | {"recovery_code": None}


@direct_only
def test_nothing_is_acknowledged_once_the_file_has_been_deleted(pit):
    pit(BUY_IN)
    Path(pit.database).unlink()
    assert pit.refused(BUY_IN, status=5) == "no-database"
