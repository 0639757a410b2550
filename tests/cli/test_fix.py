import re
from typing import get_args

import pytest

from cli.app.registry import verb
from cli.client.session import Session
from cli.render.mends import LINES
from ledger.api.results.mistakes import MistakeKind
from tests.floor import OPENER, chips

ROUND = "play BJ1 1=10 2=20 T 8 9 T 8 stand stand 9"
"""Seat 1's 20 beats the dealer's 18, and seat 2's 16 loses."""
BUY_IN = "buy-in BJ1 --seat 1 --cash 500"
CLOSE = f"table close BJ1 --chips {chips(OPENER)} --sign dan"
MARKER = "marker issue BJ1 --patron P1 --amount 100 --sign dan"
FILL = "fill BJ1 --chips 100x5 --sign cara --sign rick --sign dan"


class Answers:
    """A choice is answered by some of its words. An empty answer takes the default."""

    def __init__(self, answers):
        self.left, self.errors = answers.split("|"), []

    def choose(self, question, options, about=""):
        wanted = self.left.pop(0)
        assert any(wanted in each for each in options), (question, options)
        return next(number for number, each in enumerate(options) if wanted in each)

    def answer(self, question, default, error):
        self.errors += filter(None, [error])
        return self.left.pop(0) or default

    def chips(self, question, error):
        return self.answer(question, "", error)

    def signers(self, text, due, error):
        return [self.answer(text, likely, error) for _, likely in due]


@pytest.fixture
def fix(pit, monkeypatch):
    def fix(answers, line="fix BJ1"):
        monkeypatch.setattr(Session, "dialog", person := Answers(answers))
        reply = pit.reply(line)
        assert not person.left, reply.text
        return reply.text, person.errors

    return fix


# What was keyed, the answers, and what the log must then say.
CASES = {
    "last-call": ([ROUND, "play BJ1 1=25"], "Round 2|last keys||Yes", "Taken back: 1=25"),
    "stake": ([ROUND], "Round 1|bet was|Seat 2|50||Yes", "seat 2 -30.00"),
    "card": ([ROUND], "Round 1|card was|Seat 1, card 2|8||Yes", "seat 1 -10.00"),
    "words": ([ROUND], "Round 1|More than|1=10 2=20 lose win|||Yes", "seat 1 -20.00, seat 2 .40.00"),
    "payout": ([ROUND], "Round 1|paid or took|Seat 2|-10|||Yes", "was due -20.00, and really got -10.00"),
    "misdeal": (
        [ROUND],
        "Round 1|misdeal|Boxed card||Yes",
        "void. Change: seat 1 -10.00, seat 2 .20.00. Reason: Boxed",
    ),
    "doubt": ([ROUND], "Round 1|not sure|Seat 2's bet|Yes", "Round 1 is flagged"),
    "amount": ([BUY_IN], "buys in|amount|50|||Yes", "500.00 by guest BJ1-1.*reversed.*seat 1, buys in for 50.00"),
    "buyer": ([BUY_IN], "buys in|Another seat|4|||Yes", "reversed.*seat 4, buys in for 500.00"),
    "other-table": (
        [f"table open BJ2 --min 5 --max 500 --dealer eve --chips {chips(OPENER)} --sign eve", BUY_IN],
        "buys in|another table|bj2|4|||Yes",
        "reversed.*BJ2: .*seat 4, buys in for 500.00",
    ),
    "rating": (["seat BJ1 1", "rate BJ1 1 500"], "rated|amount was|50||Yes", "mended: an average bet of 50.00"),
    "never-happened": (["toke BJ1 --amount 5"], "tips|did not happen|||Yes", "toke of 5.00.*reversed"),
    "seat": (["seat BJ1 1 --patron P1"], "goes to|another seat|2|Yes", "P1 moves from seat 1 to seat 2"),
    "never-sat": (["seat BJ1 1"], "goes to|Nobody|Yes", "leaves seat 1"),
    "still-there": ([BUY_IN, "leave BJ1 1"], "leaves|not left|Yes", "Seat 1 goes to.*brings 500.00"),
    "chips-seen": (
        ["seat BJ1 1 --patron P1", "rate BJ1 1 --average 25", "leave BJ1 1"],
        "leaves|other chips|75||Yes",
        "75.00 in chips",
    ),
    "average": (
        ["seat BJ1 1 --patron P1", "rate BJ1 1 --average 25", "leave BJ1 1"],
        "leaves|rating was|50||Yes",
        "average bet of 50.00",
    ),
    "patron": (
        ["patron add P2 --name Other --credit 500 --as mia", "seat BJ1 1 --patron P1", MARKER],
        "goes to|another patron|P2||really was||mia|Yes",
        "P2 owes 100.00",
    ),
    "guest": (
        ["seat BJ1 1 --patron P1", "shift open swing", f"table roll BJ1 --chips {chips(OPENER)} --sign dan"],
        "Opens|a guest|red jacket|||Yes",
        "P1.*guest BJ1-",
    ),
    "other-seat": (
        ["seat BJ1 1", "seat BJ1 2 --patron P1", "rate BJ1 1 --average 25"],
        "rated|another seat|2|||Yes",
        "rating.*P1",
    ),
    "other-patron": ([BUY_IN, CLOSE], "buys in|another patron|P1||dan|Yes", "500.00.*P1"),
    "game": ([], "Opens|not blackjack|roulette|||mia|Yes", "mended: roulette"),
    "rules": ([], "Opens|rules are|vegas|||Yes", "mended: vegas rules"),
    "shoe": ([], "Opens|shoe is|machine|||Yes", "mended: house rules, a continuous shoe"),
    "limits": ([], "Opens|limits are|10|||Yes", "now 10.00 to 500.00"),
    "miscount": ([CLOSE], f"Closes|miscounted|{chips(31_900)}||dan|Yes", "closer is recounted: 31,900.00"),
    "wrong-table": ([CLOSE], "Closes|wrong table|||mia|Yes", "taken back, and dan deals on"),
    "too-soon": (["dealer rotate BJ1=eve"], "takes over|not taken||Yes", "dan still deals"),
    "other-time": (["dealer rotate BJ1=eve", ROUND], "takes over|earlier or|2|||Yes", "dan dealt round 1"),
    "received": ([FILL], "Fill 1|Other chips|100x4|||Yes", "400.00 came, not 500.00"),
    "never-moved": ([FILL], "Fill 1|twice||cara|mia|Yes", "Slip 1 is cancelled"),
}


