"""A log that is restored under those who follow it, remember it, or were shut out of it."""

import json
from contextlib import closing, contextmanager

import pytest

from cli.client import heads
from engine.refusal import Refusal
from ledger.api import queries as q
from ledger.service import subscriptions
from tests.floor import Floor
from tests.postgres import drop_guard, sql
from tests.served import serving, stop

BUY_IN = "buy-in BJ1 --seat 1 --cash 100"
both_doors = pytest.mark.parametrize("client", ["direct", "server"])


@contextmanager
def restored(pit, backup):
    """The backup takes the casino's place, and its server, if it has one, is started again."""
    if server := getattr(pit, "server", None):
        stop(server)
    said = pit(f"restore {backup} --replace")
    with Floor(pit.database) as again:
        again.now = pit.now
        if server is None:
            yield again, said
            return
        with serving(pit.file, lambda: again.now, int(pit.database.rpartition(":")[2])) as again.server:
            yield again, said


@pytest.fixture
def backup(pit, tmp_path):
    return lambda: pit(f"backup {tmp_path}/")["target"]


@both_doors
def test_a_place_that_the_log_does_not_have_is_refused(pit):
    (last,) = pit("log --limit 1")["events"]
    position, hash = last["position"], last["hash"]
    assert hash == pit("status")["head"]["hash"]
    assert pit(f"log --from {position}:{hash}")["events"][-1] == last
    assert pit(f"log --from {position + 1}")["events"] == []
    for start in (position + 2, f"{position + 1}:{hash}", f"{position - 1}:{hash}"):
        assert [pit.refused(f"log --from {start} {how}") for how in ("", "--follow")] == ["unknown-position"] * 2
    assert [pit.refused(f"log --from {start}", 2) for start in (0, "1:abc", "9" * 19)] == ["usage"] * 3


def test_a_stream_does_not_go_on_from_an_event_that_was_lost(pit, program, backup):
    cage = program()
    asking, file = cage.asking("ada"), backup()
    kept = next(cage.stream(f"/v1/events?first={pit.head}", asking))["id"]
    position = pit(BUY_IN)["position"]
    lost = next(cage.stream(f"/v1/events?first={position}", asking))["id"]
    with restored(pit, file) as (again, _):
        assert cage("/v1/events", None, asking | {"Last-Event-ID": str(position)})[0] == 409
        again("note First"), again("note Second")
        assert cage("/v1/events", None, asking | {"Last-Event-ID": lost})[1]["code"] == "unknown-position"
        assert next(cage.stream("/v1/events", asking | {"Last-Event-ID": kept}))["data"]["stored"]["note"] == "First"


@both_doors
def test_a_follower_is_told_when_the_log_goes_back_beneath_it(pit, monkeypatch):
    """As when a standby that lagged is promoted."""
    monkeypatch.setattr(subscriptions, "POLL", 0)
    pit("note Lost")
    with closing(pit.session.follow(q.FollowEvents(limit=1))) as events:
        position = next(events).position
        while getattr(pit, "server", None) and pit.server.routes.feed.news.position < position:
            pit("status")
        drop_guard(pit.file, "entries_no_update")
        sql(pit.file, f"UPDATE entries SET hash = 'another' WHERE position = {position}")
        with pytest.raises(Refusal) as ended:
            next(events)
    assert ended.value.code == "unknown-position"


@both_doors
@pytest.mark.parametrize(("first_line", "status"), [(BUY_IN, 0), ("table show BJ9", 3)])
def test_a_terminal_says_once_that_the_log_has_gone_back(pit, backup, monkeypatch, first_line, status):
    monkeypatch.setattr(heads, "EVERY_SECONDS", 0)
    file, pit.session.heads = backup(), heads.Heads()
    seen = pit("note Lost")["position"]
    with restored(pit, file) as (again, _):
        assert f"gone back: this terminal saw entry {seen}," in again(first_line, status)["warnings"][0]
        assert again(BUY_IN)["warnings"] == []


def test_a_restore_does_not_let_a_revoked_terminal_back_in(pit, program, backup):
    cage, token = program("cage"), pit("terminal add late --as mia")["token"]
    file = backup()
    pit("terminal revoke cage --as mia"), pit("terminal revoke late --as mia")
    with restored(pit, file) as (again, said):
        assert "cage, late" in said["warnings"][-1].replace(" and ", ", ")
        assert cage("/v1/queries/GetOverview", {})[0] == 401
        assert program.stranger()("/v1/join", {"token": token, "secret": "x" * 32})[1]["code"] == "bad-token"
        assert "revoked-before-a-restore" in json.dumps(again.server.logged)
        again("terminal revoke cage --as mia")
        token = again("terminal add cage --as mia")["token"]
        assert program.stranger()("/v1/join", {"token": token, "secret": "y" * 32})[0] == 200
        assert program.stranger("cage", "y" * 32)("/v1/queries/GetOverview", {})[0] == 200


def test_a_server_whose_file_was_replaced_says_so_and_records_nothing(pit, program, backup):
    head = pit(f"restore {backup()} --replace")["head"]["position"]
    status, said = program()("/health")
    assert (status, said["code"], pit.refused(BUY_IN, 5)) == (503, "database-replaced", "database-replaced")
    assert sql(pit.file, "SELECT max(position) FROM entries") == [(head,)]
