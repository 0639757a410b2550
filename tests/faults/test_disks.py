import json
import resource
import shutil
from pathlib import Path
from random import Random

import pytest

from tests.faults.kit import PUSH, bound_by_file_modes, buy_in, fill_up, nothing_lost_or_doubled, small_disk
from tests.floor import Floor, process
from tests.postgres import contents, new_cluster, only_postgresql, only_sqlite, sql

SCRIPT = [f"play BJ1 {PUSH} --id {number}" for number in range(60)]
INIT = "init --casino C --currency EUR --timezone UTC --chips 1,5 --manager mia"


def until_the_disk_is_full(floor):
    answers = []
    for line in SCRIPT:
        status, answer = floor.attempt(line)
        if status:
            assert (status, answer["error"]["code"]) == (5, "disk-full")
            return answers
        answers.append(answer)
    pytest.fail("The disk never filled.")


def carries_on(floor, since, heard):
    nothing_lost_or_doubled(floor.database, since, heard)
    again = [floor(line) for line in SCRIPT]
    assert again[: len(heard)] == heard
    nothing_lost_or_doubled(floor.database, since, again)


def with_files_up_to(size, *arguments, **options):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    return [json.loads(line) for line in process(*arguments, "--json", preexec_fn=limit, **options).stdout.splitlines()]


@only_sqlite
def test_a_full_disk_under_sqlite(pit, tmp_path):
    with small_disk(tmp_path, "8m") as mounted, Floor(str(tmp_path / "pit.db")) as floor:
        since, floor.now = pit(f"copy {floor.database}")["head"]["position"], pit.now
        if mounted:
            ballast = fill_up(tmp_path, leaving=200_000)
            heard = until_the_disk_is_full(floor)
            ballast.unlink()
        else:
            line = ("run", "-", "--as", "bob", "--db", floor.database)
            *heard, last = with_files_up_to(200_000, *line, input="\n".join(SCRIPT))
            assert last["error"]["code"] == "disk-full"
        assert heard
        carries_on(floor, since, heard)


@only_sqlite
def test_a_full_disk_under_postgresql(pit):
    with new_cluster() as server, Floor(server.new_database()) as floor:
        since, floor.now = pit(f"copy {floor.database}")["head"]["position"], pit.now
        disk = server.folder / "disk"
        disk.mkdir()
        with small_disk(disk, "2m") as mounted:
            if mounted:
                shutil.chown(disk, server.data.stat().st_uid)
                server.sql(f"CREATE TABLESPACE small LOCATION '{disk}'")
                sql(floor.database, "ALTER TABLE entries SET TABLESPACE small")
                ballast = fill_up(disk, leaving=8192)
                heard = until_the_disk_is_full(floor)
                ballast.unlink()
            else:
                # Without a disk of its own to fill, the server can only be made to say that it is full.
                body = "BEGIN RAISE disk_full; END"
                sql(floor.database, f"CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS '{body}'")
                sql(floor.database, "CREATE TRIGGER no_room AFTER INSERT ON requests EXECUTE FUNCTION no_room()")
                heard = until_the_disk_is_full(floor)
                sql(floor.database, "DROP FUNCTION no_room CASCADE")
            carries_on(floor, since, heard)


def test_a_backup_that_does_not_fit_leaves_no_file(casino, database, tmp_path):
    with small_disk(tmp_path, "40k") as mounted:
        line = f"backup {tmp_path} --db {database}"
        (answer,) = [casino(line, 5)] if mounted else with_files_up_to(40_000, *line.split())
        assert answer["error"]["code"] == "disk-full"
        assert not list(tmp_path.iterdir())


@only_sqlite
def test_a_read_only_file_is_refused_and_a_backup_is_read_in_a_read_only_folder(pit, database, tmp_path):
    since, backup = pit.head, Path(pit(f"backup {tmp_path}")["target"])
    pit.session.close()
    modes = {backup: 0o400, tmp_path: 0o500, Path(database): 0o400, Path(database).parent: 0o500}
    for path, mode in modes.items():
        path.chmod(mode)
    try:
        for file in (database, backup):
            status, answer = bound_by_file_modes(*buy_in().split(), "--as", "bob", "--db", file)
            assert (status, answer["error"]["code"]) == (5, "database-read-only")
        assert bound_by_file_modes("audit", "verify", "--db", backup)[0] == 0
        assert bound_by_file_modes(*INIT.split(), "--db", tmp_path / "new" / "pit.db")[0] == 5
    finally:
        for path, mode in modes.items():
            path.chmod(mode | 0o200)
    nothing_lost_or_doubled(database, since, [pit(buy_in())])


