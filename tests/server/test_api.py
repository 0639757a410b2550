"""The routes, as another program uses them."""

import asyncio
import json
import os
import re
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import timedelta
from itertools import islice
from pathlib import Path
from threading import Event
from urllib.parse import quote

import pytest

from engine.commands.patrons import EraseDetails, Register
from ledger.api.credentials import Pin, digest
from ledger.api.requests import Request
from ledger.reports.catalogue import QUERIES
from ledger.server import gate, streams
from ledger.server.routes import COMMANDS, SUBSCRIPTIONS
from ledger.service.service import Service
from ledger.state.source import Source
from tests import queries as q
from tests.floor import OPENER, PIN, chips
from tests.postgres import contents, sql
from tests.programs import needs
from tests.served import serving, stop

BUY_IN = "buy-in BJ1 --seat 1 --cash 100"
BOB = {"type": "Pin", "name": "bob", "pin": "730195"}


def buy_in(cash=10_000, actor=BOB, **more):
    return {"command": {"table": "BJ1", "seat": 1, "cash": cash} | more, "actor": actor}


def test_a_buy_in_with_a_key_is_recorded_once_and_the_key_is_the_command_lines(pit, program):
    cage = program()
    first = cage("/v1/commands/BuyIn", buy_in(), {"Idempotency-Key": '"k-1"'})
    assert first == cage("/v1/commands/BuyIn", buy_in(), {"Idempotency-Key": "k-1"})
    assert pit(f"{BUY_IN} --id k-1")["position"] == first[1]["position"] == pit.head
    status, said = cage("/v1/commands/BuyIn", buy_in(500), {"Idempotency-Key": "k-1"})
    assert (status, cage.media_type) == (422, "application/problem+json")
    assert said.items() >= {"type": "urn:pitbook:refusal:id-reused", "status": 422, "exit_status": 3}.items()


@needs("curl", "cut", "openssl")
def test_the_page_with_curl_runs_as_it_is_printed(pit):
    page = (Path(__file__).parents[2] / "docs" / "api.md").read_text()
    given = {"TOKEN": pit("terminal add cage --as mia")["token"], "SERVER": pit.database, "no_proxy": "127.0.0.1"}
    script = "\n".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL))
    said = subprocess.run(["/bin/sh", "-c", script], env=os.environ | given, capture_output=True, text=True).stdout
    event = json.loads(re.search(r"^data: (.*)", said, re.MULTILINE)[1])
    assert (event["terminal"], event["stored"]["amount"], event["text"]) == (
        "cage",
        50_000,
        re.search('"text":"(.*?)"', page)[1],
    )


def test_the_clients_own_keys_are_forgotten_after_a_day_and_others_never(pit):
    pit(f"{BUY_IN} --id mine")
    pit.wait(hours=25)
    pit(BUY_IN)
    pit.server.service.forget_retries(timedelta(days=1))
    assert sql(pit.file, "SELECT (SELECT count(*) FROM retries), key FROM requests") == [(1, "mine")]


def test_a_stranger_gets_nothing_from_any_route(pit, program, monkeypatch):
    monkeypatch.setattr(pit.server.routes.gate, "count_a_stranger", lambda request: None)
    paths = ["/v1/tickets", "/v1/withdrawals", "/v1/commands/BuyIn", "/v1/previews/BuyIn", "/v1/commands/Nothing"]
    paths += [f"/v1/queries/{name}" for name in QUERIES] + [f"/v1/streams/{name}" for name in SUBSCRIPTIONS]
    for stranger in (program.stranger(), program.stranger("podium1", "x" * 43), program.stranger("podium1", "")):
        assert {stranger(path, {})[0] for path in paths} | {
            stranger(path)[0] for path in ("/metrics", "/v1/events")
        } == {401}
    assert stranger("/health")[1].keys() == {"status", "release"}


def test_only_the_service_founds_a_casino_or_writes_in_the_servers_name():
    assert COMMANDS.keys().isdisjoint(
        {"FoundCasino", "RefusePin", "JoinTerminal", "RegisterServer", "NoteStrays", "ReplaceServerKeys"}
    )


