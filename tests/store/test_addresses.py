import socket
import sys
from pathlib import Path
from urllib.parse import quote

import pytest
from psycopg.conninfo import conninfo_to_dict
from sqlalchemy import event

from cli.main import main
from ledger.store.database import backend_for
from tests.floor import Floor
from tests.postgres import contents, new_cluster, only_postgresql, only_sqlite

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
        ("postgresql://pit:{secret}@{place},{place}/pit", 5),
        ("postgresql://pit@{place},{place}/pit?password={secret}", 5),
        ("postgresql://pit:{secret}@%2Fno%2Fsuch%2Ffolder/pit", 5),
        ("postgresql://pit:{secret},{place}/pit", 2),
        ("postgresql://pit:{secret}@{place},127.0.0.1:99999/pit", 2),
        ("postgresql://pit:{secret}@{place},[::1/pit", 2),
        ("postgresql://pit:{secret}@{place},a..b/pit", 2),
        ("postgresql://pit:{secret}@/pit?host=a..b", 2),
        ("postgresql://pit:{secret}@{place}/pit%00?sslmode=require", 2),
        ("postgresql://pit:{secret}@{place}/pit?application_name=\udcff", 2),
        ("postgresql://pit%3A{secret}%40{place}/pit", 2),
        ("postgresql://{place}/pit?password=a@{secret}..", 2),
        ("postgresql://{place}/pit&password={secret}", 2),
        ("sqlite://pit:{secret}@/pit.db", 2),
        ("sqlite:///pit.db?key={secret}", 2),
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


@pytest.mark.parametrize(
    ("spelling", "identity"),
    [
        ("postgres://pit:secret@db:5432/pit?sslmode=require", "postgresql://pit@db:5432/pit"),
        ("postgresql+psycopg://a%40b@DB:05432/my%20pit%3F", "postgresql://a%40b@DB:5432/my pit%3F"),
        ("postgresql://[::1]:5433/pit", "postgresql://[::1]:5433/pit"),
        ("postgresql://[fe80::1%eth0]", "postgresql://[fe80::1%eth0]"),
        ("postgresql://:secret@:5433/", "postgresql://@:5433/"),
        ("postgresql://pit@/pit?host=/run/postgresql", "postgresql://pit@/pit"),
        ("postgresql:///pit?host=a:1&host=b:2", "postgresql:///pit"),
        ("postgresql://a,b/pit", "postgresql://a,b/pit"),
        ("postgresql://a,b:5433/pit", "postgresql://a,b:5433/pit"),
    ],
)
def test_an_address_keeps_the_identity_that_its_logins_were_stored_under(spelling, identity):
    assert backend_for(spelling).identity == identity


@pytest.mark.parametrize(
    "place",
    [
        "a:1,b:2/pit",
        "a,b:2/pit",
        "a:1,b:/pit",
        "[::1]:1,[::1],c:3/pit",
        "[fe80::1%25eth0]:1/pit",
        "%2Frun%2fpost%20gres:1/pit",
        "%2Frun,b:2/pit",
        "%40abstract/pit",
        "a:1,b:2/pit?host=c,d",
    ],
)
def test_hosts_and_ports_are_read_as_libpq_reads_them(place):
    engine = backend_for(f"postgresql://pit@{place}").engine()
    ours, libpqs = engine.dialect.create_connect_args(engine.url)[1], conninfo_to_dict(f"postgresql://pit@{place}")
    assert (ours["host"], str(ours.get("port"))) == (libpqs["host"], str(libpqs.get("port")))


@only_postgresql
def test_a_list_of_hosts_leads_to_the_first_that_answers(casino, cluster, database, nobody_listens):
    server = f"127.0.0.1:{cluster.port}"
    for address in (
        database.replace(server, f"{nobody_listens},{server}"),
        database.replace(server, f"{server},{nobody_listens}"),
        database.replace(server, "") + f"?host=127.0.0.1,127.0.0.1&port={cluster.port}",
    ):
        casino(f"patron add P{casino.head} --name Patron --as mia --db {address}")
    wrong = database.replace(server, f"{server},{nobody_listens}").replace(cluster.password, SECRET)
    assert "password authentication failed" in casino(f"status --db {wrong}", 5)["error"]["message"]


