import socket
import sys

import pytest

from cli.main import main
from tests.floor import Floor
from tests.postgres import only_postgresql

SECRET = "hunter2"


@pytest.fixture
def nobody_listens():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


def everything_said(capsys, *arguments):
    statuses = {main([*arguments, *more]) for more in (["--logs", "plain"], ["--json", "--logs", "json"])}
    return *statuses, "".join(capsys.readouterr())


@pytest.mark.parametrize(
    ("spelling", "status"),
    [
        ("postgresql://pit:{secret}@{place}/pit", 5),
        ("postgres://pit:{secret}%40@{place}/pit", 5),
        ("postgresql+psycopg2://pit:a/{secret}@{place}/pit", 5),
        ("postgresql://pit@{place}/pit?password={secret}", 5),
        ("postgresql://pit@{place}/pit?{secret}=1", 2),
        ("postgresql://pit:a@{secret}@{place}/pit", 2),
        ("postgresql://pit:a@{secret}?b@{place}/pit", 2),
        ("postgresql://pit:{secret}/pit", 2),
        ("postgresql:/pit:{secret}@{place}/pit", 2),
        ("pit:{secret}@{place}/pit", 2),
        ("mysql://pit:{secret}@{place}/pit", 2),
        ("host={place} password = {secret}", 2),
    ],
)
def test_no_spelling_of_an_address_shows_its_password(capsys, nobody_listens, spelling, status):
    ended, said = everything_said(capsys, "status", "--db", spelling.format(secret=SECRET, place=nobody_listens))
    assert ended == status
    assert SECRET not in said


@only_postgresql
def test_no_command_shows_the_password(capsys, cluster, database, fresh, tmp_path):
    with Floor(database) as floor:
        said = floor.screen("init --casino C --currency EUR --timezone UTC --chips 1,5 --manager mia")
    wrong = database.replace(cluster.password, SECRET)
    for line in (
        f"doctor --db {database}",
        f"rebuild --db {database}",
        f"db upgrade --db {database}",
        f"backup {tmp_path} --db {database}",
        f"backup {database} --db {database}",
        f"restore {database} --db {database}",
        f"copy {fresh('postgresql')} --db {database}",
        f"copy {wrong} --db {database}",
        f"status --db {wrong}",
        f"status --db {database}x",
    ):
        said += everything_said(capsys, *line.split())[-1]
    assert "password authentication failed" in said
    assert cluster.password not in said
    assert SECRET not in said


def test_a_missing_driver_is_named_with_its_remedy(capsys, monkeypatch, nobody_listens):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    status, said = everything_said(capsys, "status", "--db", f"postgresql://{nobody_listens}/pit")
    assert status == 5
    assert "driver-missing" in said
    assert "[postgres]" in said


def test_an_empty_database_is_not_made_into_a_casino_by_looking(database, kind, tmp_path):
    with Floor(database) as floor:
        for line in ("status", "doctor", "rebuild", "db upgrade", f"backup {tmp_path}", f"copy {tmp_path}/to.db"):
            assert floor.refused(line, 5) == "no-database"
    assert not list(tmp_path.iterdir())


def test_a_server_must_speak_utf8(cluster):
    cluster.sql("CREATE DATABASE latin TEMPLATE template0 ENCODING 'LATIN1'")
    with Floor(cluster.url("latin")) as floor:
        line = "init --casino C --currency EUR --timezone UTC --chips 1,5 --manager mia"
        assert floor.refused(line, 2) == "bad-setting"
