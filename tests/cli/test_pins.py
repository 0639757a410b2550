"""How a terminal comes by a PIN: from the environment, a prompt or its login file."""

import sqlite3
from contextlib import closing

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


def test_a_script_tries_a_wrong_pin_once(pit, monkeypatch):
    monkeypatch.setenv("PITBOOK_PIN_EVE", "0000")
    assert [pit.refused(f"{BUY_IN} --as eve") for _ in range(9)] == ["wrong-pin"] * 9
    assert len(pit("log --type PinRefused")["events"]) == 1


def test_a_terminal_that_took_a_pin_needs_it_again_after_a_reset(pit, elsewhere, monkeypatch):
    pit(f"{BUY_IN} --as dan")
    monkeypatch.setenv("PITBOOK_NEW_PIN", "582904")
    elsewhere("staff reset-pin dan --sign bob", "mia")
    assert pit.refused(f"{BUY_IN} --as dan") == "wrong-pin"
    monkeypatch.setenv("PITBOOK_PIN_DAN", "582904")
    assert elsewhere(BUY_IN, "dan")["position"]


def test_a_script_changes_a_pin_and_recovers_one_from_the_environment(database, monkeypatch):
    with Floor(database, "mia") as pit:
        code = pit("init --casino Example --currency usd --timezone UTC --chips 1,5 --manager mia")["recovery_code"]
        monkeypatch.setenv("PITBOOK_RECOVERY_CODE", code)
        monkeypatch.setenv("PITBOOK_PIN_MIA", "418073")
        assert pit("staff recover mia")["recovery_code"] not in (code, None)
        monkeypatch.setenv("PITBOOK_NEW_PIN", "582904")
        changed = pit("staff pin --id a")
        assert pit("staff pin --id a") == changed
        monkeypatch.setenv("PITBOOK_PIN_MIA", "582904")
        pit("shift open day")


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


def test_nobody_is_asked_for_a_pin_for_a_command_that_would_be_refused(pit, monkeypatch, client):
    monkeypatch.delenv("PITBOOK_PIN_BOB")
    asked = []
    pit.session.close()
    pit.session = Session(lambda what, variable: asked.append(what) or "730195", now=lambda: pit.now)
    assert pit.refused("buy-in BJ9 --seat 1 --cash 100 --sign dan") == "unknown-table"
    assert asked == (["bob's PIN"] if client == "server" else [])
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
