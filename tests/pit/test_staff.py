import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from cli.client.session import Session
from ledger.auth import pins
from tests.floor import Floor, process

BUY_IN = "buy-in BJ1 --seat 1 --cash 100"


@pytest.fixture
def elsewhere(pit):
    """Runs a line on a terminal where nobody has given a PIN yet."""

    def run(line, actor="bob"):
        with Floor(pit.database, actor) as other:
            other.now = pit.now
            status, answer = other.attempt(line)
        return answer["error"]["code"] if status else answer

    return run


@pytest.mark.parametrize(
    "line",
    [
        f"{BUY_IN} --as ada",
        "play BJ1 1=10 --as cara",
        "shift open swing --as dan",
        "staff add sam --role boss --as bob",
        "settings set --pin-tries 9 --as bob",
        "audit note Hello --as mia",
        "dealer rotate BJ1=eve --as dan",
        "fill BJ1 --chips 5x1 --as ada --sign bob",
    ],
)
def test_each_role_does_only_its_own_work(pit, line):
    assert pit.refused(line) == "not-permitted"


def test_a_manager_may_do_what_a_boss_may(pit):
    pit("fill BJ1 --chips 5x20 --as MIA --sign cara --sign rick --sign dan")
    assert pit("slip show 1")["signed"] == ["mia", "cara", "rick", "dan"]


def test_five_wrong_pins_lock_the_name_for_a_time_on_every_terminal(pit, elsewhere, monkeypatch):
    pit(f"{BUY_IN} --as dan")
    with monkeypatch.context() as patch:
        patch.setenv("PITBOOK_PIN_DAN", "0000")
        assert [elsewhere(BUY_IN, "dan") for _ in range(6)] == ["wrong-pin"] * 5 + ["locked-out"]
    assert pit.refused(f"{BUY_IN} --as dan") == pit.refused("table count BJ1 --chips 5x1 --sign dan") == "locked-out"
    assert [row["kind"] for row in pit("report shift")["exceptions"]] == ["lock-out"]
    pit.wait(minutes=15)
    pit(f"{BUY_IN} --as dan")
    pit("audit verify")


def test_old_wrong_pins_are_forgiven(pit, elsewhere, monkeypatch):
    monkeypatch.setenv("PITBOOK_PIN_EVE", "0000")
    for _ in range(8):
        assert elsewhere(BUY_IN, "eve") == "wrong-pin"
        pit.wait(minutes=4)


def test_a_script_tries_a_wrong_pin_once(pit, monkeypatch):
    monkeypatch.setenv("PITBOOK_PIN_EVE", "0000")
    head = pit.head
    assert [pit.refused(f"{BUY_IN} --as eve") for _ in range(9)] == ["wrong-pin"] * 9
    assert pit.head == head + 1


def test_a_reset_needs_a_second_signer_and_ends_the_old_pin_everywhere(pit, elsewhere, monkeypatch):
    pit(f"{BUY_IN} --as dan")
    monkeypatch.setenv("PITBOOK_NEW_PIN", "5678")
    assert elsewhere("staff reset-pin dan", "mia") == "signature-needed"
    elsewhere("staff reset-pin dan --sign bob", "mia")
    assert pit.refused(f"{BUY_IN} --as dan") == "wrong-pin"
    monkeypatch.setenv("PITBOOK_PIN_DAN", "5678")
    assert elsewhere(BUY_IN, "dan")["position"]


def test_changing_ones_own_pin(pit, elsewhere, monkeypatch):
    for bad in ("123", "x" * 65, "\f1234"):
        monkeypatch.setenv("PITBOOK_NEW_PIN", bad)
        assert elsewhere("staff pin") == "bad-pin"
    monkeypatch.setenv("PITBOOK_NEW_PIN", "a longer secret")
    elsewhere("staff pin")
    assert elsewhere(BUY_IN) == "wrong-pin"
    assert not any(b"a longer secret" in path.read_bytes() for path in Path(pit.database).parent.iterdir())


def test_the_recovery_code_works_once(database, monkeypatch):
    with Floor(database, "mia") as pit:
        code = pit("init --casino Example --currency usd --timezone UTC --chips 1,5 --manager mia")["recovery_code"]
        monkeypatch.setenv("PITBOOK_RECOVERY_CODE", code.lower().replace("-", " "))
        monkeypatch.setenv("PITBOOK_PIN_MIA", "9999")
        assert pit("staff recover mia")["recovery_code"] not in (code, None)
        assert pit.refused("staff recover mia") == "wrong-pin"
        pit("shift open day")
        pit("audit verify")


def test_a_login_stands_for_the_name_and_the_pin_until_it_expires_or_ends(pit, elsewhere, monkeypatch):
    pit("login bob")
    with monkeypatch.context() as patch:
        patch.delenv("PITBOOK_PIN_BOB")
        assert elsewhere(BUY_IN, None)["position"]
        patch.setenv("PITBOOK_TERMINAL", "another")
        assert (elsewhere(BUY_IN, None), elsewhere(BUY_IN)) == ("no-actor", "pin-needed")
        patch.delenv("PITBOOK_TERMINAL")
        pit.wait(hours=8)
        assert elsewhere(BUY_IN, None) == "pin-needed"
    pit("login bob")
    pit("logout")
    assert elsewhere(BUY_IN, None) == "no-actor"
    pit("audit verify")


def test_dismissal_and_a_change_of_role_hold_at_once(pit, elsewhere):
    pit(BUY_IN)
    elsewhere("staff role bob --role runner", "mia")
    assert pit.refused(BUY_IN) == "not-permitted"
    elsewhere("staff dismiss bob --reason Left", "mia")
    assert pit.refused(BUY_IN) == "dismissed"
    assert pit.refused("staff add Bob --role boss --as mia") == "staff-exists"


def test_the_last_manager_and_a_dealer_at_a_table_cannot_be_spared(pit):
    assert pit.refused("staff dismiss mia --reason Left --as mia") == "last-manager"
    assert pit.refused("staff role dan --role boss --as mia") == "dealer-busy"
    pit("staff role bea --role manager --as mia")
    pit("staff dismiss mia --reason Left --as bea")
    assert pit.refused("staff role bea --role boss --as bea") == "last-manager"


def test_nobody_is_asked_for_a_pin_for_a_command_that_would_be_refused(pit, monkeypatch):
    monkeypatch.delenv("PITBOOK_PIN_BOB")
    asked = []
    pit.session.close()
    pit.session = Session(lambda what, variable: asked.append(what) or "1234", now=lambda: pit.now)
    assert (pit.refused("buy-in BJ9 --seat 1 --cash 100"), asked) == ("unknown-table", [])
    pit(BUY_IN)
    pit(BUY_IN)
    assert asked == ["bob's PIN"]
    assert pit("table show BJ1")["players"][0]["bought"] == "200.00"


def test_pins_are_stored_as_argon2id_with_19_mib_and_two_passes(database):
    assert (
        process(
            "init",
            "--casino",
            "Example",
            "--currency",
            "EUR",
            "--timezone",
            "UTC",
            "--chips",
            "1",
            "--manager",
            "mia",
            "--db",
            database,
        ).returncode
        == 0
    )
    with closing(sqlite3.connect(database)) as connection:
        hashes = dict(connection.execute("SELECT name, hash FROM pins"))
    assert hashes.keys() == {"mia", pins.RECOVERY}
    assert all(hash.startswith("$argon2id$v=19$m=19456,t=2,") for hash in hashes.values())
