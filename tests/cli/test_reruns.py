"""`run --id` after the cause of a refusal is mended, or the file is edited."""

import random

import pytest

from cli.main import main


def buy_in(cash):
    return f"buy-in BJ1 --seat 1 --cash {cash}"


@pytest.fixture
def run(pit, tmp_path, capsys):
    def run(*lines, options=(), status=0):
        """Answers with standard error."""
        path = tmp_path / "night.pit"
        path.write_text("\n".join(lines))
        assert main(["run", str(path), "--db", pit.database, "--as", "bob", "--id", "night", *options]) == status
        return capsys.readouterr().err

    return run


def bought(pit):
    events = pit("log --limit 1000")["events"]
    return [each["stored"]["amount"] // 100 for each in events if each["type"] == "ChipsBought"]


def test_a_rerun_goes_on_once_the_cause_is_mended(pit, run):
    script = [buy_in(100), "marker issue BJ1 --patron P2 --amount 500 --sign dan", buy_in(200)]
    run(*script, status=3)
    run(*script, status=3)
    pit("patron add P2 --name Example --credit 1000 --as mia")
    run(*script)
    run(*script)
    assert bought(pit) == [100, 200]
    assert [marker["in_pit"] for marker in pit("report markers")["markers"]] == ["500.00"]


@pytest.mark.parametrize(
    ("edited", "expected"),
    [
        (["# a title", "", buy_in(100), buy_in(200), buy_in(100)], [100, 200, 100]),
        ([buy_in(50), buy_in(100), buy_in(200), buy_in(100)], [100, 200, 100, 50]),
        ([buy_in(200), buy_in(100), buy_in(300)], [100, 200, 100, 300]),
        ([buy_in(100), buy_in(100), buy_in(200), buy_in(100)], [100, 200, 100, 100]),
        (
            ["pitbook buy-in bj1  --cash 100.00 --seat 1 # mine", buy_in(200) + " --as bea", buy_in(100)],
            [100, 200, 100],
        ),
    ],
    ids=["comments", "inserted", "deleted", "one more of the same", "respelled"],
)
def test_no_edit_records_a_line_twice(pit, run, edited, expected):
    run(buy_in(100), buy_in(200), buy_in(100))
    run(*edited)
    run(*edited)
    assert bought(pit) == expected


@pytest.mark.parametrize("seed", range(3))
def test_after_any_edits_each_line_is_recorded_as_often_as_it_ever_stood_there(pit, run, seed):
    chance, most = random.Random(seed), dict.fromkeys((10, 20, 30), 0)
    for _ in range(8):
        amounts = chance.choices(list(most), k=chance.randint(1, 8))
        run(*(chance.choice(["", "#\n"]) + buy_in(amount) for amount in amounts))
        most = {amount: max(times, amounts.count(amount)) for amount, times in most.items()}
        assert {amount: bought(pit).count(amount) for amount in most} == most


def test_a_recorded_line_that_was_changed_is_pointed_out(pit, run):
    run(buy_in(100))
    entry = pit.head
    assert f"changed or deleted: entry {entry}." in run(buy_in(1000))


def test_a_refused_decision_does_not_fall_on_a_later_hand(pit, run):
    script = ["play BJ1 hit", "play BJ1 1=10 T 9 2"]
    run(*script, options=["--keep-going"], status=3)
    assert "line 1 was not tried again" in run(*script, options=["--keep-going"], status=3)
    assert pit("table show BJ1")["awaiting"] == "decision"