def test_reports_and_details_need_someone_with_the_role(pit, program):
    pit("seat BJ1 1 --patron P1")
    cage = program()
    for name, body in (("ReportShift", {}), ("ListEvents", {}), ("ShowPatron", {"patron": "P1"}), ("ListPatrons", {})):
        codes = [
            cage(f"/v1/queries/{name}", body, who)[1].get("code")
            for who in ({}, cage.asking("dan"), cage.asking("ada"))
        ]
        assert codes == ["no-actor", "not-permitted", None]
    assert cage("/v1/events", None, cage.asking("cora"))[0] == 403
    names = [
        cage("/v1/queries/WatchTable", {"table": "BJ1"}, who)[1]["seats"]["1"]["name"]
        for who in ({}, cage.asking("rick"), cage.asking("dan"))
    ]
    assert names == [None, None, "Example Patron"]
    marker = {"command": {"table": "BJ1", "patron": "P1", "amount": 10**6}, "actor": {"type": "Name", "name": "bob"}}
    assert cage("/v1/previews/IssueMarker", marker)[1]["code"] == "pin-needed"


def test_a_first_answer_is_not_for_just_anyone(pit, program):
    pit("patron credit P1 7300 --id night:1 --as mia")
    cage, call = program(), {"command": {"patron": "P1", "credit": 730_000}, "resumes": True}
    assert cage("/v1/queries/ListKeys", {"prefix": "night:"})[1]["code"] == "no-actor"
    assert cage("/v1/queries/ListKeys", {"prefix": "n"}, cage.asking("rick"))[0] == 400
    actors = ({"type": "Name", "name": "mia"}, cage.ticket("rick"), cage.ticket("mia"))
    said = [
        cage("/v1/commands/SetCredit", call | {"actor": each}, {"Idempotency-Key": "night:1"})[1] for each in actors
    ]
    assert [each.get("code") for each in said] == ["pin-needed", "not-permitted", None]


def test_a_request_that_was_given_up_is_never_recorded_afterwards_and_no_other_terminals_is_harmed(pit, program):
    here, cage, key = program(), program("cage"), {"key": "slow"}
    before = contents(pit.file), sql(pit.file, "SELECT * FROM retries")
    assert here("/v1/queries/WasRecorded", key) == (200, False)
    assert (contents(pit.file), sql(pit.file, "SELECT * FROM retries")) == before
    assert [here("/v1/withdrawals", key) for _ in range(2)] == [(200, False)] * 2
    assert [each("/v1/commands/BuyIn", buy_in(), {"Idempotency-Key": "slow"})[0] for each in (here, cage)] == [422, 200]
    assert cage("/v1/withdrawals", key) == cage("/v1/queries/WasRecorded", key) == (200, True)


def test_keys_that_differ_never_stand_for_each_other(pit, program):
    cage = program()
    bob = cage.ticket("bob")

    def sent(key):
        return cage("/v1/commands/BuyIn", buy_in(actor=bob), {"Idempotency-Key": key})[1]

    assert [sent(key)["code"] for key in ("a%FF", "a%FE", b"a\xe9", "%ED%A0%80")] == ["usage"] * 4
    assert len({sent(key)["position"] for key in ("a", 'a"', '"a', '""a""', "a%C3%A9")}) == 5
    assert sent("aé".encode()) == sent("a%C3%A9")


def test_a_large_body_is_not_read_without_the_right_to_send_it(pit, program):
    cage, hotel = program(), program("hotel", "--read-only")

    def before_any_body(sender, path, headers, size=2**25):
        with closing(sender.connect()) as connection:
            connection.request("POST", path, headers=sender.headers | headers | {"Content-Length": str(size)})
            return json.load(connection.getresponse())["code"]

    for path in ("/v1/commands/ImportPatrons", "/v1/previews/ImportPatrons"):
        assert before_any_body(hotel, path, hotel.asking("mia")) == "read-only-terminal"
        tickets = ({}, hotel.asking("mia"), cage.asking("bob"))
        assert [before_any_body(cage, path, each) for each in tickets] == ["pin-needed", "pin-needed", "not-permitted"]
    assert before_any_body(program.stranger(), "/v1/join", {}, 2**16) == "too-large"


@pytest.mark.parametrize("options", ["", "--id list", "--dry-run"])
def test_a_managers_large_import_goes_through(pit, tmp_path, monkeypatch, options):
    (tmp_path / "list.csv").write_text("id,name\n" + "".join(f"Q{n},Example {n}\n" for n in range(100)))
    monkeypatch.setattr(gate, "MOST_BYTES", 2000)
    pit(f"patron import {tmp_path}/list.csv --as mia {options}")
    assert len(pit("patron list")["patrons"]) == (1 if options == "--dry-run" else 101)


