import os
from contextlib import suppress
from pathlib import Path

import pytest

from cli.importers import source
from cli.importers.text import read_text
from engine.refusal import Refusal


def refusal(path, **options):
    with pytest.raises(Refusal) as caught:
        read_text(path, [], **{"limit": 100} | options)
    return f"{caught.value.code}: {caught.value.message}"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(saved, encoding, end):
    assert read_text(saved(f"Arta Çela{end}Tiranë{end}", encoding), [], limit=100) == "Arta Çela\nTiranë\n"


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "Arta Çela"),
        ("cp1250", "Łukasz Wałęsa"),
        ("cp1250", "Antonín Dvořák"),
        ("cp1250", "Ivan Kovačević"),
        ("cp1251", "id,name\nP1,Иван Петров"),
        ("cp1251", "id,name\nP1,Ольга\nP2,Сергей Кузнецов"),
        ("cp1253", "id,name\nP1,Γιώργος Παπαδόπουλος\nP2,Μαρία Νικολάου\nP3,Ελένη Κωνσταντίνου"),
    ],
)
def test_a_code_page_is_told_even_in_a_tiny_file(saved, encoding, text):
    assert read_text(saved(text, encoding), [], limit=100) == text


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "Tiranë"),
        ("cp1252", "José Müller, Søren Kjær, João, Hélène, O’Neil, Weiß"),
        ("cp1252", "BJ1;€1\xa0250,00;£5"),
        ("cp1252", "Michèle Eugène"),
        ("cp1254", "Ayşe Yılmaz"),
        ("cp850", "Arta Çela, Tiranë, Müller"),
        ("cp932", "id,name\nP1,山田太郎"),
    ],
)
def test_a_wrong_guess_is_never_silent_and_the_option_mends_it(saved, encoding, text):
    path, warnings = saved(text, encoding), []
    with suppress(Refusal):
        read_text(path, warnings, limit=100)
        assert "was read as" in warnings[0]
        assert "--encoding" in warnings.pop()
    assert (read_text(path, warnings, limit=100, encoding=encoding), warnings) == (text, [])


@pytest.mark.parametrize(
    "text", ["BJ1;€1\xa0250,00", "BJ1;1\u202f250,00\xa0€\nBJ2;300,00\xa0€", "P1,✓\nP2,✓", "प्रिया", ""]
)
def test_sound_utf8_is_never_taken_for_a_code_page(saved, text):
    warnings = []
    assert (read_text(saved(text), warnings, limit=100), warnings) == (text, [])


def test_the_encoding_option_settles_the_code_page(saved):
    assert read_text(saved("Erdős", "cp1250"), [], limit=100, encoding="windows-1250") == "Erdős"


def test_a_byte_order_mark_outranks_the_option(saved):
    assert read_text(saved("Çela", "utf-8-sig"), [], limit=100, encoding="cp1252") == "Çela"


@pytest.mark.parametrize("name", ["klingon", "zlib", "rot13", "undefined", "a\0"])
def test_an_unknown_encoding_is_refused(saved, name):
    assert "is not an encoding" in refusal(saved("a"), encoding=name)


def test_damaged_utf8_is_not_passed_off_as_sound(saved):
    warnings = []
    read_text(saved("Çela Tiranë\n".encode() + b"\xeb"), warnings, limit=100)
    assert "not UTF-8" in warnings[0]


def test_nuls_are_not_text(saved):
    assert "is not text" in refusal(saved("table,cash\nBJ1,1\x0000"))


def test_the_limit_is_in_bytes(saved):
    assert read_text(saved("a" * 100), [], limit=100) == "a" * 100
    assert refusal(saved("a" * 101)).startswith("too-large")


def test_only_files_and_pipes_are_read(tmp_path):
    assert "a folder" in refusal(tmp_path)
    assert "a device" in refusal(Path(os.devnull))
    assert "No such file" in refusal(tmp_path / "missing")


def test_a_pipe_is_read_to_its_end():
    reader, writer = os.pipe()
    os.write(writer, b"a\r\nb")
    os.close(writer)
    assert read_text(Path(f"/dev/fd/{reader}"), [], limit=100) == "a\nb"
    os.close(reader)


def test_a_pipe_is_read_one_byte_past_the_limit_and_no_more():
    reader, writer = os.pipe()
    os.write(writer, b"a" * 150)
    assert refusal(Path(f"/dev/fd/{reader}")).startswith("too-large")
    assert len(os.read(reader, 150)) == 49
    os.close(reader)
    os.close(writer)


def test_a_pipe_with_no_writer_does_not_hang(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "WRITER_SECONDS", 0.01)
    os.mkfifo(tmp_path / "pipe")
    assert "nothing writes" in refusal(tmp_path / "pipe")
