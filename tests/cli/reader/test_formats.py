import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cli.reader.formats import BUILT_IN, MAX_FORMAT_FILE, Settings, load_format
from cli.reader.lines import MAX_LINE, Lines
from cli.reader.signals import MAX_WHY, Alarm, BurnRead, CardRead, Unread
from engine.cards import POINTS
from engine.refusal import Refusal

ALL = load_format(None)
RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "T", "J", "Q", "K"]
A_CARD = "[[lines]]\nmeans = 'card'\npattern = '(?P<rank>.)(?P<suit>.)?'\n"

LINES = {
    "words": {
        "KS": CardRead("KS"),
        "10h": CardRead("TH"),
        "K♠": CardRead("KS"),
        "q♥\ufe0f": CardRead("QH"),
        "2♢": CardRead("2D"),
        "3♧": CardRead("3C"),
        "7": CardRead("7"),
        "10": CardRead("T"),
        "burn": BurnRead(None),
        "BURN=7d": BurnRead("7D"),
        "burn=10": BurnRead("T"),
    },
    "barcode": {"1010": CardRead("AS"), "3100": CardRead("TC"), "4130": CardRead("KD")},
    "bee-tek": {
        " [Game]<Card:4S> ": CardRead("4S"),
        "[Game]<Card:TD>": CardRead("TD"),
        "[Game]<Card:10D>": CardRead("TD"),
        "[Manual Burn Cards]<Card:4S>": BurnRead("4S"),
        "[Game]<Game>": Unread("the card was not read"),
        "[Manual Burn Cards]<Game>": Unread("the card was not read"),
        "[Game]<Alarm:E3 Card Not Read>": Unread("E3 Card Not Read"),
        "[GameAlarm]<Alarm:Any other>": Alarm("Any other"),
        "<W0x01>": Alarm("W0x01"),
    },
}


@pytest.fixture
def written(tmp_path):
    def load(toml, encoding="utf-8"):
        (tmp_path / "shoe.toml").write_text(toml, encoding=encoding)
        return load_format(str(tmp_path / "shoe.toml"))

    return load


@pytest.mark.parametrize(("name", "line"), [(name, line) for name in BUILT_IN for line in LINES[name]])
def test_a_line_is_read_by_its_own_format_and_by_no_other(name, line):
    assert load_format(name).read(line) == ALL.read(line) == LINES[name][line]
    others = {load_format(other).read(line) for other in BUILT_IN if other != name}
    assert others == {Unread(f"not understood: {line.strip()}")}


def test_of_all_four_digit_lines_just_the_52_barcodes_are_cards():
    deck = {
        f"{1000 * suit_number + 10 * rank_number}": CardRead(rank + suit)
        for suit_number, suit in enumerate("SHCD", 1)
        for rank_number, rank in enumerate(RANKS, 1)
    }
    read = {line: ALL.read(line) for line in (f"{number:04}" for number in range(10_000))}
    assert {line: signal for line, signal in read.items() if not isinstance(signal, Unread)} == deck


@pytest.mark.parametrize("line", ["{}", "[Game]<Card:{}>"])
def test_the_whole_deck_is_read_by_its_letters(line):
    deck = [rank + suit for rank in RANKS for suit in "SHDC"]
    assert [ALL.read(line.format(card)) for card in deck] == [CardRead(card) for card in deck]


@pytest.mark.parametrize(
    "line",
    ["0", "1", "11", "KX", "KS QH", "hit", "burn=", "\x1c", "\0", "\u212aS", "１０１０", "[Game]<Alarm:x><Card:4S>"],
)
def test_any_other_line_may_have_been_a_card(line):
    assert isinstance(ALL.read(line), Unread)


def test_a_blank_line_means_nothing():
    assert [ALL.read(line) for line in ("", " \t", "\r\n")] == [None, None, None]


def test_every_built_in_format_is_9600_8n1():
    assert {load_format(name).settings for name in (None, *BUILT_IN)} == {Settings(9600, 8, "none", 1)}


@pytest.mark.parametrize("line", ["\x1b[2J" * 50, "a\nb\u202e", "[Game]<Alarm:\x1b[2J\x07" + "x" * 200 + ">"])
def test_what_a_device_says_is_safe_to_draw(line):
    why = ALL.read(line).why
    assert why.isprintable()
    assert len(why) <= MAX_WHY


