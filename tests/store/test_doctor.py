from pathlib import Path

from ledger.state import clock
from ledger.store import health
from tests.floor import Floor
from tests.postgres import contents, drop_guard, new_cluster, only_sqlite


def found(floor, result="problem", status=4):
    return {check["name"] for check in floor("doctor", status)["checks"] if check["result"] == result}


def test_a_sound_database_is_fit_and_is_left_alone(pit, database):
    before, pit.now = contents(database), max(pit.now, clock.now())
    assert "clock" in found(pit, "ok", 0)
    assert "Fit for use." in pit.screen("doctor")
    assert contents(database) == before


def test_every_problem_is_reported_in_one_run(casino, database, monkeypatch):
    monkeypatch.setattr(health, "OLDEST_SQLITE", (99, 0))
    monkeypatch.setattr(health, "OLDEST_POSTGRESQL", 99)
    drop_guard(database, "entries_no_update")
    casino.wait(hours=-1)
    assert found(casino) == {"database", "guards"}
    assert "clock" in found(casino, "warning")
    assert "Not fit for use: see database and guards." in casino.screen("doctor")


@only_sqlite
def test_a_file_is_unfit_on_a_network_drive_a_full_disk_or_open_to_all(casino, database, tmp_path, monkeypatch):
    (tmp_path / "mounts").write_text(f"/dev/a / ext4 rw 0 0\nserver:/pit {Path(database).parent} nfs4 rw 0 0\n")
    monkeypatch.setattr(health, "MOUNTS", tmp_path / "mounts")
    monkeypatch.setattr(health, "OUT_OF_SPACE", 2**62)
    Path(database).chmod(0o644)
    assert found(casino) == {"drive", "space", "permissions"}


def test_a_server_that_does_not_sync_is_unfit():
    with new_cluster(fsync="off") as careless, Floor(careless.new_database()) as floor:
        assert found(floor.found()) == {"durability"}
        assert "permissions" in found(floor, "warning")
