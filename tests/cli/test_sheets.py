"""A sheet from its file to the log."""

from tests.floor import OPENER, chips


def test_a_drop_sheet_counts_all_of_its_boxes_or_none_and_never_twice(pit, tmp_path):
    sheet, counters = tmp_path / "drop.csv", "--as cora --sign cole"
    pit.open("BJ2", "eve")
    pit("shift open swing")
    pit(f"table roll BJ1 --chips {chips(OPENER)} --sign dan")
    sheet.write_bytes(
        "Count room\r\nTABLE;Cash\r\nbj1;1.250,50 €\r\nBJ2;300,00 €\r\nTotal;1.550,50 €\r\n".encode("cp1252")
    )
    head = pit.head
    assert "Row 4: BJ2 has no uncounted box" in pit(f"drop import {sheet} {counters}", status=3)["error"]["message"]
    assert pit.head == head
    head = pit(f"table roll BJ2 --chips {chips(OPENER)} --sign eve")["position"]
    assert (pit(f"drop import {sheet} {counters} --dry-run")["rows"], pit.head) == (2, head)
    pit(f"drop import {sheet} {counters}")
    assert [row["box"] for row in pit("report shift day")["tables"]] == ["1250.50", "300.00"]
    assert pit(f"drop import {sheet} {counters}")["position"] is None
    for table, dealer in (("BJ1", "dan"), ("BJ2", "eve")):
        pit(f"table close {table} --chips {chips(OPENER)} --sign {dealer}")
    assert pit.refused(f"drop import {sheet} {counters}") == "no-change"
    pit("audit verify")


def test_a_dry_run_does_not_give_the_blind_figure_away(pit, tmp_path):
    pit("buy-in BJ1 --seat 1 --cash 8700")
    pit(f"table close BJ1 --chips {chips(OPENER)} --sign dan")
    (tmp_path / "drop.csv").write_text("table,cash\nBJ1,0")
    assert "8,700" not in pit.screen(f"drop import {tmp_path / 'drop.csv'} --dry-run --as cora --sign cole")
    assert pit("table show BJ1")["drop_estimate"] is None
    pit("audit verify")


def test_an_exclusion_list_registers_and_excludes_and_a_second_import_adds_nothing(pit, tmp_path):
    sheet = tmp_path / "barred.csv"
    sheet.write_text("ID,Name\nP1,Another Name\nX9,Arta Çela\n", encoding="utf-16")
    pit(f"patron import {sheet} --exclude --as mia")
    assert pit(f"patron import {sheet} --exclude --as mia")["position"] is None
    assert [(row["patron"], row["name"], row["credit"]) for row in pit("patron list --excluded")["patrons"]] == [
        ("P1", "Example Patron", "5000.00"),
        ("X9", "Arta Çela", "0.00"),
    ]
