from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cli.app.script import split
from engine import text
from engine.blackjack.rules import ALLOWED, PRESETS, Rules, parse_rules
from engine.money import Currency, percent
from engine.refusal import Refusal
from ledger.audit.seal import read_seal

YEN, EURO, DINAR = Currency("JPY", 0), Currency("EUR", 2), Currency("KWD", 3)
CHIPS = (50, 250, 2500, 10000)


def code(read, *typed):
    with pytest.raises(Refusal) as refused:
        read(*typed)
    return refused.value.code


@pytest.mark.parametrize(
    ("currency", "typed", "minor", "shown"),
    [
        (EURO, "37.5", 3750, "37.50"),
        (EURO, ".5", 50, "0.50"),
        (EURO, "0", 0, "0.00"),
        (EURO, "1250.500", 125050, "1,250.50"),
        (YEN, "1000", 1000, "1,000"),
        (YEN, "100.0", 100, "100"),
        (DINAR, "1.25", 1250, "1.250"),
        (DINAR, "0.001", 1, "0.001"),
        (DINAR, "1000000000000", 10**15, "1,000,000,000,000.000"),
    ],
)
def test_amounts_are_exact(currency, typed, minor, shown):
    assert (currency.parse(typed), currency.show(minor)) == (minor, shown)


@pytest.mark.parametrize("typed", ["", ".", "1,250", "1e3", "NaN", "-5", "+5", "5.", "0.001", "٥", "1_000", "€5"])
def test_what_is_not_plainly_an_amount_is_refused(typed):
    assert code(EURO.parse, typed) == "bad-amount"


@pytest.mark.parametrize("typed", ["1000000000000.01", "9" * 9000])
def test_an_amount_past_the_limit_is_refused(typed):
    assert code(EURO.parse, typed) == "too-large"


@given(st.sampled_from([YEN, EURO, DINAR]), st.integers(-(10**12), 10**12))
def test_an_amounts_word_reads_back(currency, minor):
    assert currency.parse(currency.word(minor), signed=True) == minor


def test_chips_are_denomination_times_count():
    assert EURO.parse_chips("2.5x40, 100X200,25×0", CHIPS) == ((10000, 200), (250, 40))
    assert EURO.parse_chips("0", CHIPS) == ()


@pytest.mark.parametrize("typed", ["", "100", "200x100", "100x-1", "100x1.5", "100x1,100x2", "100x1,"])
def test_bad_chips_are_refused(typed):
    assert code(EURO.parse_chips, typed, CHIPS) == "bad-chips"


@pytest.mark.parametrize(
    ("part", "whole", "shown"),
    [(1500, 13000, "11.54"), (1, 800, "0.13"), (-1, 800, "-0.13"), (-1, 10**6, "0.00"), (0, 5, "0.00")],
)
def test_a_percentage_rounds_halves_away_from_zero(part, whole, shown):
    assert str(percent(part, whole)) == shown
    assert percent(part, whole) == Decimal(shown)


def test_a_percentage_of_nothing_is_unknown():
    assert percent(5, 0) is None


def test_a_rule_file_extends_a_preset():
    rules = parse_rules('extends = "vegas"\ndecks = 2\npairs_pays = [25, 12, 6]')
    assert (rules.decks, rules.pairs_pays, rules.hole_card, rules.surrender) == (2, (25, 12, 6), "peek", "late")
    assert parse_rules("decks = 6") == PRESETS["house"]


@pytest.mark.parametrize(
    ("toml", "named"),
    [
        ("deks = 6", "Did you mean decks"),
        ("", "sets nothing"),
        ("decks = 9", "decks"),
        ("decks = true", "decks"),
        ("max_hands = 0", "max_hands"),
        ('blackjack_pays = "3:0"', "blackjack_pays"),
        ("pairs_pays = [25, 12]", "pairs_pays"),
        ("penetration = nan", "penetration"),
        ('extends = "vegas"\nsurrender = "except-ace"', "except-ace"),
        ('extends = "reno"', "reno"),
        ("decks =", "TOML"),
        ("a = " + "[" * 5000, "TOML"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_rule_is_refused_by_name(toml, named):
    with pytest.raises(Refusal, match=named) as refused:
        parse_rules(toml)
    assert refused.value.code == "bad-rules"


def test_every_option_says_what_it_takes():
    assert tuple(ALLOWED) == Rules.__struct_fields__


@pytest.mark.parametrize("typed", ["", " ", "a\x1b[2Jb", "a\0b", "a\u202eb"])
def test_a_reason_must_be_readable_text(typed):
    assert code(text.prose, typed, "The reason") == "bad-text"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("void BJ1 --reason slip#12 # seat 3's", ["void", "BJ1", "--reason", "slip#12"]),
        ("  # all comment", []),
        ("note \"a # b\" 'c d' e\\ f", ["note", "a # b", "c d", "e f"]),
        ("pitbook status\r", ["status"]),
        ('a ""#b', ["a", "#b"]),
    ],
)
def test_a_comment_starts_only_at_the_start_of_a_word(line, words):
    assert split(line) == words


@settings(max_examples=400)
@given(st.text(max_size=40) | st.text("0123456789.,x-#'\"\\ =[]{}:", max_size=40))
def test_nothing_but_a_refusal_comes_out_of_a_parser(typed):
    parsers = (
        EURO.parse,
        lambda typed: EURO.parse_chips(typed, CHIPS),
        parse_rules,
        split,
        lambda typed: read_seal(typed, "it"),
    )
    for parse in parsers:
        try:
            parse(typed)
        except Refusal as refusal:
            status = refusal.status
        else:
            status = 2
        assert status == 2
