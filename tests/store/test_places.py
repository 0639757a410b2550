"""An SQLite file that is replaced, has two names, or is on a network."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from ledger.store import drives, wal
from tests.floor import Floor
from tests.postgres import contents, sql

BUY_IN = "buy-in BJ1 --seat 1 --cash 100"


def copy(source, target):
    """In another process, since closing a live file here would drop SQLite's locks."""
    subprocess.run([sys.executable, "-c", "import shutil, sys; shutil.copy(*sys.argv[1:])", source, target], check=True)


@pytest.fixture
def database(tmp_path_factory):
    return str(tmp_path_factory.mktemp("db") / "pit.db")


@pytest.fixture
def earlier(pit, tmp_path):
    """The casino two buy-ins ago, in each way that people keep one. The buy-ins are only in the -wal."""
    pit.session.close()
    copy(pit.file, tmp_path / "copied.db")
    pit(BUY_IN)
    pit(f"backup {tmp_path}/backup.db")
    pit(f"restore {tmp_path}/backup.db --db {tmp_path}/restored.db")
    pit.session.close()
    pit(BUY_IN), pit(BUY_IN)
    return tmp_path


@pytest.fixture
def crashed(pit, earlier):
    """The files as a killed writer leaves them."""
    for end in ("", "-wal", "-shm"):
        copy(pit.file + end, earlier / f"crashed.db{end}")
    with Floor(str(earlier / "crashed.db")) as floor:
        floor.now = pit.now
        yield floor


def test_a_file_that_moves_with_its_wal_has_every_entry(pit, crashed):
    assert crashed.head == pit.head
    crashed("audit verify")


@pytest.mark.parametrize("put", [copy, os.replace])
@pytest.mark.parametrize("other", ["backup.db", "restored.db", "copied.db"])
def test_a_wal_is_never_played_into_another_file(crashed, earlier, other, put):
    whole, left = (earlier / other).read_bytes(), Path(f"{crashed.file}-wal").read_bytes()
    put(earlier / other, crashed.file)
    for line in ("status", BUY_IN, "audit verify", "doctor", f"backup {earlier}"):
        assert crashed.refused(line, 5) == "database-replaced"
    assert (Path(crashed.file).read_bytes(), Path(f"{crashed.file}-wal").read_bytes()) == (whole, left)


def test_a_new_casino_does_not_destroy_the_wal_of_one_that_was_moved(crashed, earlier):
    Path(crashed.file).rename(earlier / "moved.db")
    init = "init --casino C --currency EUR --timezone UTC --chips 1,5 --manager mia"
    assert (crashed.refused(init, 5), Path(crashed.file).exists()) == ("database-replaced", False)


def test_a_wal_that_is_cut_anywhere_is_still_its_own_files(crashed):
    left = Path(f"{crashed.file}-wal")
    whole = left.read_bytes()
    for size in (0, 10, 32, 56, 100, 4152, 4200, len(whole) - 1):
        left.write_bytes(whole[:size].ljust(size + 4120, b"\1"))
        assert not wal.is_of_another_file(Path(crashed.file)), size


@pytest.mark.parametrize("mode", ["PASSIVE", "RESTART", "TRUNCATE"])
def test_a_checkpoint_is_no_replacement(pit, mode):
    for number in range(3):
        position = pit(BUY_IN)["position"]
        sql(pit.file, f"PRAGMA user_version={number}", f"PRAGMA wal_checkpoint({mode})")
        assert pit.head == position


@pytest.mark.parametrize("put", [copy, os.replace])
@pytest.mark.parametrize("other", ["backup.db", "restored.db", "copied.db"])
def test_a_writer_whose_file_was_swapped_acknowledges_nothing_and_harms_nothing(pit, earlier, other, put):
    whole = (earlier / other).read_bytes()
    put(earlier / other, pit.file)
    assert [pit.refused(line, 5) for line in (BUY_IN, "status", BUY_IN)] == ["database-replaced"] * 3
    pit.session.close()
    assert Path(pit.file).read_bytes() == whole
    assert Path(f"{pit.file}-wal").stat().st_size


