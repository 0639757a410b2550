"""The casino: what is fixed at its founding, and the settings that a manager may change."""

from datetime import date, datetime, time
from math import gcd
from typing import Annotated, Literal, assert_never

from msgspec import Meta, Struct
from msgspec.structs import replace

from engine.event import Event, Quiet
from engine.log import Entry
from engine.money import Chips, Currency
from engine.refusal import Refusal

STREAM = "casino"


class GameTerms(Struct, frozen=True, forbid_unknown_fields=True):
    """What a rating by eye is worth: `pace` is rounds an hour, and `edge` is in thousandths of a percent."""

    game: str
    pace: int | None = None
    edge: int | None = None


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    chips: tuple[int, ...]
    manager_above: int
    large_cash: int
    large_win: int
    large_cash_when: Literal["more-than", "at-least"] = "more-than"
    low_tray_percent: int = 40
    comp_percent: int = 30
    pin_tries: int = 5
    lock_minutes: int = 15
    login_minutes: int = 480
    typo_seconds: int = 20
    minimum_age: int = 18
    games: tuple[GameTerms, ...] = ()
    tolerance: int = 0
    controls: Literal["usual", "strict"] = "usual"
    accounts: tuple[tuple[str, str], ...] = ()
    """The casino's own code for each account that has one."""
    writers: Literal["any", "server"] = "any"
    alert_result: int | None = None
    alert_shortage: int | None = None
    """Until a manager sets them, these follow `large`."""
    wait_minutes: int = 15
    break_minutes: int = 60

    @classmethod
    def usual(cls, currency: Currency, chips: tuple[int, ...]) -> "Settings":
        return cls(chips, currency.whole(1_000), currency.whole(10_000), currency.whole(1_000), controls="strict")

    @property
    def large(self) -> int:
        """What this casino calls a large amount, even if it has a manager sign for everything."""
        return max(self.manager_above, 200 * self.chips[0])

    @property
    def result_to_alert(self) -> int:
        return self.alert_result or 5 * self.large

    @property
    def shortage_to_alert(self) -> int:
        return self.alert_shortage or self.large // 5

    def large_among(self, chips: Chips) -> Chips:
        """A large chip is worth at least half of a large amount."""
        return tuple((chip, count) for chip, count in chips if 2 * chip >= self.large)

    def terms_of(self, game: str) -> GameTerms | None:
        return next((terms for terms in self.games if terms.game == game), None)

    def is_large(self, cash: int) -> bool:
        return cash > self.large_cash or (cash == self.large_cash and self.large_cash_when == "at-least")


class CasinoFounded(Quiet, frozen=True, tag="CasinoFounded"):
    """The first event of every log."""

    name: str
    currency: Currency
    timezone: str
    day_starts: time
    training: bool
    settings: Settings


class SettingsChanged(Event, frozen=True, tag="SettingsChanged"):
    """The whole of the settings, as they are now and as they were."""

    settings: Settings
    was: Settings


class Stop(Struct, frozen=True, omit_defaults=True):
    """One place in the dealers' rotation: a table, or a break and who is on it."""

    table: str | None = None
    resting: str | None = None


Rotation = tuple[Stop, ...]


class RotationSet(Quiet, frozen=True, tag="RotationSet"):
    """An order in which dealers go round. The last stop leads to the first, and with no stops it has ended."""

    stops: Rotation
    number: int = 1
    was: Rotation = ()


class Adjusted(Event, frozen=True, tag="Adjusted"):
    """Money that came to light after the sign-off of `day`. It is booked on `dated`, and a plus is the house's gain.

    It was found in a table's `box`, or recovered at the `cage`, or its `slip` was keyed twice. Where nothing was
    logged to check it against, it is `unlogged`, and changes the win. With `month_end`, it is booked at that month's
    close, and `dated` is only the day that answers for it.
    """

    day: date
    dated: date
    kind: Literal["box", "cage", "slip"]
    amount: int
    reason: str
    table: str | None = None
    serial: int | None = None
    unlogged: bool = False
    month_end: date | None = None

    @property
    def booked(self) -> date:
        return self.month_end or self.dated


class MonthSignedOff(Quiet, frozen=True, tag="MonthSignedOff"):
    """The month that ends on this day takes no more adjustments, and nor does any before it."""

    month_end: date


