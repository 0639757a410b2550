import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from cli.render.document import Figures, Grid, columns
from cli.render.save import FORMATS, save, write_file, writing
from engine.refusal import Refusal
from tests.cli.render.samples import report, series


@pytest.mark.parametrize("suffix", FORMATS)
def test_every_format_holds_up_with_next_to_nothing(suffix, tmp_path):
    bare = [Figures("", []), Grid("", [], [{"a": 1}]), Grid("", columns("a"), [{}]), series(), series(1)]
    save(report(*bare, title="", casino=""), tmp_path / f"report{suffix.upper()}")
    [file] = tmp_path.iterdir()
    assert file.stat().st_size > 80


@pytest.mark.parametrize("name", ["report.docx", "report"])
def test_an_unknown_suffix_is_refused_with_the_known_ones(name, tmp_path):
    with pytest.raises(Refusal, match=r"\.json, \.csv, \.xlsx, \.html, \.pdf or \.txt") as refused:
        save(report(), tmp_path / name)
    assert refused.value.code == "usage"


@pytest.mark.parametrize(
    ("name", "cause"),
    [("missing/a.csv", "folder does not exist"), (".", "is a folder"), ("x" * 300, "name too long")],
)
def test_a_path_that_cannot_be_written_is_refused_with_its_cause(name, cause, tmp_path):
    with pytest.raises(Refusal, match=cause) as refused:
        write_file(tmp_path / name, b"new")
    assert refused.value.code == "cannot-write"


def test_a_full_disk_leaves_the_old_file_whole_and_nothing_beside_it(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    file = tmp_path / "a.csv"
    file.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(Refusal, match="the disk is full"):
        write_file(file, b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_writing_again_keeps_a_link_and_makes_the_file_private(tmp_path):
    file, link = tmp_path / "a.csv", tmp_path / "latest.csv"
    file.touch(0o644)
    link.symlink_to(file)
    write_file(link, b"new")
    assert (file.read_bytes(), file.stat().st_mode & 0o777, link.is_symlink()) == (b"new", 0o600, True)


def test_a_file_is_private_from_its_first_byte_whatever_the_umask(tmp_path):
    before = os.umask(0)
    try:
        with writing(tmp_path / "a.csv"):
            [draft] = tmp_path.iterdir()
            assert draft.stat().st_mode & 0o777 == 0o600
    finally:
        os.umask(before)
    assert [(path.name, path.stat().st_mode & 0o777) for path in tmp_path.iterdir()] == [("a.csv", 0o600)]


def test_a_name_that_is_taken_meanwhile_is_not_written_over(tmp_path):
    file = tmp_path / "day.zip"
    with pytest.raises(Refusal) as refused, writing(file, replace=False):
        file.write_bytes(b"first")
    assert refused.value.code == "already-exists"
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"first"]


def test_heavy_libraries_are_imported_only_when_used():
    code = "import sys, cli.render.save, cli.render.as_text; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True, cwd=Path(__file__).parents[3])
    assert not {"jinja2", "typst", "xlsxwriter"} & set(loaded.split())