@only_postgresql
def test_a_read_only_server_is_refused(pit, database):
    since, read_only = pit.head, f"{database}?options=-cdefault_transaction_read_only%3Don"
    assert pit.refused(f"{buy_in()} --id k --db {read_only}", 5) == "database-read-only"
    nothing_lost_or_doubled(database, since, [pit(f"{buy_in()} --id k")])


@only_sqlite
def test_a_damaged_file_is_never_a_bug_and_never_a_bad_backup(pit, database, tmp_path):
    since, answers = pit.head, [pit(f"play BJ1 {PUSH}") for _ in range(5)]
    good, log = pit(f"backup {tmp_path}")["target"], contents(database)["entries"]
    pit.session.close()
    whole, luck = Path(database).read_bytes(), Random(1)
    damaged = [whole[: len(whole) // 2]] + [
        whole[:start] + luck.randbytes(size) + whole[start + size :]
        for page in range(0, len(whole), 4096)
        for start, size in [luck.choice([(page + 100 * (not page), 64), (page + luck.randrange(3000, 4090), 4)])]
    ]
    statuses = set()
    for number, data in enumerate(damaged):
        (file := tmp_path / f"damaged-{number}.db").write_bytes(data)
        with Floor(str(file)) as floor:
            status, backup = floor.attempt(f"backup {file}.copy")
            assert status or contents(backup["target"])["entries"] == log
            statuses |= {status, *(floor.attempt(line)[0] for line in ("audit verify", "doctor", buy_in(), "rebuild"))}
    assert {4, 5} <= statuses <= {0, 3, 4, 5}
    pit(f"restore {good} --db {tmp_path}/restored.db")
    nothing_lost_or_doubled(f"{tmp_path}/restored.db", since, answers)


@only_postgresql
def test_a_damaged_page_on_the_server_is_named_and_a_backup_brings_the_log_back(
    pit, database, cluster, fresh, tmp_path
):
    since, answers = pit.head, [pit(buy_in())]
    good, ((file,),) = pit(f"backup {tmp_path}")["target"], sql(database, "SELECT pg_relation_filepath('entries')")
    cluster.stop()
    with (cluster.data / file).open("r+b") as table:
        table.write(b"\xff" * 64)
    cluster.start()
    assert pit.refused(f"backup {tmp_path}/bad.db", 5) == "database-damaged"
    assert pit.attempt("audit verify")[0] in (4, 5)
    pit(f"restore {good} --db {(restored := fresh('postgresql'))}")
    nothing_lost_or_doubled(restored, since, answers)


def refuses_everything(floor, code, folder):
    for line in ("status", buy_in(), INIT, "db upgrade", "rebuild", "doctor", f"backup {folder}/backup.db"):
        assert floor.refused(line, 5) == code, line


@only_sqlite
def test_a_file_that_is_no_database_is_left_alone(database, tmp_path):
    Path(database).write_text("table,cash\nBJ1,9000\n" * 100)
    for address in (database, str(tmp_path)):
        with Floor(address) as floor:
            refuses_everything(floor, "not-pitbook", tmp_path)
    assert [file.read_text()[:5] for file in Path(database).parent.iterdir()] == ["table"]


def test_another_program_s_database_is_left_alone(database, tmp_path):
    for table in ("recipes (name text)", "alembic_version (version_num text)"):
        sql(database, f"CREATE TABLE {table}")
        with Floor(database) as floor:
            refuses_everything(floor, "not-pitbook", tmp_path)


def test_a_database_from_a_newer_release_is_left_alone(pit, database, tmp_path):
    since, answer = pit.head, pit(buy_in())
    sql(database, "UPDATE alembic_version SET version_num = 'x' || version_num")
    assert [pit.refused(line, 5) for line in (buy_in(), "status")] == ["newer-database"] * 2
    pit.session.close()
    refuses_everything(pit, "newer-database", tmp_path)
    sql(database, "UPDATE alembic_version SET version_num = substr(version_num, 2)")
    nothing_lost_or_doubled(database, since, [answer])
