"""Founding the casino, and its settings."""

import re
from collections.abc import Mapping
from datetime import time

from msgspec import ValidationError, convert
from msgspec.structs import asdict, replace

from engine import text
from engine.accounting.books import ACCOUNTS
from engine.commands.command import Command
from engine.commands.fields import Amount
from engine.commands.terminals import server_keys
from engine.givens import Givens
from engine.log import Stamp, Write
from engine.money import Currency
from engine.pit import Pit
from engine.refusal import Facts, Refusal, did_you_mean, listed, quoted
from engine.streams import casino, staff
from engine.streams.casino import GameTerms, Settings
from engine.table.table_events import BLACKJACK

MAX_DENOMINATIONS = 30
MAX_GAMES = 100
RANGES = {
    "low_tray_percent": (0, 100),
    "comp_percent": (0, 100),
    "minimum_age": (16, 30),
    "pin_tries": (1, 100),
    "lock_minutes": (1, 10_080),
    "login_minutes": (1, 10_080),
    "typo_seconds": (0, 600),
    "wait_minutes": (1, 1440),
    "break_minutes": (1, 1440),
}


class FoundCasino(Command, frozen=True, tag="FoundCasino"):
    roles = ()
    name: str
    currency: Currency
    timezone: str
    day_starts: time
    settings: Settings
    manager: str
    training: bool = False

    @property
    def as_typed(self) -> "FoundCasino":
        """Without the settings that a release chooses by itself."""
        return replace(self, settings=Settings(self.settings.chips, 0, 0, 0))

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        if pit.state(casino.STREAM):
            raise Refusal(
                "already-exists",
                f"This database already holds {pit.casino.name}.",
                Facts("new-database"),
            )
        return self.founding(pit.givens)

    def founding(self, givens: Givens) -> list[Write]:
        name = text.prose(self.name, "The casino's name")
        founded = casino.CasinoFounded(
            name, self.currency, self.timezone, self.day_starts, self.training, _sound(self.settings)
        )
        hired = staff.StaffHired(text.staff_name(self.manager), "manager", pin=givens.pin, recovery=givens.recovery)
        return [Write(casino.STREAM, [founded]), Write(staff.stream(hired.name), [hired])]


class ChangeSettings(Command, frozen=True, tag="ChangeSettings"):
    """Holds only what changes, so that two managers do not undo each other."""

    roles = ("manager",)
    changes: dict[str, int | str | tuple[int, ...]]
    game: GameTerms | None = None
    accounts: dict[str, str] = {}
    """An empty code takes the account's away."""

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        was = pit.settings
        settings = _sound(_changed(was, self.changes))
        if settings.writers == "server":
            server_keys(pit)
        if self.game:
            settings = replace(settings, games=_with_a_game(was, self.game))
        if self.accounts:
            settings = replace(settings, accounts=_with_codes(was, self.accounts))
        if settings == was and self.changes.keys() & {"controls", "writers"}:
            # Asking for a safeguard that has come on by itself is no mistake.
            return []
        if settings == was:
            raise Refusal("no-change", "The settings are already so.", Facts("show-settings"))
        return [Write(casino.STREAM, [casino.SettingsChanged(settings, was)])]


def _changed(settings: Settings, changes: Mapping[str, object]) -> Settings:
    for name, given in changes.items():
        if name not in Settings.__struct_fields__ or name in ("games", "accounts"):
            raise Refusal("bad-setting", f"There is no setting {quoted(name)}.", Facts("show-settings"))
        try:
            convert(given, str | Amount | tuple[Amount, ...])
            settings = convert(asdict(settings) | {name: given}, Settings)
        except ValidationError:
            raise Refusal("bad-setting", f"The setting {name} cannot be {quoted(str(given))}.") from None
    return settings


def _with_codes(settings: Settings, given: dict[str, str]) -> tuple[tuple[str, str], ...]:
    codes = dict(settings.accounts)
    for typed, code in given.items():
        account = " ".join(re.split(r"[\s_-]+", typed.strip().lower()))
        if account not in ACCOUNTS:
            hint = did_you_mean(account, ACCOUNTS) or f" The accounts are {listed(ACCOUNTS)}."
            raise Refusal("bad-setting", f"There is no account {quoted(typed)}.{hint}")
        codes[account] = code and text.account_code(code)
    return tuple((account, codes[account]) for account in ACCOUNTS if codes.get(account))


def _with_a_game(settings: Settings, given: GameTerms) -> tuple[GameTerms, ...]:
    game = text.game(given.game)
    was = settings.terms_of(game) or GameTerms(game)
    terms = GameTerms(
        game, was.pace if given.pace is None else given.pace, was.edge if given.edge is None else given.edge
    )
    unknown = (terms.pace is None, terms.edge is None)
    if all(unknown) or (any(unknown) and game != BLACKJACK):
        raise Refusal("bad-setting", f"Ratings at {game} need its pace and its edge.", Facts("give-terms"))
    if not (terms.pace is None or 1 <= terms.pace <= 1000) or not 0 <= (terms.edge or 0) <= 100_000:
        raise Refusal("bad-setting", "A pace is 1 to 1,000 rounds an hour, and an edge is 0 to 100 percent.")
    others = [each for each in settings.games if each.game != game]
    if len(others) >= MAX_GAMES:
        raise Refusal("too-large", f"A casino may have the terms of {MAX_GAMES} games at most.")
    return tuple(sorted([*others, terms], key=lambda each: each.game))


def _sound(settings: Settings) -> Settings:
    chips = settings.chips
    if not 0 < len(chips) <= MAX_DENOMINATIONS or min(chips) <= 0 or len(set(chips)) < len(chips):
        raise Refusal(
            "bad-setting",
            f"The chips are up to {MAX_DENOMINATIONS} different denominations above zero, like 1,5,25,100.",
        )
    if 0 in (settings.alert_result, settings.alert_shortage):
        raise Refusal("bad-setting", "An alert's amount is more than nothing.")
    for setting, (least, most) in RANGES.items():
        if not least <= getattr(settings, setting) <= most:
            raise Refusal("bad-setting", f"The setting {setting.replace('_', '-')} goes from {least} to {most}.")
    return replace(settings, chips=tuple(sorted(chips)))