def test_a_terminal_cannot_keep_any_number_of_bodies_waiting(pit, program, monkeypatch):
    cage = program("cage")
    monkeypatch.setattr(gate, "MOST_AT_ONCE", 1)
    with closing(cage.connect()) as half:
        half.request("POST", "/v1/queries/ShowFloor", headers=cage.headers | {"Content-Length": "100"})
        while not pit.server.routes.gate._under_way["cage"]:
            Event().wait(0.01)
        assert [each("/v1/queries/GetOverview", {})[0] for each in (cage, program())] == [429, 200]


@pytest.mark.parametrize("name", ["Zoë", "李明"])
def test_any_name_goes_in_the_tickets_header(pit, program, monkeypatch, name):
    monkeypatch.setenv(f"PITBOOK_PIN_{name.upper()}", PIN)
    pit(f"staff add {name} --role auditor --as mia")
    pit(f"log --as {name}")
    cage = program()
    with closing(cage.connect()) as connection:
        connection.request("POST", "/v1/tickets", json.dumps({"type": "Pin", "name": name, "pin": PIN}), cage.headers)
        answered = connection.getresponse().read().decode("ascii")
    written = json.dumps(json.loads(answered), ensure_ascii=False)
    for header in (answered, written.encode(), quote(written), written if name == "Zoë" else answered):
        assert cage("/v1/queries/ListEvents", {}, {"Pitbook-Ticket": header})[0] == 200


def test_a_ticket_or_a_login_ends_with_its_terminals_enrolment(pit, program):
    cage, token = program("cage"), "t" * 43
    bob, login = cage.ticket("bob"), {"type": "Login", "name": "bob", "token": token}
    assert cage("/v1/commands/LogIn", {"command": {"login": digest(token)}, "actor": BOB})[0] == 200
    assert [each("/v1/tickets", login)[0] for each in (cage, program())] == [200, 403]
    pit("terminal revoke cage --as mia")
    cage = program("cage")
    forged = bob | {"signature": cage.ticket("dan")["signature"][:16] + bob["signature"][16:]}
    for actor in (bob, forged, login):
        assert cage("/v1/commands/BuyIn", buy_in(actor=actor))[1]["code"] == "pin-needed"
    assert cage("/v1/queries/ListEvents", {}, {"Pitbook-Ticket": json.dumps(bob)})[1]["code"] == "pin-needed"
    assert cage("/v1/commands/BuyIn", buy_in(actor=cage.ticket("bob")))[0] == 200


def test_an_erasure_that_shares_its_commit_leaves_no_trace(pit):
    service = pit.server.service
    mia = service.authenticate(Pin("mia", "730195"), "podium1")
    requests = [Request(command=each, actor=mia, terminal="podium1") for each in (EraseDetails("P1"), Register("P2"))]
    service.record([service.admit(each, None) for each in requests])
    # Another process reads them, because closing one of them here would drop the server's locks.
    search = "import sys; print(any(b'Example Patron' in open(name, 'rb').read() for name in sys.argv[1:]))"
    files = Path(pit.file).parent.glob("pit.db*")
    assert subprocess.check_output([sys.executable, "-c", search, *files], text=True) == "False\n"


def test_a_long_report_keeps_no_status_waiting(pit, program):
    readers = pit.server.routes.readers
    readers._free = asyncio.Semaphore(0)
    cage = program()
    with closing(cage.connect()) as waiting:
        waiting.request("POST", "/v1/queries/ReportDay", "{}", cage.headers | cage.asking("ada"))
        assert pit("status")["tables"][0]["table"] == "BJ1"
    while "usage" not in [line.get("outcome") for line in pit.server.logged if line.get("kind") == "ReportDay"]:
        Event().wait(0.01)


def test_a_terminal_is_not_told_where_the_database_is(pit, program):
    cage = program()
    cage("/v1/queries/GetOverview", {})
    Path(pit.file).rename(f"{pit.file}.away")
    for status, said in (cage("/health"), cage("/v1/queries/GetOverview", {})):
        assert (status, "pit.db" in str(said)) == (503, False)


def test_a_connection_that_never_asks_is_dropped(pit, program, monkeypatch):
    monkeypatch.setattr("ledger.server.serving.STUCK_SECONDS", 0.2)
    with closing(program.stranger().connect()) as silent:
        silent.connect()
        with suppress(ConnectionResetError):
            assert silent.sock.recv(1) == b""