def test_an_idle_program_sees_a_file_that_was_copied_over_its_own(pit, earlier):
    head = pit.head
    pit.session.close()
    assert pit.head == head
    copy(earlier / "restored.db", pit.file)
    assert pit.head == head - 2
    pit(BUY_IN)
    pit("audit verify")


def test_a_replacing_restore_keeps_all_that_it_replaces(pit, earlier):
    before = contents(pit.file)
    Path(pit.file).chmod(0o660)
    said = pit(f"restore {earlier}/backup.db --replace")
    first = said["head"]["position"] + 1
    assert f"entries from {first} on are only in" in said["warnings"][0]
    assert pit.refused(BUY_IN, 5) == "database-replaced"
    assert (contents(said["kept"]), contents(pit.file)) == (before, contents(str(earlier / "backup.db")))
    assert Path(pit.file).stat().st_mode & 0o777 == 0o660
    with Floor(pit.file) as again:
        again.now = pit.now
        assert again(BUY_IN)["position"] == first
        again("audit verify")


@pytest.mark.parametrize("harm", [lambda file: file.write_bytes(b"\xff" * 9000), Path.unlink])
def test_a_replacing_restore_mends_a_file_that_is_ruined_or_gone(crashed, earlier, harm):
    left = Path(f"{crashed.file}-wal").read_bytes()
    harm(Path(crashed.file))
    said = crashed(f"restore {earlier}/backup.db --replace")
    assert Path(f"{said['kept']}-wal").read_bytes() == left
    crashed("audit verify")


def test_a_replacing_restore_that_is_refused_changes_nothing(pit, earlier):
    (earlier / "notes.txt").write_text("Not a backup at all.")
    before = sorted(Path(pit.file).parent.iterdir())
    assert pit.refused(f"restore {earlier}/notes.txt --replace", 5) == "not-pitbook"
    for source, target in ((pit.file, pit.file), (pit.file, earlier), (pit.file, "postgresql://127.0.0.1:1/pit")):
        assert pit.refused(f"restore {source} --db {target} --replace", 2) == "usage"
    assert sorted(Path(pit.file).parent.iterdir()) == before
    pit(BUY_IN)


def test_a_live_file_with_two_names_is_refused_and_a_backup_is_not(earlier):
    for name, status in (("restored.db", 5), ("backup.db", 0)):
        (earlier / f"also-{name}").hardlink_to(earlier / name)
        with Floor(str(earlier / name)) as floor:
            said = floor("status", status)
        assert not status or said["error"]["code"] == "unsafe-place"


@pytest.mark.parametrize("system", ["nfs", "nfs4", "cifs", "smb3", "ceph", "gfs2", "fuse.sshfs", "fuse.gvfsd-fuse"])
def test_a_network_drive_takes_backups_and_no_casino(founded, tmp_path, monkeypatch, system):
    (share := tmp_path / "share").mkdir()
    (tmp_path / "mounts").write_text(f"/dev/a / ext4 rw 0 0\nserver:/pit {share} {system} rw 0 0\n")
    monkeypatch.setattr(drives, "MOUNTS", tmp_path / "mounts")
    shutil.copy(founded.file, share / "live.db")
    with Floor(shutil.copy(founded.file, str(tmp_path))) as floor:
        floor(f"backup {share}/backup.db")
        floor(f"restore {share}/backup.db --db {tmp_path}/restored.db")
        for line in (
            f"init --casino C --currency EUR --timezone UTC --chips 1,5 --manager mia --db {share}/new/pit.db",
            f"copy {share}/pit.db",
            f"status --db {share}/live.db",
            f"shift open day --db {share}/backup.db",
        ):
            assert floor.refused(line, 5) == "unsafe-place"
    assert sorted(file.name for file in share.iterdir()) == ["backup.db", "live.db"]