@pytest.mark.parametrize("client", ["direct"])
@pytest.mark.parametrize("kind", CASES)
def test_each_mistake_leads_to_its_correction(pit, fix, kind):
    keyed, answers, said = CASES[kind]
    for line in keyed:
        pit(line)
    assert kind in [mistake["kind"] for entry in pit("fix BJ1")["entries"] for mistake in entry["mistakes"]]
    text, _ = fix(answers)
    assert re.search(said, text, re.DOTALL), text


def test_after_the_close_a_round_is_paid_elsewhere_and_only_a_counter_sees_the_box(pit, fix):
    for line in (BUY_IN, ROUND, CLOSE):
        pit(line)
    pit.open("BJ2", "eve")
    assert pit("fix --as cora")["entries"] == []
    assert "buys in" not in str(pit("fix --as dan"))
    assert "40.00 is paid to guest BJ1-2" in fix("still owed|Seat 2|40||mia||Yes", "fix BJ1 --round 1")[0]
    pit("drop count BJ1 --cash 50 --as cora --sign cole")
    assert "500.00, not 50.00" in fix("box is counted|miscounted|500||cole|Yes", "fix --as cora")[0]


def test_it_asks_what_the_dealer_paid_only_where_that_matters(pit, fix, tmp_path):
    (rules := tmp_path / "short.toml").write_text('extends = "house"\nblackjack_pays = "6:5"')
    pit("play BJ1 1=10 A 9 K")
    assert "seat 1 -3.00" in fix(f"Opens|rules are|{rules}||right rules||mia|Yes")[0]
    assert "short.toml rules" in pit("fix BJ1 --json")["entries"][-1]["told"]


def test_a_mistyped_answer_is_asked_again_and_no_records_nothing(pit, fix):
    pit(BUY_IN)
    head = pit.head
    text, errors = fix("buys in|amount|5o|50||zed|dan|No")
    assert (text, pit.head, len(errors)) == ("Cancelled. Nothing was recorded.", head, 2)
    assert "No chips make 0.30" in fix("buys in|amount|0.3")[0]
    assert pit.head == head


def test_if_it_cannot_be_keyed_again_it_says_that_the_reversal_stands(pit, fix):
    pit(MARKER)
    text, _ = fix("draws|amount|9000|||Yes")
    assert re.search("is reversed.*not yet keyed again", text, re.DOTALL)
    assert "Nothing was recorded" not in text


def test_with_no_terminal_it_lists_the_ways_on_and_records_nothing(pit):
    position = pit(BUY_IN)["position"]
    for _ in range(12):
        pit("toke BJ1 --amount 1")
    head = pit.head
    assert f"pitbook reverse {position} --reason TEXT" in pit.screen("fix --limit 20")
    assert [entry["told"][:5] for entry in pit("fix BJ1 --limit 2")["entries"]] == ["A pla", "A pla", "Opens"]
    assert pit.head == head


def test_every_way_on_has_only_real_options():
    assert LINES.keys() == set(get_args(MistakeKind))
    for line in LINES.values():
        command = re.match(r"[a-z]+( [a-z]+)?", line)[0]
        known = {name for each in verb(command).command(command, None).params for name in each.opts}
        assert set(re.findall(r"--[a-z-]+", line)) <= known, line