def test_a_ticket_holds_at_its_own_terminal_and_until_it_ends(pit, program):
    here, there = program(), program("cage")
    bob = here.ticket("bob")
    assert there("/v1/commands/BuyIn", buy_in(actor=bob))[1]["code"] == "pin-needed"
    assert here("/v1/commands/BuyIn", buy_in(actor=bob | {"name": "mia"}))[1]["code"] == "pin-needed"
    assert here("/v1/commands/BuyIn", buy_in(actor=bob))[0] == 200
    pit.wait(hours=8)
    for ticket in (bob, bob | {"until": None}):
        assert here("/v1/commands/BuyIn", buy_in(actor=ticket))[1]["code"] == "pin-needed"


def test_no_route_shows_a_pins_hash_or_an_expected_figure_before_its_count(pit, program):
    """The tray should hold 31,263 and the box 737, and neither is a figure that anyone keyed."""
    for seat, cash in ((1, 400), (2, 337)):
        pit(f"buy-in BJ1 --seat {seat} --cash {cash}")
    cage = program()
    asking = cage.asking("mia")
    given = {"table": "BJ1", "name": "mia", "patron": "P1", "kind": "staff", "day": "2026-06-12"}

    def everything():
        bodies = {name: {f: given[f] for f in kind.__struct_fields__ if f in given} for name, kind in QUERIES.items()}
        said = {name: cage(f"/v1/queries/{name}", body, asking)[1] for name, body in bodies.items()}
        said["events"] = list(islice(cage.stream("/v1/events?first=1", asking), pit.head))
        return {name: json.dumps(each) for name, each in said.items()}

    def showing(*figures):
        return [name for name, said in everything().items() if any(figure in said for figure in figures)]

    assert showing("argon2", "31263.00", "31,263", ": 3126300") == []
    pit(f"table close BJ1 --chips {chips(OPENER - 700)} --sign dan")
    assert showing('"737.00"', " 737.00", ": 73700") == []
    pit("drop count BJ1 --cash 700 --as cora --sign cole")
    assert "ReportShift" in showing('"737.00"')


@pytest.mark.parametrize(
    ("name", "command", "code"),
    [
        ("BuyIn", {"table": "BJ1", "seat": 1, "cash": -500}, "usage"),
        ("BuyIn", {"table": "BJ1", "seat": 1, "cash": 5.5}, "usage"),
        ("BuyIn", {"table": "BJ1", "seat": 150, "cash": 500}, "usage"),
        ("CountTray", {"table": "BJ1", "chips": [[700, 1]]}, "bad-chips"),
        ("CountTray", {"table": "BJ1", "chips": [[500, 1], [500, 2]]}, "bad-chips"),
        ("CountTray", {"table": "BJ1", "chips": [[500, 1], [2500, 2]]}, "bad-chips"),
        ("CountTray", {"table": "BJ1", "chips": [[500, -1]]}, "usage"),
        ("ChangeSettings", {"changes": {"controls": "lax"}}, "bad-setting"),
        ("ChangeSettings", {"changes": {"large_cash": -1}}, "bad-setting"),
        ("ChangeSettings", {"changes": {"pin_tries": "many"}}, "bad-setting"),
        ("ChangeSettings", {"changes": {"colour": 1}}, "bad-setting"),
    ],
)
def test_figures_that_the_command_line_could_not_send_are_refused(pit, program, name, command, code):
    head = pit.head
    said = program()(f"/v1/commands/{name}", {"command": command, "actor": BOB | {"name": "mia"}})[1]
    assert (said["code"], pit.head) == (code, head)


def test_a_stream_resumes_from_any_event_with_no_gap(pit, program, monkeypatch):
    monkeypatch.setattr(streams, "BACKLOG", 3)
    first = pit("play BJ1 1=10 T 9 T stand 9")["position"]
    pit(BUY_IN)
    cage = program()
    asking = cage.asking("ada")
    live = cage.stream(f"/v1/events?first={first}", asking)
    pit("play BJ1 1=10 A 9 K")
    ids = "SELECT position || '.' || number || ':' || entries.hash, type FROM events JOIN entries USING (position)"
    stored = sql(pit.file, f"{ids} WHERE position >= {first} ORDER BY position, number")
    assert [(each["id"], each["data"]["type"]) for each in islice(live, len(stored))] == stored
    for place in (0, 3, len(stored) - 2):
        resumed = cage.stream("/v1/events", asking | {"Last-Event-ID": stored[place][0]})
        assert [each["id"] for each in islice(resumed, len(stored) - place - 1)] == [
            id for id, _ in stored[place + 1 :]
        ]
    assert (
        next(cage.stream("/v1/events?types=ChipsBought", asking | {"Last-Event-ID": "0"}))["data"]["stored"]["amount"]
        == 10_000
    )


