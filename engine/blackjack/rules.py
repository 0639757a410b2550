"""A rule set is data: a preset, or a TOML file that extends one."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from engine.refusal import Facts, Refusal, did_you_mean, listed, quoted

Odds = Annotated[int, Meta(ge=1, le=10_000)]
Ratio = Annotated[str, Meta(pattern=r"^[1-9][0-9]{0,2}:[1-9][0-9]{0,2}\Z")]


class Rules(Struct, frozen=True, cache_hash=True, forbid_unknown_fields=True):
    """The defaults are the house game. A new option's default must be the game as it was without it."""

    decks: Annotated[int, Meta(ge=1, le=8)] = 6
    hole_card: Literal["none", "hidden", "peek"] = "none"
    natural_waits: Literal["ace", "ace-or-ten"] = "ace"
    blackjack_pays: Ratio = "3:2"
    dealer_hits_soft_17: bool = False
    double_on: Literal["9-11", "10-11", "any"] = "9-11"
    double_for_less: bool = False
    double_after_split: bool = False
    split_on: Literal["value", "rank"] = "value"
    max_hands: Annotated[int, Meta(ge=1, le=4)] = 2
    resplit_aces: bool = False
    hit_split_aces: bool = True
    surrender: Literal["none", "late", "except-ace"] = "none"
    late_blackjack_takes: Literal["all", "original"] = "all"
    rounding: Literal["up", "down"] = "up"
    pairs_pays: tuple[Odds, ...] = ()
    three_card_pays: tuple[Odds, ...] = ()
    penetration: Annotated[float, Meta(gt=0, le=1)] = 0.75

    @property
    def blackjack_ratio(self) -> tuple[int, int]:
        wins, staked = self.blackjack_pays.split(":")
        return int(wins), int(staked)

    @property
    def offers_even_money(self) -> bool:
        wins, staked = self.blackjack_ratio
        return 2 * wins == 3 * staked

    def doubles_on(self, total: int) -> bool:
        """A soft total is 12 or more, so the ranges hold hard totals only."""
        return self.double_on == "any" or (9 if self.double_on == "9-11" else 10) <= total <= 11


_HOUSE = Rules()
_EUROPEAN = replace(
    _HOUSE,
    natural_waits="ace-or-ten",
    double_for_less=True,
    double_after_split=True,
    max_hands=4,
    hit_split_aces=False,
)
_VEGAS = replace(_EUROPEAN, hole_card="peek", double_on="any", surrender="late")
_VEGAS_H17 = replace(_VEGAS, dealer_hits_soft_17=True, surrender="none")

PRESETS = {
    "house": _HOUSE,
    "house-hole-card": replace(_HOUSE, hole_card="hidden"),
    "european": _EUROPEAN,
    "vegas": _VEGAS,
    "vegas-h17": _VEGAS_H17,
    "atlantic-city": replace(_VEGAS, decks=8),
    "single-deck": replace(_VEGAS_H17, decks=1, double_after_split=False, blackjack_pays="6:5"),
}

ALLOWED = {
    "decks": "1 to 8",
    "hole_card": '"none", "hidden" or "peek"',
    "natural_waits": '"ace" or "ace-or-ten"',
    "blackjack_pays": 'a ratio such as "3:2" or "6:5"',
    "dealer_hits_soft_17": "true or false",
    "double_on": '"9-11", "10-11" or "any"',
    "double_for_less": "true or false",
    "double_after_split": "true or false",
    "split_on": '"value" or "rank"',
    "max_hands": "1 to 4",
    "resplit_aces": "true or false",
    "hit_split_aces": "true or false",
    "surrender": '"none", "late" or "except-ace"',
    "late_blackjack_takes": '"all" or "original"',
    "rounding": '"up" or "down"',
    "pairs_pays": "[] or three odds, such as [25, 12, 6]",
    "three_card_pays": "[] or five odds, such as [100, 40, 30, 10, 5]",
    "penetration": "a share above 0 and up to 1",
}
_PAYTABLE_LENGTH = {"pairs_pays": 3, "three_card_pays": 5}


def preset(name: str) -> Rules:
    if name.lower() not in PRESETS:
        raise Refusal(
            "bad-rules",
            f"There is no preset {quoted(name)}.{did_you_mean(name, PRESETS)} The presets are {listed(PRESETS)}.",
        )
    return PRESETS[name.lower()]


def parse_rules(toml: str) -> Rules:
    try:
        options: dict[str, Any] = msgspec.toml.decode(toml)
    except (RecursionError, ValueError) as error:
        raise Refusal("bad-rules", f"The rule file is not TOML: {error}.") from None
    if not options:
        raise Refusal("bad-rules", 'The rule file sets nothing. For the house game, write extends = "house".')
    extends = options.pop("extends", "house")
    if not isinstance(extends, str):
        raise Refusal("bad-rules", 'The rule extends takes the name of a preset, such as "house".')
    rules = preset(extends)
    for option, setting in options.items():
        rules = _with(rules, option, setting)
    return sound(rules)


def sound(rules: Rules) -> Rules:
    for option, length in _PAYTABLE_LENGTH.items():
        if len(getattr(rules, option)) not in (0, length):
            raise _out_of_range(option)
    if rules.surrender == "except-ace" and rules.hole_card == "peek":
        raise Refusal(
            "bad-rules",
            'surrender = "except-ace" cannot go with hole_card = "peek", because the peek comes first. '
            'Use surrender = "late".',
        )
    return rules


def _with(rules: Rules, option: str, setting: Any) -> Rules:
    if option not in ALLOWED:
        raise Refusal(
            "bad-rules",
            f"There is no rule {quoted(option)}.{did_you_mean(option, [*ALLOWED, 'extends'])}",
            Facts("list-rules"),
        )
    try:
        return msgspec.convert(asdict(rules) | {option: setting}, Rules)
    except (msgspec.ValidationError, UnicodeError):
        raise _out_of_range(option) from None


def _out_of_range(option: str) -> Refusal:
    return Refusal("bad-rules", f"The rule {option} is out of range. It takes {ALLOWED[option]}.")
