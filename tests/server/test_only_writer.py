"""`settings set --writers server`, against someone who has the database and not the server's key."""

import re
import shutil
from contextlib import contextmanager
from hashlib import sha256
from unittest import mock

import pytest

from engine.refusal import Refusal
from ledger.service.only_writer import OnlyWriter
from tests.floor import Floor
from tests.postgres import sql
from tests.served import direct_only, enrol, serving, stop

BUY_IN = "buy-in BJ1 --seat 1 --cash 100"


@pytest.fixture
def served(pit):
    pit("settings set --writers server --as mia")
    pit(BUY_IN)
    return pit


@contextmanager
def own_copy_of_pitbook():
    """With the refusal taken out, so that what it writes is well formed in every way."""
    with mock.patch.object(OnlyWriter, "check"):
        yield


def strays(floor, options=""):
    findings = floor.attempt(f"audit verify {options}")[1]["findings"]
    assert {each["kind"] for each in findings} <= {"stray-entries"}
    return [each["position"] for each in findings]


def test_a_direct_write_is_refused_and_reading_goes_on(served, direct, monkeypatch):
    head = direct.head
    for line in (BUY_IN, f"{BUY_IN} --id a", "settings set --writers any --as mia", "terminal add x --as mia"):
        assert direct.refused(line) == "server-only"
    monkeypatch.setenv("PITBOOK_PIN_EVE", "0000")
    assert direct.refused(f"{BUY_IN} --as eve") == "server-only"
    assert (direct.head, strays(direct)) == (head, [])
    served("settings set --writers any --as mia")
    direct(BUY_IN)
    served("settings set --writers server --as mia")
    served(BUY_IN)
    assert strays(direct) == []


def test_a_well_formed_entry_is_a_finding_before_and_after_the_server_writes_on(served, direct, tmp_path):
    with own_copy_of_pitbook():
        forged = direct(BUY_IN)["position"]
    assert strays(direct) == [forged]
    served(BUY_IN)
    direct("rebuild")
    direct(f"backup {tmp_path}/copy.db")
    assert strays(served) == strays(direct, "--shift day") == strays(direct, f"--db {tmp_path}/copy.db") == [forged]
    assert "stray-entries" in [line["kind"] for line in served("report exceptions")["exceptions"]]
    known = re.search(r"--known (\S+)", served.screen("audit verify"))[1]
    assert [each["position"] for each in served(f"audit verify --known {known}")["known"]] == [forged]
    with own_copy_of_pitbook():
        later = direct(BUY_IN)["position"]
    assert strays(served, f"--known {known}") == [later]


def test_switching_it_off_and_on_again_hides_nothing(served, direct):
    with own_copy_of_pitbook():
        forged = direct("settings set --writers any --as mia")["position"]
    direct(BUY_IN)
    direct("settings set --writers server --as mia")
    served(BUY_IN)
    assert strays(direct) == [forged]


@pytest.mark.parametrize(
    "cover",
    [
        "DELETE FROM signed_heads",
        "UPDATE signed_heads SET (position, hash) = (SELECT max(position), hash FROM entries)",
        "UPDATE signed_heads SET signature = 'x'",
    ],
)
def test_tampering_with_the_signature_hides_nothing(served, direct, cover):
    first_signed = served.head
    with own_copy_of_pitbook():
        direct(BUY_IN)
    sql(served.file, cover)
    assert strays(direct)[-1] == first_signed
    served(BUY_IN)
    assert strays(direct)[-1] == first_signed


def test_a_secret_that_is_put_into_a_lookup_opens_nothing(served, program):
    was = served("log --type TerminalJoined")["events"][0]["stored"]["secret"]
    sql(served.file, f"UPDATE lookups SET state = replace(state, '{was}', '{sha256(b'mine').hexdigest()}')")
    assert program.stranger("podium1", "mine")("/v1/queries/GetOverview", {})[0] == 401


def test_a_lost_key_has_a_way_back_that_stays_on_the_record(served, direct, tmp_path, monkeypatch):
    stop(served.server)
    monkeypatch.setenv("PITBOOK_SERVER_KEYS", str(tmp_path / "new"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    assert direct.refused("serve --listen 127.0.0.1:0") == "other-keys"
    assert direct.refused("terminal rekey --reason Lost --as mia") == "signature-needed"
    with pytest.raises(Refusal, match="not the keys"), serving(direct.file, lambda: served.now):
        pass
    replaced = direct("terminal rekey --reason Lost --as mia --sign ada")["position"]
    assert direct("terminal list")["terminals"][0]["status"] == "outdated"
    with serving(direct.file, lambda: served.now) as server, Floor(server.address) as podium:
        enrol(direct, server.address)
        podium("settings set --writers server --as mia")
        podium(BUY_IN)
    assert strays(direct) == [replaced]


def test_a_new_certificate_with_the_same_signing_key_is_no_finding(served, direct, tmp_path, monkeypatch):
    (tmp_path / "new").mkdir()
    shutil.copy(served.server.keys.folder / "signing.key", tmp_path / "new")
    monkeypatch.setenv("PITBOOK_SERVER_KEYS", str(tmp_path / "new"))
    direct("terminal rekey --reason Renewed --as mia --sign ada")
    assert strays(direct) == []


def test_revoking_the_last_terminal_warns_and_has_a_way_back(served, direct):
    assert "No terminal is left" in served("terminal revoke podium1 --as mia")["warnings"][0]
    direct("terminal rekey --reason Revoked --as mia --sign ada")
    assert (direct("terminal add podium1 --as mia")["terminal"], strays(direct)) == ("podium1", [])


@direct_only
def test_the_server_is_the_only_writer_once_a_terminal_that_can_record_has_joined(pit, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    with serving(pit.file, lambda: pit.now) as server:
        enrol(pit, server.address, "hotel", "--read-only")
        pit(BUY_IN)
        enrol(pit, server.address)
        assert pit.refused(BUY_IN) == "server-only"
        pit(f"{BUY_IN} --db {server.address}")
    assert pit("audit verify")["verified"]