def test_a_follower_goes_on_after_a_restart_with_nothing_missed(pit, direct):
    events = pit.session.follow(q.FollowEvents(limit=1))
    assert next(events).type == "TableOpened"
    stop(pit.server)
    direct("note Meanwhile")
    with serving(pit.file, lambda: pit.now, int(pit.database.rpartition(":")[2])), closing(events):
        pit("table limits BJ1 --min 10")
        assert [each.type for each in islice(events, 2)] == ["PitNoted", "LimitsChanged"]


def test_commands_that_wait_share_a_commit_and_one_that_fails_takes_no_other_down(pit, program, monkeypatch):
    cage, record, groups = program(), Service.record, []
    bob, waiting = cage.ticket("bob"), pit.server.routes.committer

    def with_a_bug(service, jobs):
        groups.append(len(jobs))
        if any(job.request.command.cash == 1300 for job in jobs):
            raise ZeroDivisionError
        return record(service, jobs)

    monkeypatch.setattr(Service, "record", with_a_bug)
    with closing(Source(pit.file)) as source, ThreadPoolExecutor(8) as pool:
        with source.writing():
            sent = [pool.submit(cage, "/v1/commands/BuyIn", buy_in(100, bob))]
            while not groups:
                Event().wait(0.01)
            sent += [pool.submit(cage, "/v1/commands/BuyIn", buy_in(cash, bob)) for cash in (200, 1300, 7, 400)]
            while len(waiting._waiting) < 4:
                Event().wait(0.01)
        assert [each.result()[0] for each in sent] == [200, 200, 500, 409, 200]
    assert (groups[:2], pit("table show BJ1")["players"][0]["bought"]) == ([1, 4], "7.00")
    pit.server.logged[:] = [line for line in pit.server.logged if line.get("error") != "ZeroDivisionError"]
    pit("audit verify")


def test_requests_past_the_size_or_the_rate_are_refused(pit, program, monkeypatch):
    cage = program()
    with closing(cage.connect()) as connection:
        connection.request("POST", "/v1/commands/BuyIn", headers=cage.headers | {"Content-Length": str(10**10)})
        assert connection.getresponse().status == 413
    assert cage("/v1/queries/ShowFloor", b"[" * 100_000)[0] == 400
    door = pit.server.routes.gate
    monkeypatch.setattr(door, "_of_a_terminal", gate.Rate(2, lambda: 0))
    assert [cage("/v1/queries/GetOverview", {})[0] for _ in range(3)] == [200, 200, 429]


def test_stuck_clients_hold_up_nobody(pit, program):
    cage = program()
    with socket.create_connection(("127.0.0.1", pit.server.socket.getsockname()[1])), closing(cage.connect()) as slow:
        slow.request("POST", "/v1/commands/BuyIn", headers=cage.headers | {"Content-Length": "100"})
        unread = cage.stream("/v1/events?first=1", cage.asking("ada"))
        assert pit(BUY_IN)["position"] == pit.head
        assert next(unread)["id"].startswith("1.1:")
        unread.close()


def test_another_release_or_route_gets_a_clear_answer(pit, program):
    cage = program()
    said = cage("/v1/queries/ShowFloor", {}, {"Pitbook-Release": "2.0.0"})[1]
    assert (said["code"], said["exit_status"], "2.0.0" in said["detail"]) == ("other-release", 5, True)
    assert cage("/v1/queries/ShowFloor", {}, {"Pitbook-Release": "1.2.9"})[0] == 200
    assert cage("/v1/queries/ShowFloor", {}, {"Pitbook-Release": "1.1.0"})[1]["code"] == "other-release"
    assert cage("/v2/queries/ShowFloor", {})[1]["code"] == "no-route"
    assert "Did you mean BuyIn" in cage("/v1/commands/buyin", {})[1]["detail"]


def test_it_counts_and_logs_each_request_and_never_a_secret(pit, program, monkeypatch):
    monkeypatch.setenv("PITBOOK_PIN_EVE", "opensesame")
    pit.refused(f"{BUY_IN} --as eve")
    position = pit(BUY_IN)["position"]
    assert 'pitbook_requests_total{outcome="wrong-pin",route="/v1/tickets"} 1.0' in program()("/metrics")[1]
    line = next(line for line in pit.server.logged if line.get("position") == position)
    assert (line["kind"], line["terminal"], line["actor"], line["outcome"]) == ("BuyIn", "podium1", "bob", "done")
    assert not any(word in str(pit.server.logged) for word in ("opensesame", "Example Patron"))
