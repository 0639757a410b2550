"""While BJ1 is open, a long list of patrons is recorded a part at a time. Here a part is two rows."""

import pytest

from cli.app import in_parts
from cli.commands import patron
from engine.refusal import Refusal

ROWS = ["007,Example Seven,100", "A,Example A,100", "B,Example B,100", "C,Example C,100", "7,Example Other,100"]


@pytest.fixture
def sheet(tmp_path, monkeypatch):
    for module in (in_parts, patron):
        monkeypatch.setattr(module, "A_PART", 2)
    (file := tmp_path / "members.csv").write_text("\n".join(["id,name,credit", *ROWS]))
    return file


def ids(pit):
    return [line["patron"] for line in pit("patron list")["patrons"] if line["patron"] != "P1"]


def test_every_row_is_recorded_and_a_second_import_adds_nothing(pit, sheet):
    assert pit(f"patron import {sheet} --as mia --dry-run")["position"] is None
    assert ids(pit) == []
    answer = pit(f"patron import {sheet} --as mia")
    assert (answer["rows"], answer["position"]) == (5, pit.head)
    assert "2 parts" in answer["message"]
    assert ids(pit) == ["007", "7", "A", "B", "C"]
    assert pit(f"patron import {sheet} --as mia")["position"] is None
    pit("audit verify")


def test_a_wrong_row_in_the_last_part_stops_them_all(pit, sheet):
    sheet.write_text(sheet.read_text() + "\nD,Example D,100\nP1,Somebody Else,100")
    assert "Nothing was recorded" in pit(f"patron import {sheet} --as mia", 2)["error"]["message"]
    assert ids(pit) == []


def test_a_repeat_with_its_key_does_not_undo_what_was_changed_since(pit, sheet):
    first = pit(f"patron import {sheet} --as mia --id members")
    pit("patron credit C 900 --as mia")
    assert pit(f"patron import {sheet} --as mia --id members")["position"] == first["position"]
    assert pit("patron show C")["credit"] == "900.00"


def stopped_after_one_part(pit, monkeypatch, stop):
    record, stops = pit.session.record, [None, stop]

    def once(*request):
        if stops and (raised := stops.pop(0)):
            raise raised
        return record(*request)

    monkeypatch.setattr(pit.session, "record", once)


def test_a_failure_midway_says_how_far_it_got_and_the_next_import_finishes(pit, sheet, monkeypatch):
    stopped_after_one_part(pit, monkeypatch, Refusal("database-busy", "Too busy."))
    said = pit(f"patron import {sheet} --as mia", 5)["error"]["message"]
    assert "Only 3 of the rows" in said
    assert "Nothing was recorded" not in said
    assert ids(pit) == ["007", "7", "A"]
    pit(f"patron import {sheet} --as mia")
    assert ids(pit) == ["007", "7", "A", "B", "C"]


def test_an_interruption_midway_does_not_look_like_success(pit, sheet, monkeypatch, capsys):
    stopped_after_one_part(pit, monkeypatch, KeyboardInterrupt())
    with pytest.raises(KeyboardInterrupt):
        pit.reply(f"patron import {sheet} --as mia")
    assert "Only 3 of the rows" in capsys.readouterr().err
    assert pit.session.doing.recorded is None