def test_a_socket_folder_is_a_host():
    with new_cluster() as server:
        server.settings["unix_socket_directories"] = str(server.folder)
        server.restart()
        folder = quote(str(server.folder), safe="")
        with Floor(server.new_database().replace("127.0.0.1", folder)) as floor:
            assert floor.found()("doctor")["database"] == f"postgresql://postgres@{folder}:{server.port}/pit1"


@only_sqlite
def test_a_read_only_url_reads_and_never_writes(pit, database, tmp_path):
    backup = Path(pit(f"backup {tmp_path}/backup.db")["target"])
    before = contents(database)
    for file in (database, backup):
        with Floor(f"sqlite:///{file}?mode=ro") as reader:
            reader.now = pit.now
            assert reader.head == pit.head
            for line in ("audit verify", "doctor", "report shift"):
                reader(line)
            for line in ("buy-in BJ1 --seat 1 --cash 5", "patron erase P1 --as mia", "rebuild"):
                assert reader.refused(line, 5) == "database-read-only"
    new = f"sqlite:///{tmp_path}/new.db?mode=ro"
    for line in (
        f"init --casino C --currency EUR --timezone UTC --chips 1,5 --manager mia --db {new}",
        f"restore {backup} --db {new}",
        f"copy {new}",
    ):
        assert pit.refused(line, 5) == "database-read-only"
    assert contents(database) == before
    assert list(tmp_path.iterdir()) == [backup]


@only_sqlite
@pytest.mark.parametrize(
    "spelling",
    [
        "sqlite:///{file}?immutable=1",
        "sqlite:///{file}?mode=memory",
        "sqlite:///{file}?mode=",
        "sqlite:///{file}?ro",
        "sqlite:///{file}?mode=ro&timeout=1",
        "sqlite:///{file}%00",
        "sqlite://elsewhere/{file}",
        "sqlite://:5432/{file}",
        "sqlite+pysqlcipher:///{file}",
    ],
)
def test_no_part_of_an_sqlite_url_is_ignored(casino, database, spelling):
    assert casino.refused(f"shift open day --db {spelling.format(file=database)}", 2) == "usage"
    casino(f"shift open day --db sqlite:///{database}")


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


@pytest.mark.parametrize(
    ("place", "environment", "mode"),
    [
        ("db.example/pit", {}, "verify-full"),
        ("192.0.2.7:5433/pit", {"PGSSLMODE": "disable"}, "verify-full"),
        ("127.0.0.1,db.example/pit", {}, "verify-full"),
        ("127.0.0.1.example/pit", {}, "verify-full"),
        ("localhost/pit?host=db.example", {}, "verify-full"),
        ("localhost/pit?hostaddr=192.0.2.7", {}, "verify-full"),
        ("/pit", {"PGHOST": "db.example"}, "verify-full"),
        ("/pit?service=pit", {}, "verify-full"),
        ("db.example/pit?sslmode=disable", {}, "disable"),
        ("db.example/pit?sslmode=require", {}, "require"),
        ("localhost,127.0.0.2,[::1],%2Frun/pit", {"PGHOST": "db.example"}, None),
        ("/pit?host=localhost:1&host=127.0.0.1:2", {}, None),
        ("/pit", {}, None),
    ],
)
def test_another_machine_must_prove_itself_unless_the_address_says_otherwise(monkeypatch, place, environment, mode):
    for name in ("PGHOST", "PGHOSTADDR", "PGSERVICE"):
        monkeypatch.delenv(name, raising=False)
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    engine = backend_for(f"postgresql://pit@{place}").engine()

    @event.listens_for(engine, "do_connect")
    def connect_to_nothing(dialect, record, arguments, options):
        raise LookupError(options.get("sslmode"))

    with pytest.raises(LookupError) as asked:
        engine.connect()
    assert asked.value.args == (mode,)


@only_postgresql
def test_another_machine_without_tls_is_refused_with_the_way_on(casino, database, monkeypatch):
    monkeypatch.setattr("ledger.store.postgres.is_on_this_machine", lambda url: False)
    with Floor(database) as floor:
        assert "sslrootcert=FILE" in floor("status", 5)["error"]["message"]
    casino(f"status --db {database}?sslmode=disable")
