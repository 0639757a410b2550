import pytest

from tests.floor import PIN

pytestmark = pytest.mark.usefixtures("typed_pins")


@pytest.fixture
def console(sit):
    console = sit()
    assert "Sign in" in console.screen
    console.type(f"{PIN}\n")
    return console


def test_a_correction_asks_who_signs_and_for_a_masked_pin(pit, console):
    console.type("1=10 T 7 T stand T\n")
    assert "needs a second signature" in console.type('amend --round 1 1=10 T 7 6 stand T --reason "Keyed T"\n')
    assert "Nobody on the staff" in console.type("zed\n")
    assert "cara cannot sign here" in console.type("cara\n")
    assert "dan's PIN" in console.press("enter")
    screen = console.type(PIN)
    assert "••••" in screen
    assert PIN not in screen
    assert "amended" in console.press("enter")
    assert pit("replay BJ1 1")["net"] == {"1": "-10.00"}


def test_undoing_a_settled_round_needs_a_signature_and_keys_typed_ahead_stay_out_of_it(pit, console):
    pit("settings set --typo-seconds 0 --as mia")
    console.press("f2")
    assert "Signatures" in console.type("1=10\nt7tstu9")
    console.type(f"\n{PIN}\n")
    assert (console.line, pit("replay BJ1 1")["status"]) == ("9", "running")
    console.press("enter")
    assert pit("replay BJ1 1")["words"][-1] == "9"


def test_a_fill_is_counted_by_denomination_and_signed_by_four(pit, console):
    assert "Chips: fill BJ1" in console.type("fill\n")
    assert "2,000.00" in console.type("\n\n20")
    assert "2,250.00" in console.type("\n1x0")
    screen = console.type("\n" * 5)
    assert all(role in screen for role in ("Cashier", "Runner", "Dealer"))
    assert "next to sign is a cashier" in console.type("rick\n\n\n")
    console.type("cara\nrick\n\n" + f"{PIN}\n" * 3)
    slip = pit("slip list --all")["slips"][0]
    assert (slip["status"], slip["amount"]) == ("finished", "2250.00")


def test_a_slip_may_wait_for_its_signers(pit, console):
    assert "Fill 1 waits for a cashier" in console.type("fill --chips 100x5\n\n\n\n")


def test_a_close_is_blind_and_a_wrong_pin_does_not_cost_the_count(pit, console):
    assert "32,000" not in console.type("table close\n")
    assert "not dan's PIN" in console.type("\n\n319\n" + "\n" * 5 + "\n0000\n")
    assert console.line == "table close --chips 100x319 "
    screen = console.type(f"\n\n{PIN}\n")
    assert "100.00 short" in screen
    assert "BJ1 is closed" in screen


def test_a_pin_typed_ahead_never_reaches_the_line(console):
    screen = console.type(f"fill --chips 100x5\ncara\nrick\n\n0000\n{PIN}\n")
    assert "may hold a PIN" in screen
    assert PIN not in screen


def test_other_people_give_their_pin_every_time(console):
    for line in ["table count --chips 100x320 --sign dan", "toke --seat 1 --amount 5 --as dan"] * 2:
        console.type("seat 1 --brought 50\n")
        console.press("escape")
        assert "dan's PIN" in console.type(f"{line}\n")
        assert "(entry" in console.type(f"{PIN}\n")


def test_a_login_left_on_the_terminal_is_no_signature(pit, console, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("PITBOOK_PIN_DAN", PIN)
        pit("login dan")
    assert "dan's PIN" in console.type("table count --chips 100x320 --sign dan\n")


def test_escape_cancels_and_records_nothing(pit, console):
    head = pit.head
    console.type("table count --chips 100x320\n\n")
    assert "Cancelled" in console.press("escape")
    assert (pit.head, console.line) == (head, "table count --chips 100x320 ")


def test_with_nobody_named_the_first_write_asks_who(pit, sit):
    console = sit(actor=None)
    assert "Who is doing this?" in console.type("1=10\n")
    assert "dan ·" in console.type(f"dan\n{PIN}\nT\n")
    assert pit("replay BJ1 1")["steps"][-1]["by"] == "dan"


def test_the_idle_lock_needs_the_pin_itself(pit, sit, monkeypatch):
    monkeypatch.setenv("PITBOOK_PIN_BOB", PIN)
    pit("login bob")
    console, head = sit(lock_after=0.01), pit.head
    assert "BJ1" not in console.sees("Locked")
    console.app.worker_screen.lock_after = 0
    assert pit.session.login_file.read() is None
    assert "Locked" in console.press("escape", "enter")
    assert pit.head == head
    assert "not bob's PIN" in console.type("0000\n")
    assert "Bets are open" in console.type(f"{PIN}\n")


def test_someone_else_may_take_over_a_locked_console(pit, console):
    console.press("f5", "up")
    console.type(f"dan\n{PIN}\n1=10\n")
    assert pit("replay BJ1 1")["steps"][0]["by"] == "dan"
