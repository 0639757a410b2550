"""The casino's settings."""

from msgspec.structs import asdict

from ledger.api.queries import Query
from ledger.api.results.report import Report
from ledger.api.results.shown_settings import ShownSettings
from ledger.narration.of_the_pit import shown_settings
from ledger.state.snapshot import Snapshot


class SettingsView(ShownSettings):
    decimals: int
    timezone: str
    day_starts: str


class ShowSettings(Query[Report[SettingsView]], frozen=True):
    cost = "tiny"

    def answer(self, pit: Snapshot) -> Report[SettingsView]:
        casino = pit.casino
        view = SettingsView(
            **asdict(shown_settings(casino.settings, casino.currency)),
            decimals=casino.currency.digits,
            timezone=casino.timezone,
            day_starts=f"{casino.day_starts:%H:%M}",
        )
        return pit.report(view)
