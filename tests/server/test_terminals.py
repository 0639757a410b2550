"""Enrolling, pinning and revoking."""

import json
import os
import shutil
import stat
from pathlib import Path

import pytest

from cli.client import remote
from tests.floor import Floor, process
from tests.postgres import contents
from tests.served import serving

BUY_IN = "buy-in BJ1 --seat 1 --cash 100"


def join(pit, token, monkeypatch, url=None):
    monkeypatch.setenv("PITBOOK_JOIN_TOKEN", token)
    with Floor(None, actor=None) as machine:
        status, answer = machine.attempt(f"terminal join {url or pit.database}")
    return answer["error"]["code"] if status else answer


@pytest.mark.usefixtures("own_folder")
def test_a_terminal_joins_once_and_its_entries_bear_its_enrolled_name(pit, monkeypatch):
    monkeypatch.setenv("PITBOOK_TERMINAL", "somewhere-else")
    token = pit("terminal add Zoë-2 --as mia")["token"]
    with Floor(pit.database) as other:
        assert other.refused("status") == "not-enrolled"
        kept = Path(join(pit, f" {token}\n", monkeypatch)["file"])
        other(f"{BUY_IN} --id 'ç %41'")
    assert stat.S_IMODE(kept.stat().st_mode) == 0o600
    assert pit("log --type ChipsBought")["events"][0]["terminal"] == "Zoë-2"
    assert join(pit, token, monkeypatch) == "bad-token"
    assert pit.refused("terminal add zoë-2 --as mia") == "terminal-exists"
    stored = contents(pit.file)
    assert [key for key, *_ in stored["requests"]] == ["ç %41"]
    assert token.split(":")[2] not in str(stored)
    assert json.loads(kept.read_text())[0]["secret"] not in str(stored)


@pytest.mark.usefixtures("own_folder")
def test_a_token_must_be_whole_in_time_and_not_withdrawn(pit, monkeypatch):
    late, withdrawn = (pit(f"terminal add {name} --as mia")["token"] for name in ("late", "withdrawn"))
    pit("terminal revoke withdrawn --as mia")
    assert [join(pit, token, monkeypatch) for token in (withdrawn, late[:-1], late[:30], "")] == ["bad-token"] * 4
    pit.wait(minutes=61)
    assert join(pit, late, monkeypatch) == "bad-token"
    statuses = {line["name"]: line["status"] for line in pit("terminal list")["terminals"]}
    assert statuses == {"late": "expired", "podium1": "enrolled", "withdrawn": "revoked"}
    assert pit.refused("terminal add mine") == "not-permitted"


def test_a_repeated_add_shows_no_token_that_would_not_work(casino):
    first, again = (casino("terminal add cage --id a --as mia") for _ in range(2))
    assert (again["position"], again["token"]) == (first["position"], None)