class ServerKeys(Struct, frozen=True, forbid_unknown_fields=True):
    """The public halves. `tls` is what terminals pin, and `signing` is the Ed25519 key that signs the head."""

    tls: Annotated[str, Meta(pattern="^[A-Za-z0-9+/]{43}=$", max_length=44)]
    signing: Annotated[str, Meta(pattern="^[0-9a-f]{64}$", max_length=64)]


class ServerKeysSet(Event, frozen=True, tag="ServerKeysSet"):
    """The server's first keys or, with a reason, those that replace them."""

    keys: ServerKeys
    reason: str | None = None


class StrayEntriesFound(Event, frozen=True, tag="StrayEntriesFound"):
    """While the server was the only writer, it found these entries past the last head that it had signed."""

    first: int
    last: int


class SealKeyRecorded(Event, frozen=True, tag="SealKeyRecorded"):
    """Seals by the key with this fingerprint are the casino's."""

    signer: str


class GrantsReviewed(Quiet, frozen=True, tag="GrantsReviewed"):
    """An established auditor reviewed every grant of authority up to the position `through`."""

    through: int


CasinoEvent = (
    GrantsReviewed
    | SealKeyRecorded
    | CasinoFounded
    | SettingsChanged
    | RotationSet
    | Adjusted
    | MonthSignedOff
    | ServerKeysSet
    | StrayEntriesFound
)


class Adjustment(Struct, frozen=True):
    position: int
    at: datetime
    by: tuple[str, ...]
    said: Adjusted


class Casino(Struct):
    name: str
    currency: Currency
    timezone: str
    day_starts: time
    training: bool
    settings: Settings
    as_recorded: Settings
    """They differ in a casino from before controls were strict by default, until a manager changes one."""
    rotations: dict[int, Rotation] = {}
    adjustments: list[Adjustment] = []
    months_signed_through: date = date.min
    earlier: list[tuple[int, Settings]] = []
    """The position of each change, and the settings until then."""
    server: ServerKeys | None = None
    server_only_since: int | None = None
    """The position from which the server has been the only writer, while it is."""
    any_writer_by_choice: bool = False
    seal_keys: set[str] = set()

    def settings_at(self, position: int | None) -> Settings:
        """With no position, as they are now."""
        return next((was for until, was in self.earlier if position is not None and position < until), self.settings)

    def in_chips(self, amount: int, *, may_be_zero: bool = False) -> int:
        step = gcd(*self.settings.chips)
        if amount % step or not (amount or may_be_zero):
            show = self.currency.show
            raise Refusal("not-in-chips", f"No chips make {show(amount)}: amounts go in steps of {show(step)}.")
        return amount


def begin(entry: Entry, event: CasinoFounded) -> Casino:
    strict = replace(event.settings, controls="strict")
    return Casino(event.name, event.currency, event.timezone, event.day_starts, event.training, strict, event.settings)


def evolve(casino: Casino, entry: Entry[CasinoEvent]) -> None:
    for event in entry.events:
        match event:
            case SettingsChanged():
                _settings_changed(casino, entry, event)
            case SealKeyRecorded():
                casino.seal_keys.add(event.signer)
            case ServerKeysSet():
                casino.server = event.keys
            case MonthSignedOff():
                casino.months_signed_through = event.month_end
            case Adjusted():
                casino.adjustments.append(Adjustment(entry.position, entry.stamp.at, entry.stamp.people, event))
            case RotationSet() if event.stops:
                casino.rotations[event.number] = event.stops
            case RotationSet():
                del casino.rotations[event.number]
            case CasinoFounded() | StrayEntriesFound() | GrantsReviewed():
                pass
            case _:
                assert_never(event)


def _settings_changed(casino: Casino, entry: Entry, event: SettingsChanged) -> None:
    now, was = event.settings, event.was
    casino.earlier.append((entry.position, casino.settings))
    controls = casino.settings.controls if now.controls == was.controls else now.controls
    casino.settings, casino.as_recorded = replace(now, controls=controls), now
    if now.writers != was.writers:
        casino.server_only_since = entry.position if now.writers == "server" else None
        # New keys let anyone write too, and that is nobody's choice.
        casino.any_writer_by_choice = now.writers == "any" and event is entry.events[0]
