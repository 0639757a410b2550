import pytest

from cli.console import grammar
from tests.floor import process


def test_the_floor_is_live_and_enter_opens_a_table(pit, sit):
    console = sit(None)
    pit.open("BJ2", "eve")
    pit("play BJ2 1=75 T 7 6 stand T")
    pit("buy-in BJ2 --seat 1 --cash 21234")
    pit("fill BJ1 --chips 100x10")
    pit.wait(minutes=61)
    screen = console.sees("eve has dealt for 61 minutes")
    for shown in ("+75", "21,000", "running low", "large-cash", "Fill 1 waits"):
        assert shown in screen
    assert "21,234" not in screen
    assert "BJ2  round 1 settled" in console.press("down", "enter")
    assert "The floor" in console.press("f4")
    assert "BJ1  round 1" in console.type("bj1\n")


def test_seven_boxes_with_splits_fit_80_by_24_with_letters_and_no_colour(pit, sit, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    pit.open("BJ2", "eve", "--rules european")
    bets = " ".join(f"{seat}=500" for seat in range(1, 8))
    splits = "p 8H p 8D p 2S h 3S h 4S s TS s 3H d 9H TH s " + "p TC s TD s " * 5
    pit(f"play BJ2 {bets} {'8S ' * 7} 6D {'8C ' * 7} {splits} p QH")
    console = sit("BJ2", letters=True)
    rows = console.screen.splitlines()
    assert (len(rows), {row.cell_length for row in console.app.drawn.rows}) == (24, {80})
    for shown in ("4S", "9H", "TH", "QH", "▸18", "●1,000", "guest 7", "Seat 7's hand 1 may"):
        assert shown in console.screen
    assert not set("♠♥♦♣…") & set(console.screen)
    shown = console.app.screen._compositor.render_strips()
    assert all(each.style.color is None or each.style.color.is_default for row in shown for each in row if each.style)


@pytest.mark.parametrize("size", [(20, 5), (60, 16), (200, 60)])
def test_any_window_is_filled_exactly(pit, sit, size):
    pit("play BJ1 1=10 T 7 T stand T")
    console = sit(size=size)
    for keys in (["f1"], ["escape", "f3"], [*"fill", "enter"], ["escape", "escape", "f4"]):
        console.press(*keys)
        assert [row.cell_length for row in console.app.drawn.rows] == [size[0]] * size[1]


def test_what_a_user_typed_is_never_markup(pit, sit):
    console = sit()
    assert "[/red][b]" in console.type('patron add P2 --name "[/red][b]" --as mia\npatron show P2\n')
    assert "'[/x]' is not a word" in console.type("[/x]\n")


def test_history_and_completion(sit):
    console = sit()
    console.type("1=10\n2=10\n")
    console.press("up", "up")
    assert console.line == "1=10"
    console.press("escape", *"tab", "tab", *"cl", "tab", *"--si", "tab", *"ri", "tab")
    assert console.line == "table close --sign rick "
    assert "shift  shuffle" in console.press("escape", *"sh", "tab")


def test_a_long_answer_covers_the_felt_and_takes_no_key_from_the_line(pit, sit):
    console = sit()
    assert "Usage: pitbook fill" in console.type("fill --help\n")
    assert "Example:" in console.press("pagedown", "pagedown")
    assert "More bets" in console.type("1=10\n")
    assert "Did you mean fill?" in console.type("filll\n")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("1=25 dealer=19", "play BJ1 1=25 dealer=19"),
        ("dealer rotate BJ1=eve", "dealer rotate BJ1=eve"),
        ("play same", "play BJ1 same"),
        ("play bj2 same", "play bj2 same"),
        ("seat 3 --patron P1", "seat BJ1 3 --patron P1"),
        ("seat --patron P1 BJ2 3", "seat --patron P1 BJ2 3"),
        ("move 3 1 --to BJ2", "move BJ1 3 1 --to BJ2"),
        ("leave --box-only 3", "leave BJ1 --box-only 3"),
        ("Table Log off", "table log BJ1 off"),
        ("table open BJ9", "table open BJ9"),
        ("amend --round 1 1=5 T", "amend BJ1 --round 1 1=5 T"),
        ("rounds", "rounds BJ1"),
        ("slip sign 3", "slip sign 3"),
        ("table", "table"),
    ],
)
def test_the_table_is_implied_where_none_is_typed(typed, meant):
    assert grammar.command_line(typed.split(), "BJ1", ["BJ1", "BJ2", "3"]) == meant.split()


def test_it_refuses_a_pipe_json_and_nesting(pit, sit):
    piped = process("console", "--db", pit.database)
    assert (piped.returncode, "needs a terminal" in piped.stderr) == (2, True)
    assert "no --json" in pit("console --json", 2)["error"]["message"]
    assert "cannot be run from" in sit().type("console\n")


def test_another_game_has_its_players_and_no_blackjack_felt(pit, sit):
    pit.open("AR1", "eve", "--game roulette")
    pit("seat AR1 12 --patron P1")
    pit("buy-in AR1 --seat 12 --cash 300")
    screen = sit("AR1").screen
    assert [shown for shown in ("ROULETTE", "eve", "12 Example Patron", "in for 300") if shown not in screen] == []
    assert [word for word in ("blackjack", "shoe", "round", "replay") if word in screen.lower()] == []


def test_the_felt_names_the_new_dealer_once_the_round_is_over_and_the_floor_says_who_is_next(pit, sit):
    pit("dealer rotate --store BJ1 break=eve")
    pit("play BJ1 1=10 T 9 T")
    pit("dealer rotate")
    assert pit("table show BJ1")["dealer"]["name"] == "dan"
    pit("play BJ1 stand 9")
    assert pit("table show BJ1")["dealer"]["name"] == "eve"
    pit.wait(minutes=7)
    console = sit("BJ1")
    assert ("eve" in console.screen, "dan" in console.screen) == (True, False)
    assert "break dan 7m → BJ1 eve 7m" in console.press("f4")


def test_fix_asks_in_dialogs_and_keys_the_right_amount(pit, sit):
    pit("buy-in BJ1 --seat 1 --cash 500")
    console = sit("BJ1")
    assert "buys in for 500.00" in console.type("fix\n")
    assert "Record this?" in console.type("\n1\n50\n\n\n")
    assert "for 50.00" in console.type("\n")
    assert pit("table show BJ1")["players"][0]["bought"] == "50.00"


def test_a_command_with_private_details_is_previewed_with_them(pit, sit):
    sit("BJ1").type('seat 3 --guest "red jacket"\n')
    assert [player["seats"] for player in pit("table show BJ1")["players"]] == [[3]]