def test_a_token_is_given_before_the_first_serve(founded, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    with Floor(shutil.copy(founded.file, str(tmp_path))) as floor:
        assert floor.refused("settings set --writers server --as mia") == "no-server"
        token = floor("terminal add podium1 --as mia")["token"]
        with serving(floor.file, lambda: floor.now) as server:
            assert join(floor, token, monkeypatch, server.address)["terminal"] == "podium1"
            modes = {stat.S_IMODE(path.stat().st_mode) for path in server.keys.folder.iterdir()}
    assert modes == {0o600}


def test_nothing_is_sent_to_a_server_with_another_key(founded, casino, tmp_path, monkeypatch):
    token = casino("terminal add cage --as mia")["token"]
    monkeypatch.setenv("PITBOOK_SERVER_KEYS", str(tmp_path / "keys"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    with serving(shutil.copy(founded.file, str(tmp_path / "other.db")), lambda: casino.now) as impostor:
        assert join(casino, token, monkeypatch, impostor.address) == "wrong-server"
        join(casino, token, monkeypatch, f"{casino.database},{impostor.address.removeprefix('https://')}")
        with Floor(impostor.address) as floor:
            assert floor.refused("shift open day") == "wrong-server"
        assert impostor.logged == []


@pytest.mark.parametrize("revoker", ["casino", "direct"])
def test_revoking_takes_effect_at_once_and_ends_a_stream(pit, program, revoker, request):
    cage = program("cage")
    asking, bob = cage.asking("bob"), cage.ticket("bob")
    events = cage.stream(f"/v1/events?first={pit.head}", asking)
    assert next(events)["data"]["type"] == "TerminalJoined"
    request.getfixturevalue(revoker)("terminal revoke cage --as mia")
    command = {"command": {"table": "BJ1", "seat": 1, "cash": 100}, "actor": bob}
    tries = [("/v1/commands/BuyIn", command), ("/v1/queries/ShowFloor", {}), ("/v1/queries/ReportDay", {})]
    assert [cage(path, body, asking)[0] for path, body in [*tries, ("/metrics", None)]] == [401] * 4
    pit(BUY_IN)
    assert [(each["event"], each["data"]["code"]) for each in events] == [("refusal", "not-enrolled")]


def test_a_read_only_terminal_reads_and_never_records(pit, program):
    hotel, head = program("hotel", "--read-only"), pit.head
    assert hotel("/v1/queries/ReportShift", {}, hotel.asking("ada"))[0] == 200
    for actor in (hotel.ticket("bob"), {"type": "Pin", "name": "bob", "pin": "730195"}):
        for route in ("commands", "previews"):
            status, said = hotel(f"/v1/{route}/NotePit", {"command": {"note": "Hello"}, "actor": actor})
            assert (status, said["code"]) == (403, "read-only-terminal")
    assert pit.head == head


def test_wrong_pins_lock_a_terminal_whatever_the_names(pit, program):
    cage = program("cage")

    def tried(name, pin):
        return cage("/v1/tickets", {"type": "Pin", "name": name, "pin": pin})[1].get("code")

    names = ("dan", "eve", "fay", "cara", "rick")
    assert [tried(name, "0000") for name in names for _ in range(3)] == ["wrong-pin"] * 15
    assert tried("bob", "730195") == "terminal-locked"
    pit(f"{BUY_IN} --as dan")
    pit.wait(minutes=15)
    assert tried("bob", "730195") is None


@pytest.mark.parametrize(
    "line",
    [
        "init --casino A --currency EUR --timezone UTC --chips 1 --manager zed",
        "backup x.db",
        "restore x.db",
        "copy x.db",
        "rebuild",
        "db upgrade",
        "doctor",
        "simulate",
        "serve --listen 127.0.0.1:0",
        "terminal rekey --reason Lost",
    ],
)
def test_work_on_the_database_itself_is_for_the_servers_machine(line, founded, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if line.startswith("restore"):
        shutil.copy(founded.file, "x.db")
    with Floor(None) as floor:
        assert floor.refused(f"{line} --db https://127.0.0.1:1", 2) == "run-on-server"


@pytest.mark.parametrize(
    "address",
    ["http://127.0.0.1:1", "https://", "https://a:b@127.0.0.1", "https://127.0.0.1:x", "https://127.0.0.1/v1"],
)
def test_an_address_that_will_not_do(address):
    with Floor(address) as floor:
        assert floor.refused("status", 2) == "usage"


@pytest.mark.usefixtures("enrolled")
def test_a_server_that_is_down_is_no_unknown_outcome(monkeypatch):
    monkeypatch.setattr(remote, "PATIENCE", 0.1)
    with Floor("https://127.0.0.1:1") as floor:
        assert floor.refused("shift open day", 5) == "database-unreachable"


def test_a_one_shot_command_imports_no_database_code(pit):
    ran = process(
        *BUY_IN.split(), "--as", "bob", "--db", pit.database, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    )
    assert (ran.returncode, "msgspec" in ran.stderr, "sqlalchemy" in ran.stderr) == (0, True, False)


@pytest.mark.usefixtures("own_folder")
def test_a_joined_server_is_the_default_unless_that_would_hide_a_database(pit, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    first, second = (pit(f"terminal add {name} --as mia")["token"] for name in ("one", "two"))
    with Floor(None, actor=None) as machine:
        machine("init --casino Practice --currency EUR --timezone UTC --day-starts 06:00 --chips 1 --manager mia")

    def casino():
        with Floor(None, actor=None) as machine:
            return machine("status")["casino"]

    assert (join(pit, first, monkeypatch)["default"], casino()) == (False, "Practice")
    own = shutil.move(tmp_path / "data/pitbook", tmp_path / "aside")
    assert (join(pit, second, monkeypatch)["default"], casino()) == (True, "Example Casino")
    monkeypatch.setenv("PITBOOK_DB", f"{own}/pitbook.db")
    assert casino() == "Practice"
