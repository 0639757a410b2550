import os
import re
from pathlib import Path

import pytest

from cli.importers import file_bytes
from cli.importers.drop_sheet import read_drop_sheet
from cli.importers.file_text import read_text
from cli.importers.patron_sheet import read_patron_sheet
from engine.money import Currency
from engine.refusal import Refusal

EUR = Currency("EUR", 2)


def refusal(path, **options):
    with pytest.raises(Refusal) as caught:
        read_text(path, **{"limit": 100} | options)
    return f"{caught.value.code}: {caught.value.message}"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(saved, encoding, end):
    assert read_text(saved(f"Arta Çela{end}Tiranë{end}", encoding), limit=100) == "Arta Çela\nTiranë\n"


NAMES = {
    "cp1252": ["Test Muñoz", "Arta Çela", "Søren Kjær", "João Simões", "O’Neil", "Michèle Weiß"],
    "cp1250": ["Łukasz Wałęsa", "Antonín Dvořák", "Ivan Kovačević", "Erdős Pál", "Zdeněk Müller"],
    "cp1251": ["Иван Петров", "Ольга", "Їжак Євген", "Ђорђе Јовић"],
    "cp1253": ["Γιώργος Παπαδόπουλος", "Μαρία", "Ελένη Νικολάου"],
    "cp1254": ["Ayşe Yılmaz", "Çağlar Öztürk", "İpek"],
    "cp1255": ["דוד כהן", "שרה"],
    "cp1256": ["محمد علي", "فاطمة"],
    "cp1257": ["Jānis Bērziņš", "Žemaitė", "Tõnu Rüütel"],
    "cp874": ["สมชาย ใจดี", "มาลี"],
    "cp932": ["山田太郎", "ポール", "ｻﾄｳ"],
    "cp949": ["김민수", "이서연"],
    "gbk": ["王小明", "李娜", "张伟"],
    "cp950": ["陳大文", "許功蓋", "林怡君"],
    "iso8859_15": ["Œuvray Zoë", "Šimon"],
    "mac_roman": ["José García", "Björn", "François"],
    "cp850": ["José", "Müller", "Núñez"],
    "cp866": ["Сергей", "Анна Орлова"],
}


def sheet_of(names):
    return "id;name\n" + "".join(f"P{number};{name}\n" for number, name in enumerate(names))


@pytest.mark.parametrize("encoding", NAMES)
def test_a_name_is_never_guessed_and_the_refusal_offers_the_right_reading(saved, encoding):
    for names in [*([name] for name in NAMES[encoding]), NAMES[encoding]]:
        path = saved(sheet_of(names), encoding)
        with pytest.raises(Refusal, match="is not UTF-8") as caught:
            read_patron_sheet(path, EUR)
        offered = re.findall(r"--encoding (\S+)[^']*'(.*)'", caught.value.message)
        [right] = [option for option, shown in offered if set(shown.split("', '")) <= set(names)]
        assert [row.name for row in read_patron_sheet(path, EUR, encoding=right).rows] == names


def test_a_code_page_that_is_not_offered_is_not_taken_for_one_that_is(saved):
    for encoding, name in ("koi8_r", "Ольга"), ("iso8859_2", "Śliwa"), ("cp852", "Dvořák"), ("euc_jp", "山田"):
        path = saved(sheet_of([name]), encoding)
        with pytest.raises(Refusal, match="If none does, save the file as UTF-8"):
            read_patron_sheet(path, EUR)
        assert read_patron_sheet(path, EUR, encoding=encoding).rows[0].name == name


@pytest.mark.parametrize(
    "text",
    [
        "table;cash;by\nBJ1;1250;Muñoz",
        "Tiranë\ntable;Cash (€)\nBJ1;1250",
        "table;cash\nBJ1;1\xa0250,00 €",
        "table;€50\nBJ1;25",
    ],
)
def test_the_code_page_does_not_matter_where_all_that_fit_agree(saved, text):
    assert [row.cash for row in read_drop_sheet(saved(text, "cp1252"), EUR).rows] == [125000]


@pytest.mark.parametrize("text", ["Amounts in £\ntable;cash\nBJ1;5", "table;€50;cash\nBJ1;1;500"])
def test_a_wrong_code_page_does_not_get_a_sheet_past_a_check(saved, text):
    with pytest.raises(Refusal, match="--encoding cp1252"):
        read_drop_sheet(saved(text, "cp1252"), EUR)


@pytest.mark.parametrize(
    "text", ["BJ1;€1\xa0250,00", "BJ1;1\u202f250,00\xa0€\nBJ2;300,00\xa0€", "P1,✓\nP2,✓", "प्रिया", ""]
)
def test_sound_utf8_is_never_taken_for_a_code_page(saved, text):
    assert read_text(saved(text), limit=100) == text


def test_the_encoding_option_settles_the_code_page(saved):
    assert read_text(saved("Erdős", "cp1250"), limit=100, encoding="windows-1250") == "Erdős"


def test_a_byte_order_mark_outranks_the_option(saved):
    assert read_text(saved("Çela", "utf-8-sig"), limit=100, encoding="cp1252") == "Çela"


@pytest.mark.parametrize("name", ["klingon", "zlib", "rot13", "undefined", "a\0"])
def test_an_unknown_encoding_is_refused(saved, name):
    assert "is not an encoding" in refusal(saved("a"), encoding=name)


def test_damaged_utf8_is_not_passed_off_as_sound(saved):
    assert "not UTF-8" in refusal(saved("Çela Tiranë\n".encode() + b"\xeb"))


def test_nuls_are_not_text(saved):
    assert "is not text" in refusal(saved("table,cash\nBJ1,1\x0000"))
    assert "is not text" in refusal(saved("id,name\nP1,A\x00n"))


def test_the_limit_is_in_bytes(saved):
    assert read_text(saved("a" * 100), limit=100) == "a" * 100
    assert refusal(saved("a" * 101)).startswith("too-large")


def test_only_files_and_pipes_are_read(tmp_path):
    assert "a folder" in refusal(tmp_path)
    assert "a device" in refusal(Path(os.devnull))
    assert "No such file" in refusal(tmp_path / "missing")


def test_a_pipe_is_read_to_its_end():
    reader, writer = os.pipe()
    os.write(writer, b"a\r\nb")
    os.close(writer)
    assert read_text(Path(f"/dev/fd/{reader}"), limit=100) == "a\nb"
    os.close(reader)


def test_a_pipe_is_read_one_byte_past_the_limit_and_no_more():
    reader, writer = os.pipe()
    os.write(writer, b"a" * 150)
    assert refusal(Path(f"/dev/fd/{reader}")).startswith("too-large")
    assert len(os.read(reader, 150)) == 49
    os.close(reader)
    os.close(writer)


def test_a_pipe_with_no_writer_does_not_hang(tmp_path, monkeypatch):
    monkeypatch.setattr(file_bytes, "WRITER_SECONDS", 0.01)
    os.mkfifo(tmp_path / "pipe")
    assert "nothing writes" in refusal(tmp_path / "pipe")
