from pathlib import Path

import pytest

from ledger.state import clock
from ledger.store import drives, health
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
def test_a_file_is_unfit_on_a_shared_drive_a_full_disk_or_open_to_all(casino, database, tmp_path, monkeypatch):
    (tmp_path / "mounts").write_text(f"/dev/a / ext4 rw 0 0\nshare {Path(database).parent} vboxsf rw 0 0\n")
    monkeypatch.setattr(drives, "MOUNTS", tmp_path / "mounts")
    monkeypatch.setattr(health, "OUT_OF_SPACE", 2**62)
    Path(database).chmod(0o644)
    assert found(casino) == {"drive", "space", "permissions"}


def drive(floor, monkeypatch, mounts):
    monkeypatch.setattr(drives, "MOUNTS", mounts)
    return next(check["result"] for check in floor.attempt("doctor")[1]["checks"] if check["name"] == "drive")


@only_sqlite
@pytest.mark.parametrize(
    ("result", "systems"),
    [
        ("ok", "ext4 xfs btrfs zfs f2fs overlay fuseblk"),
        ("warning", "tmpfs ecryptfs never-heard-of"),
        ("problem", "virtiofs 9p drvfs vboxsf vmhgfs prl_fs fakeowner"),
        ("problem", "fuse fuse.vmhgfs-fuse fuse.grpcfuse fuse.never-heard-of"),
    ],
)
def test_only_a_drive_that_is_known_to_be_local_passes(casino, database, tmp_path, monkeypatch, result, systems):
    mounts, folder = tmp_path / "mounts", Path(database).parent
    for system in systems.split():
        mounts.write_text(f"/dev/a / ext4 rw 0 0\nauto {folder} autofs rw 0 0\nshare {folder} {system} rw 0 0\n")
        assert (system, drive(casino, monkeypatch, mounts)) == (system, result)


@pytest.mark.parametrize(("name", "listed"), [("a b", r"a\040b"), ("a\\b", r"a\134b"), ("共有\u3000a", "共有\u3000a")])
def test_a_shared_drive_is_found_whatever_its_folder_is_called(tmp_path, monkeypatch, name, listed):
    (tmp_path / "mounts").write_text(f"/dev/a / ext4 rw 0 0\nshare {tmp_path}/{listed} virtiofs rw 0 0\n")
    with Floor(str(tmp_path / name / "pit.db")) as floor:
        assert drive(floor.found(), monkeypatch, tmp_path / "mounts") == "problem"


@only_sqlite
def test_a_system_that_does_not_list_its_drives_gets_a_warning(casino, tmp_path, monkeypatch):
    assert drive(casino, monkeypatch, tmp_path / "missing") == "warning"


def test_a_server_that_does_not_sync_is_unfit():
    with new_cluster(fsync="off") as careless, Floor(careless.new_database()) as floor:
        assert found(floor.found()) == {"durability"}
        assert "permissions" in found(floor, "warning")