@given(st.lists(st.binary(max_size=300) | st.sampled_from([b"K", b"S", b"\r", b"\n", b"\xe2\x99", b"\xa0"])))
def test_bytes_mean_the_same_in_whatever_pieces_they_come(pieces):
    lines = Lines(ALL)
    signals = [signal for piece in pieces for signal in lines.feed(piece)]
    assert signals == list(Lines(ALL).feed(b"".join(pieces)))
    assert all(signal.card in POINTS for signal in signals if isinstance(signal, CardRead))


def test_a_line_past_the_limit_is_one_unread_card_even_if_it_never_ends():
    lines = Lines(ALL)
    assert list(lines.feed(b"KS".rjust(MAX_LINE) + b"\n")) == [CardRead("KS")]
    assert list(lines.feed(b" " * (MAX_LINE + 1))) == [Unread("a line of more than 256 bytes")]
    assert list(lines.feed(b" " * 3 * MAX_LINE + b"KS\nQH\n")) == [CardRead("QH")]


def test_the_format_in_the_guide_works(written):
    guide = (Path(__file__).parents[3] / "docs/reader.md").read_text()
    shoe = written(re.search(r"```toml\n(.*?)```", guide, re.DOTALL)[1])
    assert shoe.settings == Settings(19200, 7, "even", 1)
    assert [shoe.read(line) for line in ("CARD p-10", "CARD K-K", "ERR lid open", "PING", "CARD S-4")] == [
        CardRead("TS"),
        CardRead("KD"),
        Alarm("lid open"),
        None,
        Unread("not understood: CARD S-4"),
    ]


def test_a_code_that_a_map_leaves_out_is_not_guessed(written):
    shoe = written(A_CARD + "[ranks]\n1 = '2'")
    assert [shoe.read("1S"), shoe.read("2S")] == [CardRead("2S"), Unread("not understood: 2S")]


def test_a_file_from_a_word_processor_is_read(written):
    toml = "[[lines]]\r\nmeans\xa0= “card”\r\npattern = ‘(?P<rank>.)’\r\n"
    assert written(toml, "utf-16").read("7") == CardRead("7")


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ("# nothing", "missing required field `lines`"),
        ("lines = []", "length >= 1"),
        ("lines = [", "not TOML"),
        ("lines = " + "[" * 5000, "not TOML"),
        ("baud = 9600\n" + A_CARD, "unknown field `baud`"),
        (A_CARD + "[port]\nbaud = 0", "port.baud"),
        (A_CARD + "[port]\nparity = 'N'", "port.parity"),
        (A_CARD.replace("'card'", "'deal'"), "lines[0].means"),
        (A_CARD.replace(".)?", "."), "not a regular expression"),
        (A_CARD.replace(".)?", ".){99999999999999999999}"), "not a regular expression"),
        (A_CARD.replace("suit", "suite"), "group 'suite'"),
        (A_CARD.replace("?P<rank>", ""), "has no rank"),
        (A_CARD + "[ranks]\nx = '23'", "maps 'x' to '23'"),
        (A_CARD + "[suits]\nx = ''", "Use S, H, D or C"),
        (A_CARD + "[suits]\nx = 'S'\nX = 'H'", "two meanings"),
    ],
    ids=lambda text: text[-25:],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(written, toml, cause):
    with pytest.raises(Refusal, match=f"^In 'shoe.toml': .*{re.escape(cause)}") as refused:
        written(toml)
    assert refused.value.code == "bad-setting"


def test_a_file_has_a_limit(written):
    with pytest.raises(Refusal) as refused:
        written(A_CARD + "#" * MAX_FORMAT_FILE)
    assert refused.value.code == "too-large"


def test_an_unknown_name_is_refused_with_the_known_ones():
    with pytest.raises(Refusal, match=r"Did you mean bee-tek\? Name words, barcode, bee-tek or a TOML file"):
        load_format("beetek")


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(Refusal) as refused:
        load_format(str(tmp_path / "none.toml"))
    assert refused.value.code == "unreadable-file"
